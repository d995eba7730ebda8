"""Finding the household's voices, asking about them, and learning, over a real connection."""

import numpy as np
import pytest

from harness.waiting import until
from tests.corpus import voice
from wyoming_voice_presence.app import make_services
from wyoming_voice_presence.training.conversations import loudest
from wyoming_voice_presence.voices import recurring
from wyoming_voice_presence.web import views

from .conftest import TOKEN, speech


class Family:
    """Talks in the kitchen, and makes requests."""

    def __init__(self, connect, client):
        self._connect, self._client = connect, client

    async def says(self, person, clips, *, kind="command", room="kitchen", client=None):
        client = client or self._client
        return [v for i in clips for v in await client.play(kind, speech(person, i), room)]

    async def ask(self, request, files=(), **fields):
        client = await self._connect()
        for path in files:
            await client.send("file", path.read_bytes(), name=path.name)
        await client.send(request, **fields)
        return (await client.read()).data

    async def questions(self):
        return [each for each in (await self.ask("list-voices"))["voices"] if each["ask"]]

    async def members(self):
        return {each["name"]: each for each in (await self.ask("list-members"))["members"]}


@pytest.fixture
async def family(connect):
    return Family(connect, await connect())


async def test_a_frequent_voice_is_asked_about_once_and_named_with_one_answer(
    family, connect, engine, tmp_path
):
    control = await connect()
    await control.configure({"id": "kitchen"}, {"id": "hall"})
    await family.ask("add-member", name="Sam", speaker_class="male")
    before = await family.says("man", range(3))
    assert await family.questions() == []
    before += await family.says("man", range(3, 10), room="hall")

    while not (asked := [v for v in (await control.expect("voices"))["voices"] if v["ask"]]):
        pass
    [question] = asked
    assert {verdict["voice"] for verdict in before} == {None, question["id"]}
    assert (question["suggestion"], question["speaker_class"]) == ("Sam", "male")
    assert (question["rooms"], question["pitch_hz"] < 170) == (["hall", "kitchen"], True)

    await family.ask("answer-voice", voice=question["id"], answer="member", member="Sam")
    corrected = await control.expect("corrected")
    assert {*corrected["utterance_ids"]} == {verdict["utterance_id"] for verdict in before}
    after = await family.says("man", range(10, 14))
    assert {(each["member"], each["voice"]) for each in after} == {("Sam", question["id"])}
    assert await family.questions() == []

    [restarted] = make_services(engine, tmp_path, TOKEN).hearing.voices.listing().voices
    assert (restarted.id, restarted.kind) == (question["id"], "member")


async def test_a_voice_is_named_even_when_its_audio_has_gone(family, app):
    await family.says("woman", range(10))
    app.recent.clear()
    [question] = await family.questions()
    answer = {"answer": "member", "member": "Ana", "speaker_class": "female"}
    assert (await family.ask("answer-voice", voice=question["id"], **answer))["added"] == 0
    assert [each["member"] for each in await family.says("woman", (10, 11))] == ["Ana"] * 2


async def test_undoing_an_answer_asks_again_and_forgetting_leaves_no_print(family, app):
    await family.says("man", range(10))
    [question] = await family.questions()
    answer = {"voice": question["id"], "answer": "member", "member": "Sam", "speaker_class": "male"}
    await family.ask("undo", change=(await family.ask("answer-voice", **answer))["change"])
    assert [each["id"] for each in await family.questions()] == [question["id"]]

    await family.ask("answer-voice", **answer)
    await family.ask("forget", member="Sam")
    assert app.hearing.voices.discovery.book.get(question["id"]) is None


async def test_an_unnamed_voice_leaves_nothing_on_disk_and_shows_nothing_to_a_sender(
    family, app, connect, engine, tmp_path
):
    sender = await connect(app.tokens.send)
    verdicts = await family.says("man", range(10), kind="recording", client=sender)
    assert {(each["voice"], each["voice_kind"]) for each in verdicts} == {(None, None)}
    assert len(await family.questions()) == 1
    assert [path.name for path in tmp_path.iterdir()] == ["send-token"]
    assert make_services(engine, tmp_path, TOKEN).hearing.voices.listing().voices == []


@pytest.mark.parametrize("kind", ["media", "assistant"])
async def test_a_voice_that_is_no_person_is_never_an_adult_until_that_is_taken_back(family, kind):
    await family.says("man", range(10))
    [question] = await family.questions()
    await family.ask("answer-voice", voice=question["id"], answer=kind)
    [verdict] = await family.says("man", [10])
    assert (verdict["voice_kind"], verdict["age_group"]) == (kind, "uncertain")

    await family.ask("answer-voice", voice=question["id"], answer="unknown")
    [verdict] = await family.says("man", [11])
    assert (verdict["voice_kind"], verdict["age_group"]) == (None, "adult")
    assert [each["id"] for each in await family.questions()] == [question["id"]]


async def test_not_now_ends_the_question_and_a_gone_voice_is_a_clear_error(family):
    await family.says("man", range(10))
    [question] = await family.questions()
    await family.ask("answer-voice", voice=question["id"], answer="later")
    await family.says("man", range(10, 14))
    assert await family.questions() == []
    assert (await family.ask("answer-voice", voice="0", answer="guest"))["code"] == "unknown_voice"


async def test_a_voice_that_speaks_only_while_media_plays_is_never_offered(family, connect):
    await (await connect()).configure({"id": "kitchen", "media_playing": True})
    await family.ask("add-member", name="Sam", speaker_class="male")
    await family.says("man", range(12), kind="recording")
    [listed] = (await family.ask("list-voices"))["voices"]
    assert (listed["ask"], listed["suggestion"]) == (False, None)


async def test_a_childs_voice_is_not_given_to_an_adult_by_a_slip(family):
    await family.ask("add-member", name="Ana", speaker_class="female")
    await family.says("child", range(12))
    [question] = await family.questions()
    refusal = await family.ask("answer-voice", voice=question["id"], answer="member", member="Ana")
    assert (refusal["code"], question["suggestion"]) == ("other_voice", None)


async def test_the_more_childlike_of_two_voices_is_the_child(family):
    await family.ask("add-member", name="Ana", speaker_class="female")
    await family.ask("add-member", name="Zoë", speaker_class="child")
    mother = await family.says("woman", range(10))
    child = await family.says("child", range(12))
    assert "child" not in {each["speaker_class"] for each in mother}
    assert {each["age_group"] for each in child[1:]} == {"child"}
    suggested = {each["id"]: each["suggestion"] for each in await family.questions()}
    assert suggested == {mother[-1]["voice"]: "Ana", child[-1]["voice"]: "Zoë"}


async def test_two_voices_can_be_merged(family):
    man, woman = [(await family.says(who, range(5)))[-1]["voice"] for who in ("man", "woman")]
    turns = sum(each["turns"] for each in (await family.ask("list-voices"))["voices"])
    assert await family.ask("merge-voices", voice=woman, into=man) == {"voice": man}
    [merged] = (await family.ask("list-voices"))["voices"]
    assert (merged["id"], merged["turns"]) == (man, turns)


async def test_voices_that_the_user_merged_are_not_split_again(family):
    await family.ask("add-member", name="Ana", speaker_class="female")
    await family.ask("add-member", name="Zoë", speaker_class="child")
    ids = [(await family.says(who, range(6)))[-1]["voice"] for who in ("child", "sibling")]
    await family.ask("merge-voices", voice=ids[0], into=ids[1])
    await family.says("sibling", range(6, 9))
    assert [each["id"] for each in (await family.ask("list-voices"))["voices"]] == ids[1:]


async def test_correcting_one_utterance_corrects_its_voice_and_the_rows(family, app):
    said = await family.says("woman", range(1, 7))
    fields = {"member": "Ana", "speaker_class": "female"}
    result = await family.ask("correct", utterance_id=said[0]["utterance_id"], **fields)
    assert {*result["utterance_ids"]} == {each["utterance_id"] for each in said}
    assert {row["verdict"]["member"] for row in views.utterances(app.recent.all())} == {"Ana"}
    assert views.rooms(app)[0]["verdict"]["member"] == "Ana"


def word_of(person, index=0):
    return np.pad(loudest(speech(person, index), seconds=0.5), 4000)


async def test_a_childs_word_needs_force_to_be_an_adults_though_no_child_lives_there(
    family, connect
):
    await family.ask("add-member", name="Ana", speaker_class="female")
    [word] = await (await connect()).play("command", word_of("child", 3), "hall")
    assert word["probabilities"]["child"] < 0.5
    fields = {"member": "Ana", "room": "hall"}
    assert (await family.ask("correct", **fields))["code"] == "other_voice"
    assert (await family.ask("correct", **fields, force=True))["added"] == 0


async def test_a_word_too_short_for_a_sample_can_be_corrected_behind_a_busy_room(family, connect):
    [word] = await (await connect()).play("command", word_of("man"), "hall")
    await family.says("woman", [*range(16)] * 2)
    result = await family.ask("correct", member="Sam", speaker_class="male", room="hall")
    assert (result["utterance_id"], result["added"]) == (word["utterance_id"], 0)


async def enrolled(family, app):
    await family.ask("enroll", voice("man")[:5], name="Sam", speaker_class="male")

    async def learned():
        await app.hearing.voices.lessons.join()
        return (await family.members())["Sam"]["learned"]

    return learned


async def test_a_profile_learns_until_it_is_reset(family, app):
    learned = await enrolled(family, app)
    await family.says("man", range(5, 15))
    assert await learned() > 0
    await family.ask("reset-learning", member="Sam")
    assert await learned() == 0


@pytest.mark.parametrize("why", ["off", "media", "send-only"])
async def test_nothing_is_learned(family, app, connect, why):
    learned = await enrolled(family, app)
    app.hearing.voices.discovery.learning = why != "off"
    await (await connect()).configure({"id": "kitchen", "media_playing": why == "media"})
    client = await connect(app.tokens.send if why == "send-only" else TOKEN)
    await family.says("man", range(5, 15), kind="recording", client=client)
    assert await learned() == 0
    assert (await family.ask("list-voices"))["recognition"][0]["named"] >= 8


async def test_unnamed_voices_are_bounded_in_age(family, app, monkeypatch):
    await family.says("man", range(2))
    assert [*app.hearing.voices.discovery.book]
    monkeypatch.setattr(recurring, "UNHEARD_SECONDS", 0)
    await until(lambda: not [*app.hearing.voices.discovery.book])
