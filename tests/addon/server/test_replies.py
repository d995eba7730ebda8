"""When a room's satellite spoke."""

from wyoming_voice_presence.hearing.replies import Replies
from wyoming_voice_presence.protocol.messages import Room

SILENT = Room(id="hall", name="Hall")
SPEAKING = Room(id="hall", name="Hall", satellite_speaking=True)


def test_an_earlier_reply_still_counts_for_late_audio():
    replies = Replies()
    for now, room in enumerate((SPEAKING, SILENT, SPEAKING, SILENT)):
        replies.update([room], now=10.0 * now)
    assert [replies.overlap(SILENT, t, t + 2) for t in (4, 14, 24, 34)] == [1, 0, 1, 0]


def test_a_satellite_that_sticks_in_its_reply_deafens_the_room_for_a_minute():
    replies = Replies()
    for now in (0, 30, 60, 90):
        replies.update([SPEAKING], now=now)
    assert [replies.overlap(SPEAKING, t, t + 2) for t in (55, 61, 3600)] == [1, 0, 0]
