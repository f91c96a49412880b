"""Tables of win, draw or loss alone."""

import subprocess
import tempfile

from .draughts import CHECKERS_TOTALS, Build, build
from .harness import Bench, check, report

# Wins, draws and losses up to four against four, from an independent C++ solver.
EIGHT_PIECE_TOTALS = (66_570_663_273, 47_624_466_349, 18_342_609_003)
FOUR_A_SIDE = ("--wdl", "--per-side", "4")
MEMORY = ("--memory", "8GiB")


def values(bench: Bench) -> None:
    """Six-piece checkers on one thread and on two, and with the portable builder."""

    def six(*flags: str, threads: int = 1) -> Build:
        return build(
            bench, "checkers", 6, "--memory", "1GiB", *flags, threads=threads, tier=["--wdl"]
        )

    one, two, portable = six(), six(threads=2), six("--builder", "portable")
    check("checkers 2..6", one.totals, CHECKERS_TOTALS[6])
    check("the other builds' files", {two.digest, portable.digest}, {one.digest})
    report("checkers 2..6", one)
    report("checkers 2..6, two threads", two)
    report("  two threads are faster by", f"{one.run.wall / two.run.wall:.2f} times")
    report("checkers 2..6, portable", portable)


def eight_pieces(bench: Bench) -> None:
    """Checkers up to four against four on two threads, and look-ups in it from a search."""
    with tempfile.TemporaryDirectory() as folder:
        found = build(bench, "checkers", 8, *MEMORY, threads=2, tier=FOUR_A_SIDE, keep=folder)
        check("checkers 2..8", found.totals, EIGHT_PIECE_TOTALS)
        report("checkers 2..8", found)
        example = ["--release", "-p", "foregone-draughts-search", "--example", "probes"]
        subprocess.run(["cargo", "run", "--quiet", *example, "--", folder], check=True)


def flying_values(bench: Bench) -> None:
    """Games with flying kings, on two threads. Up to four pieces they must match the distances."""
    for game, pieces in [("russian", 7), ("brazilian", 7), ("international", 6)]:
        small = build(bench, game, 4, tier=FOUR_A_SIDE)
        check(f"{game} 2..4", small.totals, build(bench, game, 4).totals)
        report(
            f"{game} 2..{pieces}", build(bench, game, pieces, *MEMORY, threads=2, tier=FOUR_A_SIDE)
        )


SUITES = {"values": values, "eight-pieces": eight_pieces, "flying-values": flying_values}
