"""The bundled rules files: beside the same games in Rust, and on the famous results."""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

from .harness import Bench, Run, check, report, run

FAMOUS = {
    "morris,men=6": ("draw", None, None),
    "teeko": ("draw", None, None),
    "gobblers": ("win", 13, None),
    "dobutsu": ("loss", 78, None),
    "breakthrough:5x5": ("loss", 26, None),
}


def solve(bench: Bench, game: str, threads: int = 1) -> Run:
    with tempfile.TemporaryDirectory() as no_tables:
        flags = ["--no-moves", "--time", "1h", "--memory", "8GiB", "--tables", no_tables]
        return bench.foregone("solve", game, *flags, threads=threads)


def rules_files(bench: Bench) -> None:
    """Two games from their files, and written in Rust through the trait `Rules`."""
    build = "cargo rustc --release --locked -p foregone --example native_games -- -C opt-level=3"
    subprocess.run(build.split(), check=True)
    example = str(Path(bench.binary).parent / "examples" / "native_games")
    for name, width, height in (("breakthrough", "3", "5"), ("othello", "4", "4")):
        game = f"{name}:{width}x{height}"
        native = bench.fastest(partial(run, [example, name, width, height]))
        from_file = bench.fastest(partial(solve, bench, game))
        for field in ("value", "plies"):
            check(f"the {field} of {game}", from_file.answer[field], native.answer[field])
        report(f"{game}, in Rust", native)
        report(f"{game}, from its file", from_file)
        report("  the file takes", f"{from_file.cpu / native.cpu:.2f} times as long")


def famous(bench: Bench) -> None:
    """Published results, on two threads and in 8 GiB."""
    for game, expected in FAMOUS.items():
        found = solve(bench, game, threads=2)
        check(game, tuple(map(found.answer.get, ("value", "plies", "margin"))), expected)
        report(game, found)


def othello(bench: Bench) -> None:
    """Othello on 6x6, likewise."""
    found = solve(bench, "othello:6x6", threads=2)
    check("6x6 Othello", (found.answer["value"], found.answer["margin"]), ("loss", -4))
    report("othello:6x6", found)


SUITES = {"rules-files": rules_files, "famous": famous, "othello": othello}
