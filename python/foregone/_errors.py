"""Exceptions. Their messages are those of the command line."""


class Error(Exception):
    """Why there is no answer. `line` and `column` count from 1, and place the fault in a text."""

    line: int | None = None
    column: int | None = None


class InputError(Error, ValueError):
    """A name, position or option cannot be used as it is written."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class TableError(Error):
    """A table is missing, damaged, or not the one that its name promises."""


class BudgetError(Error):
    """The work does not fit the time or memory allowed."""


_KINDS: dict[str, type[Error]] = {
    "input": InputError,
    "file": FileError,
    "table": TableError,
    "budget": BudgetError,
}

for _kind in (Error, *_KINDS.values()):
    _kind.__module__ = "foregone"


def of_kind(kind: str, message: str, line: int | None, column: int | None) -> Error:
    error = _KINDS.get(kind, Error)(message)
    error.line, error.column = line, column
    return error


def refusal(cause: str, fix: str, kind: type[Error] = InputError) -> Error:
    return kind(f"{cause}\nhelp: {fix}")
