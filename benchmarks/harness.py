"""Runs and times the product and its peers."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Run:
    """One finished process."""

    answer: Any
    user: float
    system: float
    wall: float
    peak_bytes: int

    @property
    def cpu(self) -> float:
        return self.user + self.system

    def __str__(self) -> str:
        return (
            f"{self.cpu:.4g} s CPU ({self.user:.4g} user, {self.system:.2g} system), "
            f"{self.wall:.4g} s wall, {self.peak_bytes / 2**20:.0f} MiB"
        )


def run(command: Sequence[str]) -> Run:
    """Times a command that prints JSON. Several lines of it become a list."""
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            raise SystemExit(f"{' '.join(command)} exited with {process.returncode}")
        output.seek(0)
        peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        lines = [json.loads(line) for line in output]
        answer = lines[0] if len(lines) == 1 else lines
        return Run(answer, usage.ru_utime, usage.ru_stime, wall, peak_bytes)


@dataclass(frozen=True)
class Bench:
    """The binary under test, and how often to repeat a short run."""

    binary: str
    repeats: int

    def foregone(self, *arguments: str, threads: int = 1) -> Run:
        return run([self.binary, *arguments, "--json", "--quiet", "--threads", str(threads)])

    def fastest(self, attempt: Callable[[], Run]) -> Run:
        """Noise only ever adds time, so the fastest run is the truest."""
        return min((attempt() for _ in range(self.repeats)), key=lambda found: found.cpu)


def check(what: str, found: object, expected: object) -> None:
    if found != expected:
        raise SystemExit(f"wrong answer for {what}: {found}, where {expected} is right")


def report(work: str, result: object) -> None:
    print(f"{work:<44} {result}", flush=True)
