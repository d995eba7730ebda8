"""List, change, export and import the members of the household."""

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..classify.verdict import CLASSES
from ..errors import VoicePresenceError
from . import options

if TYPE_CHECKING:
    from ..household.household import Household

_Action = Callable[["Household", argparse.Namespace], str]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command line. Without an action, it lists."""
    actions = parser.add_subparsers(title="actions", metavar="ACTION")

    def add_options(command: argparse.ArgumentParser) -> None:
        options.add_data_dir(command)
        options.add_engine(command)

    def add_json(command: argparse.ArgumentParser, default: object) -> None:
        command.add_argument("--json", action="store_true", default=default, help="list as JSON")

    def add(name: str, action: _Action, *arguments: str) -> argparse.ArgumentParser:
        command = actions.add_parser(name, help=action.__doc__, description=action.__doc__)
        add_options(command)
        # Options may come before the action or after it, so its own defaults must not win.
        for option in command._actions:
            option.default = argparse.SUPPRESS
        for argument in arguments:
            command.add_argument(argument, metavar=argument.upper())
        command.set_defaults(action=action)
        return command

    add_options(parser)
    add_json(parser, False)
    parser.set_defaults(action=_list)
    add_json(add("list", _list), argparse.SUPPRESS)
    add("samples", _samples, "name")
    classes = [each.value for each in CLASSES]
    adding = add("add", _add, "name")
    adding.add_argument("--class", dest="speaker_class", choices=classes, required=True)
    adding.add_argument("--person", help="their Home Assistant entity, such as person.zoe")
    add("rename", _rename, "name", "new_name")
    add("set-class", _set_class, "name").add_argument("speaker_class", choices=classes)
    add("set-person", _set_person, "name", "person")
    add("delete-sample", _delete_sample, "name", "sample_id")
    add("reset-learning", _reset_learning, "name")
    add("forget", _forget, "name")
    for name, action in (("undo", _undo), ("redo", _redo)):
        change = add(name, action).add_argument("change", metavar="CHANGE", nargs="?")
        change.help = "its id, from `history` (default: the last one)"
    add("history", _history)
    add("export", _export, "file")
    add("import", _import, "file")
    add("discard-damaged", _discard_damaged)
    add("discard-unlisted", _discard_unlisted)


def run(args: argparse.Namespace) -> int:
    """Carry out the action and print what it did."""
    from ..household.household import Household

    household = Household(args.data_dir, options.engine_from(args), read_only=True)
    print(args.action(household, args))
    return 0


def _list(household: "Household", args: argparse.Namespace) -> str:
    """List the members."""
    listing = household.snapshot.as_dict()
    if args.json:
        return json.dumps(listing)
    return "\n".join(map(_summary, listing["members"])) or "Nobody is enrolled."


def _summary(member: dict[str, Any]) -> str:
    count = len(member["samples"])
    facts = (
        member["speaker_class"],
        member["person"],
        f"{count} sample{'' if count == 1 else 's'}",
        f"{member['speech_seconds']:.0f} s of speech",
        member["learned"] and f"{member['learned']} learned",
        member["needs_samples"]
        and ("needs more samples" if member["has_voice"] else "no voice yet"),
        member["sounds_like"] and f"sounds like {member['sounds_like']}",
        member["sounds_like_child"] and "sounds like a child",
    )
    return f"{member['name']}: {', '.join(filter(None, facts))}"


def _samples(household: "Household", args: argparse.Namespace) -> str:
    """List a member's samples, oldest first."""
    snapshot = household.snapshot
    samples = snapshot.describe(snapshot.roster.named(args.name))["samples"]
    lines = (
        f"{sample['id']}  {sample['added']}  {sample['origin']:10}  "
        + ("damaged" if sample["damaged"] else f"{sample['speech_seconds']:.1f} s")
        + ("  fits badly" if sample["fits_badly"] else "")
        for sample in samples
    )
    return "\n".join(lines) or "No samples."


def _add(household: "Household", args: argparse.Namespace) -> str:
    """Add somebody who lives here, with no voice yet."""
    edit = household.add_member(args.name, args.speaker_class, args.person)
    return f"{'Added' if edit.change else 'There is already a member'} {edit.member.name!r}."


def _reset_learning(household: "Household", args: argparse.Namespace) -> str:
    """Delete what was learned of a member by listening. Their samples stay."""
    return f"Learning starts afresh for {household.reset_learning(args.name).member.name!r}."


def _rename(household: "Household", args: argparse.Namespace) -> str:
    """Rename a member, who keeps their samples."""
    return f"Renamed to {household.update(args.name, new_name=args.new_name).member.name!r}."


def _set_class(household: "Household", args: argparse.Namespace) -> str:
    """Change a member's class."""
    member = household.update(args.name, speaker_class=args.speaker_class).member
    return f"The class of {member.name!r} is now {member.speaker_class}."


def _set_person(household: "Household", args: argparse.Namespace) -> str:
    """Link a member to a Home Assistant person entity, or with '' to none."""
    member = household.update(args.name, person=args.person).member
    return f"{member.name!r} is linked to {member.person or 'no person'}."


def _delete_sample(household: "Household", args: argparse.Namespace) -> str:
    """Delete one sample."""
    household.delete_sample(args.name, args.sample_id)
    return "Deleted the sample."


def _forget(household: "Household", args: argparse.Namespace) -> str:
    """Delete a member and all their voice data. This cannot be undone."""
    return f"Forgot {household.forget(args.name).name!r}."


def _undo(household: "Household", args: argparse.Namespace) -> str:
    """Take back a change. `redo` makes it again."""
    return str(household.undo_change(args.change))


def _redo(household: "Household", args: argparse.Namespace) -> str:
    """Make an undone change again."""
    return str(household.redo_change(args.change))


def _history(household: "Household", args: argparse.Namespace) -> str:
    """List what can be undone and redone, newest first, and what that would do."""
    index = household.snapshot.index
    lines = (
        f"{verb} {change.id}  {change.text}: {' '.join(map(str, change.effects))}"
        for verb, changes in (("undo", index.done), ("redo", index.undone))
        for change in reversed(changes)
    )
    return "\n".join(lines) or "There is nothing to undo or redo."


def _export(household: "Household", args: argparse.Namespace) -> str:
    """Write the members and their clips to a new zip file."""
    from ..household.files import open_private

    try:
        with open(args.file, "xb", opener=open_private) as file:
            try:
                household.export_to(file)
            except BaseException:
                Path(args.file).unlink()
                raise
    except OSError as error:
        raise VoicePresenceError(f"cannot write {args.file}: {error.strerror}") from error
    return f"Exported to {args.file}. It holds recordings of your household: keep it private."


def _import(household: "Household", args: argparse.Namespace) -> str:
    """Add the members and samples of an export."""
    try:
        with Path(args.file).open("rb") as file:
            return str(household.import_archive(file))
    except OSError as error:
        raise VoicePresenceError(f"cannot read {args.file}: {error.strerror}") from error


def _discard_damaged(household: "Household", args: argparse.Namespace) -> str:
    """Delete damaged indexes and the files that were set aside. No clip is deleted."""
    household.discard_damaged()
    return "No damaged files are set aside now."


def _discard_unlisted(household: "Household", args: argparse.Namespace) -> str:
    """Delete the clips that the index does not list. This cannot be undone."""
    return f"Unlisted clips deleted: {household.discard_unlisted()}."
