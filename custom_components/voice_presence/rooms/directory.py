"""Keeps a member's automations working through renaming, and forgetting and enrolling anew."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256

from ..addon.messages import Member
from ..texts import name_key


@dataclass
class MemberDirectory:
    """The members' devices and former names."""

    device_keys: dict[str, str] = field(default_factory=dict)
    """What identifies each member's device and entities: as a rule, their own id."""
    former_names: dict[str, str] = field(default_factory=dict)
    """The id of the member who last had each name."""
    vacant_keys: dict[str, str] = field(default_factory=dict)
    """The device keys of forgotten members, by a digest of their name and class."""

    def update(self, old: Mapping[str, Member], new: Mapping[str, Member]) -> None:
        """Follow a change of the household.

        A new member inherits the device of a forgotten one with the same name and class. So an
        automation for an adult never passes to a child.
        """
        for member in old.values():
            if member.id not in new:
                self.vacant_keys[_digest(member)] = self.device_keys.pop(member.id, member.id)
            elif new[member.id].name != member.name:
                self.former_names[name_key(member.name)] = member.id
        self.former_names = {name: key for name, key in self.former_names.items() if key in new}
        for member in new.values():
            if member.id not in self.device_keys:
                key = self.vacant_keys.pop(_digest(member), member.id)
                # An import can bring back a member whose device has been inherited.
                while key in self.device_keys.values():
                    key += "+"
                self.device_keys[member.id] = key


def _digest(member: Member) -> str:
    return sha256(f"{member.speaker_class} {name_key(member.name)}".encode()).hexdigest()
