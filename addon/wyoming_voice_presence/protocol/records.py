"""Dataclasses that convert to and from JSON, checked against their own annotations."""

from collections.abc import Hashable, Mapping
from dataclasses import MISSING, asdict, dataclass, fields
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, ClassVar, Literal, Self, Union, cast, get_args, get_origin

import voluptuous as vol
from wyoming.event import Event


@dataclass(frozen=True, kw_only=True)
class Record:
    """A JSON object. A field's `Annotated` extras are voluptuous validators."""

    def to_dict(self) -> dict[str, Any]:
        """Return the fields as JSON data."""
        return asdict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Take the fields that this release knows, or raise `vol.Invalid`."""
        return cls(**_schema(cast(Hashable, cls))(data))


@dataclass(frozen=True, kw_only=True)
class Message(Record):
    """A record that is the data of a Wyoming event."""

    TYPE: ClassVar[str]

    def event(self, payload: bytes | None = None) -> Event:
        """Return the event that carries this message."""
        return Event(self.TYPE, self.to_dict(), payload)

    @classmethod
    def from_event(cls, event: Event) -> Self:
        """Read an event of this type."""
        return cls.from_dict(event.data)


@cache
def _schema(record: Any) -> vol.Schema:
    validators = {}
    for field in fields(record):
        required = field.default is MISSING and field.default_factory is MISSING
        marker = vol.Required if required else vol.Optional
        validators[marker(field.name)] = _validator(field.type)
    return vol.Schema(validators, extra=vol.REMOVE_EXTRA)


def _validator(annotation: Any) -> Any:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return vol.All(_validator(arguments[0]), *arguments[1:])
    if origin in (Union, UnionType):
        return vol.Any(*map(_validator, arguments))
    if origin is Literal:
        return vol.Any(*arguments)
    if origin is list:
        return [_validator(arguments[0])]
    if origin is dict:
        return {str: _validator(arguments[1])}
    if issubclass(annotation, Record):
        return annotation.from_dict
    if issubclass(annotation, Enum):
        return vol.All(str, vol.Coerce(annotation))
    return {Any: object, NoneType: None, float: vol.Any(int, float)}.get(annotation, annotation)
