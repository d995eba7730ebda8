"""When a room's satellite spoke."""

from wyoming_voice_presence.hearing.spans import SoundSpans
from wyoming_voice_presence.protocol.messages import Room

HALL = Room(id="hall", name="Hall")


def test_an_earlier_reply_still_counts_for_late_audio():
    replies = SoundSpans()
    for step, is_speaking in enumerate((True, False, True, False)):
        replies.update({"hall": is_speaking}, now=10.0 * step)
    assert [replies.overlap(HALL, t, t + 2) for t in (4, 14, 24, 34)] == [1, 0, 1, 0]


async def test_a_satellite_that_sticks_in_its_reply_deafens_the_room_for_a_minute(app):
    replies = app.hearing.replies
    for now in (0, 30, 60, 90):
        replies.update({"hall": True}, now=now)
    assert [replies.overlap(HALL, t, t + 2) for t in (55, 61, 3600)] == [1, 0, 0]
