"""Exact answers about board games. An answer is proved, or it says `unknown`."""

from . import openspiel, reports
from ._audit import Audit, Blunder, audit
from ._chance import Chain, Question, chain, race, walk
from ._composing import check, find
from ._design import compare, games, study
from ._errors import BudgetError, Error, FileError, InputError, TableError
from ._files import Proof, ReviewInterrupted, Tables, review, verify
from ._game import Game, Position
from ._limits import Limits
from ._native import VERSION as __version__
from ._report import Interval, Number, Report
from ._solving import UNKNOWN, Labels, Solver, count, label, odds, perft, prove, sample, solve

__all__ = [
    "UNKNOWN",
    "Audit",
    "Blunder",
    "BudgetError",
    "Chain",
    "Error",
    "FileError",
    "Game",
    "InputError",
    "Interval",
    "Labels",
    "Limits",
    "Number",
    "Position",
    "Proof",
    "Question",
    "Report",
    "ReviewInterrupted",
    "Solver",
    "TableError",
    "Tables",
    "__version__",
    "audit",
    "chain",
    "check",
    "compare",
    "count",
    "find",
    "games",
    "label",
    "odds",
    "openspiel",
    "perft",
    "prove",
    "race",
    "reports",
    "review",
    "sample",
    "solve",
    "study",
    "verify",
    "walk",
]
