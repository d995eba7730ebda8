"""Why the household refused a request."""

from threading import Event
from typing import Literal

from ..errors import VoicePresenceError

Code = Literal[
    "bad_archive",
    "cancelled",
    "change_required",
    "class_differs",
    "class_required",
    "household_full",
    "import_clash",
    "invalid_class",
    "invalid_name",
    "invalid_person",
    "member_full",
    "name_taken",
    "no_usable_sample",
    "nothing_to_redo",
    "nothing_to_undo",
    "other_voice",
    "person_taken",
    "stale_change",
    "storage",
    "too_many_recordings",
    "too_many_voices",
    "unknown_member",
    "unknown_sample",
]


class HouseholdError(VoicePresenceError):
    """A request that changed nothing. Code and values let a client word the message itself."""

    def __init__(self, code: Code, message: str, **values: str | float | None) -> None:
        super().__init__(message)
        self.code = code
        self.values = values


def stop_if_cancelled(cancel: Event | None) -> None:
    """Abandon a change whose user no longer wants it."""
    if cancel and cancel.is_set():
        raise HouseholdError("cancelled", "cancelled: nothing was changed")
