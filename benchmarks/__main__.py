"""Runs the suites that are named, or all of them."""

import argparse

from . import (
    chains,
    chess_tables,
    composers,
    draughts,
    games,
    labels,
    library,
    proofs,
    theory,
    values,
)
from .harness import Bench

SUITES = {
    **draughts.SUITES,
    **values.SUITES,
    **proofs.SUITES,
    **chess_tables.SUITES,
    **composers.SUITES,
    **chains.SUITES,
    **games.SUITES,
    **library.SUITES,
    **theory.SUITES,
    **labels.SUITES,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("binary", help=argparse.SUPPRESS)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(SUITES))
    parser.add_argument("--repeats", type=int, default=3, help="runs of each short measurement")
    arguments = parser.parse_args()
    for name in set(arguments.suites) - set(SUITES):
        parser.error(f"there is no suite {name!r}; choose from {', '.join(SUITES)}")
    for name in arguments.suites or SUITES:
        print(f"\n{SUITES[name].__doc__}")
        SUITES[name](Bench(arguments.binary, max(1, arguments.repeats)))


main()
