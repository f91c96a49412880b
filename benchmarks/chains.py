"""Mean first-passage times, beside FLINT, Storm and PyAMG."""

import random
import sys
import tempfile
from fractions import Fraction
from pathlib import Path

from .harness import Bench, Run, check, report, run

RANDOM_STATES = 1024


def peer(*arguments: str) -> Run:
    """Its answer has the mean, and the CPU seconds of the solve without imports or set-up."""
    return run([sys.executable, "-m", "benchmarks.chain_peers", *arguments])


def knight(bench: Bench, side: int, *flags: str) -> Run:
    command = ["walk", "knight", "--board", str(side), "--from", f"{side},{side}", "--to", "a1"]
    return bench.fastest(lambda: bench.foregone(*command, "--mean-only", *flags))


def compare(work: str, name: str, ours: Run, theirs: Run) -> None:
    seconds = theirs.answer["seconds"]
    report(work, f"{ours.cpu:.3g} s CPU")
    report(f"{work}, {name}", f"{seconds:.3g} s CPU")
    report("  foregone is faster by", f"{seconds / ours.cpu:,.1f} times")


def compare_exactly(work: str, name: str, ours: Run, theirs: Run) -> None:
    check(work, ours.answer["mean"]["exact"], theirs.answer["mean"])
    compare(work, name, ours, theirs)


def exact_chains(bench: Bench) -> None:
    """Exact means, against python-flint and stormpy."""
    compare_exactly(
        "knight 64x64", "python-flint", knight(bench, 64, "--exact"), peer("flint", "64")
    )
    compare_exactly("knight 24x24", "stormpy", knight(bench, 24, "--exact"), peer("storm", "24"))

    # A ring keeps every state in reach, and three more arcs from each leave no symmetry.
    rng = random.Random(1)
    lines = [
        f"{state} {to} {rng.randint(1, 9)}"
        for state in range(RANDOM_STATES)
        for to in sorted({(state + 1) % RANDOM_STATES, *rng.sample(range(RANDOM_STATES), 3)})
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "random.txt")
        path.write_text("\n".join(lines))
        command = ["chain", str(path), "--weights", "--from", str(RANDOM_STATES - 1), "--to", "0"]
        ours = bench.fastest(lambda: bench.foregone(*command, "--mean-only", "--exact"))
        compare_exactly("1,024 random states", "python-flint", ours, peer("flint", str(path)))


def large_board(bench: Bench) -> None:
    """A million squares with proved bounds, against PyAMG with none."""
    ours, theirs = knight(bench, 1000), peer("pyamg", "1000")
    low, high = (Fraction(ours.answer["mean"][end]) for end in ("low", "high"))
    check("ten digits", high - low < low / 10**10, True)
    check("PyAMG's mean", abs(Fraction(theirs.answer["mean"]) / low - 1) < 1e-7, True)
    compare("knight 1000x1000", "PyAMG", ours, theirs)
    report("  peak memory", f"{ours.peak_bytes >> 20} MiB against {theirs.peak_bytes >> 20} MiB")


SUITES = {"exact-chains": exact_chains, "large-board": large_board}
