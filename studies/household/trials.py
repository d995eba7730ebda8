"""The trials of the study. Each yields the name of a figure, and one case's value."""

from collections import Counter
from collections.abc import AsyncIterator, Sequence
from itertools import permutations

import numpy as np
from numpy.random import Generator

from custom_components.voice_presence.presence import Home, RoomSettings, Speech
from wyoming_voice_presence.classify.engines import Engine
from wyoming_voice_presence.classify.verdict import SpeakerClass
from wyoming_voice_presence.protocol.messages import Kind, VerdictReport
from wyoming_voice_presence.protocol.voices import AnswerVoice, ListVoices, VoiceList
from wyoming_voice_presence.training.acoustics import change_speed
from wyoming_voice_presence.training.cast import FAMILY
from wyoming_voice_presence.training.manifest import LabelledClip

from .rig import SimulatedHome, simulated_home
from .speakers import Speakers

Cases = AsyncIterator[tuple[str, float]]
MAN, WOMAN, CHILD = SpeakerClass.MALE, SpeakerClass.FEMALE, SpeakerClass.CHILD

DAYS, TURNS_A_DAY, HELD_BACK_CLIPS = 7, 5, 5
CLEAN_SHARE, WHOLE_SHARE = 0.9, 0.6
"""A clean voice is this much one person's, and holds this much of their turns."""
COMMAND_GAP_SECONDS = 20.0


async def week(engine: Engine, speakers: Speakers, rng: Generator) -> Cases:
    """Let a family talk for a week, with a guest and a radio, and answer every question."""
    cast = speakers.cast
    members = cast.household(FAMILY, rng)
    guest = str(rng.choice([speaker for speaker in cast.heard if speaker not in members]))
    presenter = speakers.presenters[str(rng.choice([*speakers.presenters]))]
    said: dict[str, str] = {}

    async def play(clips: Sequence[LabelledClip]) -> None:
        scene = speakers.scene(clips, rng)
        for verdict in await home.hear(scene.samples):
            end = verdict.start + verdict.seconds
            turn = max(scene.turns, key=lambda turn: turn.overlap(verdict.start, end))
            if verdict.utterance_id and verdict.speech_seconds >= 1:
                said[verdict.utterance_id] = turn.speaker

    def lines(talkers: Sequence[str], day: int) -> list[LabelledClip]:
        own = [speakers.clips[talker][:-HELD_BACK_CLIPS] for talker in talkers]
        turns = range(day * TURNS_A_DAY, (day + 1) * TURNS_A_DAY)
        return [clips[turn % len(clips)] for turn in turns for clips in own]

    async with simulated_home(engine, is_known=True) as home:
        for member in members:
            await home.add(member, cast.labels[member])
        questions, named = 0, set[str]()
        for day in range(DAYS):
            pairs = rng.permutation(members).reshape(2, 2).tolist()
            await play(lines(pairs[0] + ([guest] if day in (2, 3) else []), day))
            await play(lines(pairs[1], day))
            callers = [speakers.radio[index] for index in rng.integers(len(speakers.radio), size=4)]
            await play([*callers, *(presenter[(3 * day + i) % len(presenter)] for i in range(3))])
            voices = _speakers_of_voices(home, said)
            if day == 1:
                for member in members:
                    yield (
                        "One clean voice after ten short turns, %",
                        100 * _is_clean(member, voices, said),
                    )
            asked = [v for v in VoiceList.from_dict(await home.ask(ListVoices())).voices if v.ask]
            for voice in asked if day else ():
                [(speaker, _)] = voices[voice.id].most_common(1) or [("", 0)]
                questions += 1
                if speaker in members:
                    is_right = cast.labels.get(voice.suggestion or "") is cast.labels[speaker]
                    yield "Suggestions of the right class, %", 100 * is_right
                await _answer(home, voice.id, speaker, members, named, guest)
        yield "Questions in the first week", questions
        yield "Homes asked more than six, %", 100 * (questions > 6)
        for member in members:
            for clip in speakers.clips[member][-HELD_BACK_CLIPS:]:
                name = await home.name_of(speakers.in_a_room(clip))
                yield "Members named after one tap each, %", 100 * (name == member)
                yield "The same given another's name, %", 100 * (name not in (None, member))
        for clip in speakers.clips[guest][-HELD_BACK_CLIPS:]:
            name = await home.name_of(speakers.in_a_room(clip))
            yield "The week's guest given a name, %", 100 * (name is not None)


async def _answer(
    home: SimulatedHome, voice: str, speaker: str, members: list[str], named: set[str], guest: str
) -> None:
    """Answer truthfully. Each member gets one tap, and a second question about them none."""
    if speaker in named:
        answer = AnswerVoice(voice=voice, answer="later")
    elif speaker in members:
        named.add(speaker)
        answer = AnswerVoice(voice=voice, answer="member", member=speaker, force=True)
    else:
        answer = AnswerVoice(voice=voice, answer="guest" if speaker == guest else "media")
    if voice in (each["id"] for each in (await home.ask(ListVoices()))["voices"]):
        await home.ask(answer)


async def utterances(engine: Engine, speakers: Speakers, rng: Generator) -> Cases:
    """Let each of a family say ten utterances, in any order among fifteen passing strangers."""
    members = speakers.cast.household(FAMILY, rng)
    clips = [clip for member in members for clip in speakers.cast.heard[member][:10]]
    clips += [
        speakers.radio[index] for index in rng.integers(min(100, len(speakers.radio)), size=15)
    ]
    said: dict[str, str] = {}
    async with simulated_home(engine) as home:
        for clip in (clips[index] for index in rng.permutation(len(clips))):
            for verdict in await home.hear(speakers.in_a_room(clip), Kind.COMMAND):
                said[verdict.utterance_id or ""] = clip.speaker
        voices = _speakers_of_voices(home, said)
    for member in members:
        yield "One clean voice after ten utterances, %", 100 * _is_clean(member, voices, said)


def _speakers_of_voices(home: SimulatedHome, said: dict[str, str]) -> dict[str, Counter[str]]:
    return {
        voice.id: Counter(said[each] for each in voice.habits.utterance_ids if each in said)
        for voice in home.services.hearing.voices.discovery.book
    }


def _is_clean(speaker: str, voices: dict[str, Counter[str]], said: dict[str, str]) -> bool:
    own = max(voices.values(), key=lambda turns: turns[speaker], default=Counter())
    all_theirs = [*said.values()].count(speaker)
    return own[speaker] >= max(1, CLEAN_SHARE * own.total(), WHOLE_SHARE * all_theirs)


async def child_present(engine: Engine, speakers: Speakers, rng: Generator) -> Cases:
    """Let every woman give ten commands, and every small child three, with nobody enrolled."""
    cast, women = speakers.cast, speakers.cast.speakers(WOMAN)

    async def is_on(told: bool, *talks: Sequence[LabelledClip]) -> bool:
        async with simulated_home(engine, is_known=told) as home:
            for speaker_class in (MAN, WOMAN, CHILD) if told else ():
                await home.add(speaker_class, speaker_class)
            heard = [
                [
                    v
                    for clip in talk
                    for v in await home.hear(speakers.in_a_room(clip), Kind.COMMAND)
                ]
                for talk in talks
            ]
        return _switches_child_present_on(heard[-1])

    for told, words in ((True, "told who lives there"), (False, "not told")):
        for woman in women:
            for talk in (speakers.clips[woman][:10], speakers.clips[woman][10:]):
                yield f"Child present from a woman, {words}, %", 100 * await is_on(told, talk)
        for child in cast.speakers(CHILD):
            if (speakers.clips[child][0].age or 10) < 10:
                mother = speakers.clips[str(rng.choice(women))][:6]
                found = await is_on(told, mother, speakers.clips[child][5:8])
                yield f"Child present from a child under ten, {words}, %", 100 * found


def _switches_child_present_on(verdicts: Sequence[VerdictReport]) -> bool:
    home = Home({"home": RoomSettings()}, 0.0)
    for number, verdict in enumerate(verdicts):
        speech = Speech(
            speaker_class=verdict.speaker_class,
            age_group=verdict.age_group,
            probabilities=verdict.probabilities,
            seconds=verdict.seconds,
            voice=verdict.voice,
            is_command=True,
        )
        home.hear("home", speech, number * COMMAND_GAP_SECONDS)
        if home.room("home").child_present:
            return True
    return False


async def sittings(engine: Engine, speakers: Speakers, _: Generator) -> Cases:
    """Enrol from one sitting, listen to a second, and count the misses in a third."""
    for own in speakers.sittings():
        for first, second, third in permutations(own):
            for learning in (False, True):
                async with simulated_home(engine, learning=learning) as home:
                    await home.enroll(first[:5])
                    for clip in second:
                        await home.hear(speakers.in_a_room(clip))
                    # Only what the second sitting taught is to count.
                    home.services.hearing.voices.discovery.learning = False
                    for clip in third:
                        missed = await home.name_of(speakers.in_a_room(clip)) != clip.speaker
                        what = "with" if learning else "without"
                        yield f"Misses in a new sitting, {what} learning, %", 100 * missed


async def growth(engine: Engine, speakers: Speakers, rng: Generator) -> Cases:
    """Lower an enrolled child's voice by 1% a month for a year, beside their enrolled family."""
    members = speakers.cast.household(FAMILY, rng)
    child, clips = members[-1], speakers.cast.heard[members[-1]]
    talk, held_back = clips[:-HELD_BACK_CLIPS], clips[-HELD_BACK_CLIPS:]
    async with simulated_home(engine, is_known=True) as home:
        for member in members:
            await home.enroll(speakers.enrolled(member))
        for month in range(1, 13):
            for clip in talk:
                await home.hear(speakers.as_heard(clip, change_speed(clip.read(), 0.99**month)))
        for clip in held_back:
            home.services.hearing.conversation.forget()
            grown = speakers.as_heard(clip, change_speed(clip.read(), 0.99**12))
            for verdict in await home.hear(grown, Kind.COMMAND):
                yield "A grown child named, %", 100 * (verdict.member == child)
                yield "A grown child called adult, %", 100 * (verdict.age_group == "adult")


async def takeover(engine: Engine, speakers: Speakers, rng: Generator) -> Cases:
    """Let only strangers talk in an enrolled home: a woman and a child, who are hardest."""
    cast = speakers.cast
    members = cast.household(FAMILY, rng)
    async with simulated_home(engine, is_known=True) as home:
        for member in members:
            await home.enroll(speakers.enrolled(member))
        for label in (WOMAN, CHILD):
            stranger = str(rng.choice([s for s in cast.speakers(label) if s not in members]))
            for clip in cast.heard[stranger]:
                await home.hear(speakers.in_a_room(clip))
        taught = [member for member in members if home.learned(member)]
        yield "Homes where a stranger taught a profile anything, %", 100 * bool(taught)
        lost = False
        for member in taught:
            names = [await home.name_of(speakers.in_a_room(clip)) for clip in cast.heard[member]]
            lost |= bool(np.mean([name == member for name in names]) < 0.5)
        yield "Homes where a profile was taken over, %", 100 * lost
        adults = any(cast.labels[member] is not CHILD for member in taught)
        yield "Homes where a stranger taught an adult's profile, %", 100 * adults
