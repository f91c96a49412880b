"""Drawing rules, the mining of tables, and mates."""

import json
import os
import random
import re
import shutil
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from .harness import Bench, Run, check, report

# From the statistics of the Syzygy tables, which count each placement once for four of ours.
BISHOPS = {"KBBvKN": (29_293_840, 88), "KNvKBB": (444, 16_525_480)}
SPOILED = (7_750_066, 15_330_676)
MATE_SECONDS = 1
MATES_OF_EACH_LENGTH = 40


def build(bench: Bench, game: str, *scope: str) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        built = bench.foregone("tables", "build", game, *scope, "--tables", folder)
        stats = (
            bench.foregone("tables", "stats", game, "--tables", folder)
            if "chess" in game
            else built
        )
        return Run(stats.answer, built.user, built.system, built.wall, built.peak_bytes)


def drawing_rules(bench: Bench) -> None:
    """Tables of resets beside tables of distances, and Syzygy's counts."""
    bishops = ("--for", "8/8/8/8/8/2n5/BB6/K3k3 w - -")
    for game, scope in (
        ("checkers", ("--pieces", "5")),
        ("russian", ("--pieces", "5")),
        ("international", ("--pieces", "4")),
        ("chess", ("--pieces", "4")),
        ("chess", bishops),
    ):
        plain, ruled = (
            bench.fastest(partial(build, bench, name, *scope))
            for name in (game, f"{game},draws=official")
        )
        report(
            f"{game} {' '.join(scope)}"[:44], f"{ruled.cpu / plain.cpu:.2f} of {plain.cpu:.3g} s"
        )
    for (name, counts), field, spoiled in zip(
        BISHOPS.items(), ("wins", "losses"), SPOILED, strict=True
    ):
        before, after = (it.answer["slices"][name] for it in (plain, ruled))
        check(name, (int(after["wins"]) / 4, int(after["losses"]) / 4), counts)
        check(
            f"the spoiled {field} of {name}", (int(before[field]) - int(after[field])) / 4, spoiled
        )


def mining(bench: Bench) -> None:
    """Scans of one table, which is on disk."""
    with tempfile.TemporaryDirectory() as folder:
        for game, material, flag, count in (
            ("chess", "KRBvKR", "--longest", None),
            ("chess", "KRBvKR", "--zugzwang", 17),
            ("checkers", "KKMvKM", "--longest", None),
            ("checkers", "KKMvKM", "--zugzwang", None),
        ):
            words = ("find", game, material, flag, "--tables", folder)
            bench.foregone(*words)
            found = bench.fastest(partial(bench.foregone, *words))
            stats = bench.foregone("tables", "stats", game, "--tables", folder).answer["slices"][
                material
            ]
            positions = found.answer["positions"]
            if flag == "--longest":
                check(material, {it["plies"] for it in positions}, {stats["longest_win"]})
            elif count:
                check(f"the zugzwangs of {material}", len(positions), count)
            report(f"{game} {material} {flag}", found)


def stockfish_mates(engine: str, fen: str, moves: int) -> bool:
    with subprocess.Popen(
        [engine], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        assert process.stdin and process.stdout
        process.stdin.write(f"setoption name Hash value 256\nposition fen {fen}\n")
        process.stdin.write(f"go mate {moves} movetime {1000 * MATE_SECONDS}\n")
        process.stdin.flush()
        is_found = False
        while (line := process.stdout.readline()) and not line.startswith("bestmove"):
            score = re.search(r"score mate (\d+)", line)
            is_found |= bool(score and int(score[1]) <= moves)
        process.stdin.write("quit\n")
    return is_found


def mates(bench: Bench) -> None:
    """Mates from the EPD file that $MATES names, beside Stockfish, on one thread each."""
    engine = shutil.which("stockfish", path=f"{os.environ['PATH']}{os.pathsep}/usr/games")
    if "MATES" not in os.environ or not engine:
        report("skipped", "it needs $MATES and stockfish")
        return
    lines = Path(os.environ["MATES"]).read_text().splitlines()
    for moves in range(2, 9):
        fens = [" ".join(it.split()[:4]) for it in lines if re.search(f"(bm #|dm ){moves};", it)]
        fens = random.Random(2).sample(fens, min(len(fens), MATES_OF_EACH_LENGTH))
        proved, seconds = 0, []
        with tempfile.TemporaryDirectory() as no_tables:
            for fen in fens:
                command = [
                    bench.binary,
                    "check",
                    "chess",
                    fen,
                    "--mate",
                    str(moves),
                    "--json",
                    "-q",
                ]
                command += ["--threads", "1", "--time", f"{MATE_SECONDS}s", "--tables", no_tables]
                started = time.perf_counter()
                found = json.loads(subprocess.run(command, capture_output=True).stdout)
                seconds.append(time.perf_counter() - started)
                check(f"a mate in {fen}", found["sound"] is False and not found["keys"], False)
                proved += found["value"] == "win"
        rival = sum(stockfish_mates(engine, fen, moves) for fen in fens)
        checks = (
            f"whole check {sorted(seconds)[len(fens) // 2]:.3f} s, at most {max(seconds):.2f} s"
        )
        report(f"mate in {moves}, of {len(fens)}", f"{proved} proved, Stockfish {rival}; {checks}")


SUITES = {"drawing-rules": drawing_rules, "mining": mining, "mates": mates}
