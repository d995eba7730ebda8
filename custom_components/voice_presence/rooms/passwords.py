"""Hides the passwords of stream addresses in a form, and puts them back when it is saved."""

import re
from collections.abc import Sequence
from typing import Final

MASK: Final = "****"
# A password stands before the host, or in a parameter, which some cameras put in the path.
SECRET: Final = re.compile(
    r"(?P<before>^[^/]*//[^/:]*:)[^/]*(?=@)"
    r"|(?P<name>(?:pass(?:word|wd)?|pwd|auth|token|secret|key)=)[^&;]+",
    re.IGNORECASE,
)


def hide_passwords(address: str) -> str:
    """Return an address with a mask in place of each password."""
    return SECRET.sub(lambda found: f"{found['before'] or found['name']}{MASK}", address)


def restore_passwords(typed: Sequence[str], stored: Sequence[str]) -> list[str]:
    """Return typed addresses with the stored passwords in place of their masks.

    A password goes back only to the host and user that it was stored for. Elsewhere the mask stays.
    """
    unused = list(stored)
    restored = []
    for address in typed:
        same = [old for old in unused if hide_passwords(old) == address]
        similar = [old for old in stored if _login(old) == _login(address)]
        if same:
            unused.remove(same[0])
        restored.append(same[0] if same else _fill(address, similar))
    return restored


def has_mask(address: str) -> bool:
    """Return whether a password of this address is still hidden."""
    return any(secret == MASK for secret in _secrets(address).values())


def _login(address: str) -> list[str]:
    """Return the user, host and port."""
    return hide_passwords(address).split("/")[2:3]


def _secrets(address: str) -> dict[str | None, str]:
    """Return each password by its parameter's name, which is None before the host."""
    return {
        found["name"]: found[0].removeprefix(found["before"] or found["name"])
        for found in SECRET.finditer(address)
    }


def _fill(address: str, similar: Sequence[str]) -> str:
    def fill(found: re.Match[str]) -> str:
        prefix = found["before"] or found["name"]
        known = {secret for old in similar if (secret := _secrets(old).get(found["name"]))}
        return prefix + known.pop() if found[0] == prefix + MASK and len(known) == 1 else found[0]

    return SECRET.sub(fill, address)
