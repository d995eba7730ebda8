"""Suit the C library's allocator to arrays of a few seconds of sound."""

import ctypes
import sys

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_SETTINGS = {
    # Giving each array's pages back, and faulting them in again, takes an eighth of `two_step`.
    _M_TRIM_THRESHOLD: 16 << 20,
    _M_MMAP_THRESHOLD: 4 << 20,
    # One arena for all threads saves about 20 MB.
    _M_ARENA_MAX: 1,
}


def tune_allocator() -> None:
    """Apply the settings to this process."""
    if sys.platform == "linux":
        for setting in _SETTINGS.items():
            ctypes.CDLL(None).mallopt(*setting)
