"""Tables of win, draw or loss alone."""

import subprocess
import tempfile
from typing import Any

from .draughts import CHECKERS_TOTALS, Build, build
from .harness import Bench, check, report

# Wins, draws and losses up to four against four, from an independent C++ solver.
EIGHT_PIECE_TOTALS = (66_570_663_273, 47_624_466_349, 18_342_609_003)
LONG_WIN = "W:WK20,K17,K31,K30:B2,1,K13,K23"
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


def play_out(bench: Bench, folder: str, position: str) -> int:
    """The plies to win, with a new process each move, against the reply with the longest line."""

    def solve(*moves: str) -> Any:
        after = ["--moves", " ".join(moves)] if moves else []
        flags = ["--no-build", "--time", "2s", "--tables", folder]
        return bench.foregone("solve", "checkers", position, *after, *flags).answer

    answer, seen = solve(), set()
    while True:
        position, best = answer["position"], answer["moves"][0]["move"]
        check(position, (answer["value"], position in seen), ("win", False))
        seen.add(position)
        lost = bench.foregone("show", "checkers", position, "--moves", best).answer
        if not lost["legal_moves"]:
            return 2 * len(seen) - 1
        answers = [solve(best, reply) for reply in lost["legal_moves"]]
        # A line that time has cut short is the hardest of all.
        answer = max(answers, key=lambda it: ("limit" in it.get("reason", ""), len(it["line"])))


def eight_pieces(bench: Bench) -> None:
    """Checkers up to four against four on two threads, look-ups from a search, and a long win."""
    with tempfile.TemporaryDirectory() as folder:
        found = build(bench, "checkers", 8, *MEMORY, threads=2, tier=FOUR_A_SIDE, keep=folder)
        check("checkers 2..8", found.totals, EIGHT_PIECE_TOTALS)
        report("checkers 2..8", found)
        example = ["--release", "-p", "foregone-draughts-search", "--example", "probes"]
        subprocess.run(["cargo", "run", "--quiet", *example, "--", folder], check=True)
        report("a win of 291 plies, played out in", play_out(bench, folder, LONG_WIN))


def flying_values(bench: Bench) -> None:
    """Games with flying kings, on two threads. Up to four pieces they must match the distances."""
    for game, pieces in [("russian", 7), ("brazilian", 7), ("international", 6)]:
        small = build(bench, game, 4, tier=FOUR_A_SIDE)
        check(f"{game} 2..4", small.totals, build(bench, game, 4).totals)
        report(
            f"{game} 2..{pieces}", build(bench, game, pieces, *MEMORY, threads=2, tier=FOUR_A_SIDE)
        )


SUITES = {"values": values, "eight-pieces": eight_pieces, "flying-values": flying_values}
