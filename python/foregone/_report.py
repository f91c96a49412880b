"""Turns the JSON of a report into typed fields, with exact numbers."""

import dataclasses
import json
import math
import types
import typing
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import cache
from html import escape
from typing import Any, Self

from . import _native
from ._errors import Error


@dataclass(frozen=True)
class Interval:
    """A number that is proved to lie from `low` to `high`, where its fraction was not found."""

    low: float
    high: float
    approx: float

    def __float__(self) -> float:
        return self.approx

    def __contains__(self, number: float | Fraction) -> bool:
        return self.low <= number <= self.high


Number = int | Fraction | Interval | float
"""A float is only ever `math.inf`."""

_RENAMED = {"start": "from"}


def _integer(digits: str) -> int:
    # `int` refuses text of over 4,300 digits.
    return int(digits) if len(digits) < 600 else int(Decimal(digits))


def _exact(text: str) -> int | Fraction | float:
    if text == "inf":
        return math.inf
    above, _, below = text.partition("/")
    return Fraction(_integer(above), _integer(below)) if below else _integer(above)


@cache
def _hints(kind: Any) -> dict[str, Any]:
    hints = typing.get_type_hints(kind)
    return {it.name: hints[it.name] for it in dataclasses.fields(kind) if it.name[0] != "_"}


def _fields(kind: Any, data: dict[str, Any]) -> dict[str, Any]:
    return {
        name: _convert(hint, data.get(_RENAMED.get(name, name)))
        for name, hint in _hints(kind).items()
    }


def _convert(hint: Any, data: Any) -> Any:
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if origin is list:
        return [_convert(parts[0], item) for item in data or ()]
    if origin is dict:
        return {parts[0](key): _convert(parts[1], it) for key, it in (data or {}).items()}
    if data is None:
        return None
    if Interval in parts:
        if data["exact"] is None:
            return Interval(data["low"], data["high"], data["approx"])
        return _exact(data["exact"])
    if origin in (types.UnionType, typing.Union):
        return _convert(parts[0], data)
    if hint is int and isinstance(data, str):
        return _exact(data)
    return (
        hint(**_fields(hint, data))
        if isinstance(hint, type) and dataclasses.is_dataclass(hint)
        else data
    )


@dataclass(frozen=True)
class _Printed:
    """What is left of a report that has been pickled."""

    json: str
    text: str
    is_decided: bool
    notices: list[str]
    file: str


@dataclass(frozen=True, repr=False)
class Report:
    """An answer. It has the fields of the command's JSON, and prints as the command's text."""

    _source: _native.Report | _Printed = field(compare=False)
    _limits: _native.Limits | None = field(compare=False)

    @classmethod
    def _read(cls, source: _native.Report | _Printed, limits: _native.Limits | None) -> Self:
        return cls(_source=source, _limits=limits, **_fields(cls, json.loads(source.json)))

    @property
    def is_decided(self) -> bool:
        """Whether the question was answered within the limits."""
        return self._source.is_decided

    @property
    def notices(self) -> list[str]:
        """What was assumed or repaired on the way."""
        return self._source.notices

    def to_json(self) -> str:
        """What `--json` prints."""
        return self._source.json

    def svg(self) -> str | None:
        """What `--picture` draws. Some reports have none, and neither has a pickled copy."""
        if isinstance(self._source, _Printed) or self._limits is None:
            return None
        return self._source.svg(self._limits)

    def __repr__(self) -> str:
        return self._source.text.rstrip()

    def _repr_html_(self) -> str:
        try:
            picture = self.svg() if self.is_decided else None
        except Error:
            picture = None
        return f"{picture or ''}<pre>{escape(repr(self))}</pre>"

    def __reduce__(self) -> tuple[Any, ...]:
        it = self._source
        return self._read, (_Printed(it.json, it.text, it.is_decided, it.notices, it.file), None)
