"""The household's requests, over a real connection."""

import asyncio

import pytest

from harness.addon import cli, run_cli
from harness.waiting import until
from tests.corpus import voice
from wyoming_voice_presence.web import views

from .conftest import speech, talk

ZOE = {"name": "Zoë", "speaker_class": "child"}


@pytest.fixture
def ask(connect):
    """Return a function that makes one request and returns the event that answers it."""

    async def ask(request, files=(), **fields):
        client = await connect()
        for name, content in files:
            await client.send("file", content, name=name)
        await client.send(request, **fields)
        while (event := await client.read()).type == "progress":
            pass
        return event

    return ask


def files(person, count):
    return [(path.name, path.read_bytes()) for path in voice(person)[:count]]


def origins(app):
    return {
        m.name: [clip.origin for clip in m.clips] for m in app.hearing.household.refresh().roster
    }


async def test_every_change_is_answered_and_pushed(ask, connect):
    control = await connect()
    await control.configure({"id": "kitchen"})

    async def change(request, *args, **fields):
        result = await ask(request, *args, **fields)
        assert result.type == "result", result.data
        pushed = await control.expect("members")
        assert pushed == (await ask("list-members")).data
        return result.data, pushed["members"]

    result, [zoe] = await change("enroll", files("child", 2), **ZOE, person="person.zoe")
    assert (result["member"], result["added"], zoe["person"]) == ("Zoë", 2, "person.zoe")
    exported = (await ask("export")).payload

    _, [renamed] = await change("rename", member="zoë", name="Zo")
    assert renamed == zoe | {"name": "Zo"}
    _, [grown] = await change("set-class", member="Zo", speaker_class="female")
    assert grown["speaker_class"] == "female"
    _, [fewer] = await change("delete-sample", member="Zo", sample=zoe["samples"][0]["id"])
    assert fewer["samples"] == zoe["samples"][1:]
    result, members = await change("undo")
    assert (result["undone"], members) == ("Delete a sample of Zo", [grown])
    assert (await change("redo", change=result["change"]))[1] == [fewer]
    assert await change("forget", member="Zo") == ({"member": "Zo"}, [])
    result, members = await change("import", [("household.zip", exported)])
    assert (result["imported"], members) == (["Zoë"], [zoe])


async def test_a_file_is_classified_without_being_kept(ask, app):
    assert (await ask("classify", files("man", 1))).data["speaker_class"] == "male"
    assert (origins(app), app.recent.all()) == ({}, [])


@pytest.mark.parametrize(
    ("request_type", "fields", "code", "words"),
    [
        ("enroll", {"name": 7}, "bad_request", "name"),
        ("enroll", ZOE, "no_usable_sample", "no audio"),
        ("enroll", ZOE | {"files": [("notes.txt", b"hello")]}, "bad_request", "notes.txt"),
        ("enroll-room", {"name": "Zoë", "room": "kitchen"}, "class_required", "Zoë"),
        ("enroll-room", ZOE | {"room": "kitchen", "utterances": 0}, "bad_request", "utterances"),
        ("enroll-room", ZOE | {"room": "hall", "timeout_seconds": 0}, "no_usable_sample", "hall"),
        ("correct", {"member": "Zoë"}, "bad_request", "utterance_id"),
        ("correct", {"member": "Zoë", "room": "hall"}, "unknown_utterance", "hall"),
        ("correct", {"member": "Zoë", "utterance_id": "0"}, "unknown_utterance", "no longer"),
        ("forget", {"member": "Zoë"}, "unknown_member", "Zoë"),
        ("undo", {}, "nothing_to_undo", "no change"),
        ("import", {"files": [("a.zip", b"hello")]}, "bad_archive", "zip"),
        ("classify", {}, "bad_request", "one file"),
    ],
)
async def test_a_refusal_names_its_cause(ask, request_type, fields, code, words):
    error = await ask(request_type, **fields)
    assert (error.type, error.data["code"]) == ("error", code)
    assert words in error.data["text"]


async def start_enrolling(connect, **fields):
    client = await connect()
    await client.send("enroll-room", **ZOE, room="Kitchen", **fields)
    assert (await client.expect("progress"))["heard"] == 0
    return client


async def test_a_room_enrolment_takes_that_rooms_next_utterances(connect, app):
    await (await connect()).configure({"id": "kitchen"}, {"id": "hall"})
    microphone = await connect()
    await microphone.play("recording", talk("man"))
    client = await start_enrolling(connect, utterances=2)

    await microphone.play("recording", talk("man"), room="hall")
    await microphone.play("command", speech("child", 1))
    assert await client.expect("progress") == {
        "heard": 1,
        "wanted": 2,
        "skipped": None,
        "seemed": None,
    }
    await microphone.play("recording", talk("child"))

    result = await client.expect("result")
    assert (result["added"], result["skipped"]) == (2, [])
    assert origins(app) == {"Zoë": ["room", "room"]}


async def test_at_the_time_out_what_was_heard_is_enrolled(connect, app, monkeypatch):
    deadlines = []
    timeout_at = asyncio.timeout_at

    def keep(when):
        deadlines.append(timeout_at(when))
        return deadlines[-1]

    monkeypatch.setattr(asyncio, "timeout_at", keep)
    client = await start_enrolling(connect)
    await (await connect()).play("command", speech("child"), room="Kitchen")
    await client.expect("progress")
    deadlines[-1].reschedule(0)
    assert (await client.expect("result"))["added"] == 1


async def test_hanging_up_enrols_nothing_and_frees_the_room(ask, connect, app):
    await (await connect()).configure({"id": "kitchen", "gate_open": False})
    client = await start_enrolling(connect)
    await (await connect()).play("command", speech("child"))
    await client.expect("progress")
    assert (await ask("enroll-room", **ZOE, room="kitchen")).data["code"] == "busy"

    await client.close()
    while app.hearing.rooms.is_open(app.hearing.rooms.find("kitchen")):
        await asyncio.sleep(0.01)
    await start_enrolling(connect)
    assert origins(app) == {}


async def test_a_room_that_is_not_listening_enrols_nobody(ask, connect):
    await (await connect()).configure({"id": "kitchen", "listening": False})
    assert (await ask("enroll-room", **ZOE, room="kitchen")).data["code"] == "not_listening"


async def test_nothing_is_learned_until_an_utterance_is_labelled(ask, connect, app):
    await ask("enroll", files("child", 1), **ZOE)
    first, *_, last = await (await connect()).play("recording", talk("man", "child"))
    assert origins(app) == {"Zoë": ["file"]}

    control = await connect()
    await control.configure({"id": "kitchen"})
    result = await ask("correct", member="Zoë", room="kitchen")
    assert await control.expect("corrected") == result.data
    assert result.data["utterance_id"] == last["utterance_id"]
    await ask("correct", member="Tom", speaker_class="male", utterance_id=first["utterance_id"])
    assert origins(app) == {"Zoë": ["file", "correction"], "Tom": ["correction"]}

    await ask("forget", member="Tom")
    assert app.recent.all() == []


async def test_the_add_on_answers_while_an_enrolment_is_being_analysed(connect, analyses):
    analyses.overheard_may_run.clear()
    client = await connect()
    await client.send("file", voice("child")[0].read_bytes(), name="zoe")
    await client.send("enroll", **ZOE)
    await until(lambda: analyses.threads)
    [verdict] = await (await connect()).play("command", speech("man"))
    analyses.overheard_may_run.set()
    assert verdict["speaker_class"] == "male"
    assert (await client.expect("result"))["added"] == 1


async def test_forgetting_on_the_command_line_drops_the_name_everywhere(
    ask, connect, app, tmp_path
):
    await ask("enroll", files("man", 5), name="Sam", speaker_class="male")
    await (await connect()).play("recording", talk("man"))
    await ask("rename", member="Sam", name="Tom")
    assert [row["verdict"]["member"] for row in views.utterances(app.recent.all())] == ["Tom"]

    await asyncio.to_thread(run_cli, cli("members", "forget", "Tom", "--data-dir", tmp_path))
    await until(lambda: not app.recent.all())
    assert "Tom" not in str(views.rooms(app))


async def test_a_room_enrolment_passes_over_another_member_and_says_who(ask, connect):
    await ask("enroll", files("man", 5), name="Sam", speaker_class="male")
    client = await start_enrolling(connect, utterances=1)
    await (await connect()).play("command", speech("man", 6), room="Kitchen")
    progress = await client.expect("progress")
    assert (progress["heard"], progress["skipped"], progress["seemed"]) == (0, "other_voice", "Sam")
    await (await connect()).play("command", speech("child"), room="Kitchen")

    result = await client.expect("result")
    assert (result["added"], result["timed_out"]) == (1, False)
    assert [skipped["seemed"] for skipped in result["skipped"]] == ["Sam"]


async def test_hanging_up_while_files_are_analysed_enrols_nothing(connect, app, analyses):
    analyses.overheard_may_run.clear()
    client = await connect()
    await client.send("file", voice("child")[0].read_bytes(), name="zoe")
    await client.send("enroll", **ZOE)
    await until(lambda: analyses.threads)
    tasks = len(asyncio.all_tasks())
    await client.close()
    await until(lambda: len(asyncio.all_tasks()) < tasks)
    analyses.overheard_may_run.set()
    await until(lambda: len(asyncio.all_tasks()) <= tasks - 4)
    assert origins(app) == {}
