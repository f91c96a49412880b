"""Builds tables and proves positions on a Dask cluster.

It needs `pip install "foregone[cluster]"`.

Dask does all the scheduling. Finished files in the shared folder are the only state, so work
that was stopped goes on when it is run again.
"""

import itertools
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ._errors import BudgetError, FileError, TableError, refusal
from ._files import Tables
from ._game import Game, Subject, as_game, as_position
from ._limits import Path, expanded
from ._solving import Solver
from .reports import OpenJob, PlannedJob, Solution, TableList

try:
    import distributed
    from dask.utils import parse_bytes
except ImportError as missing:
    raise ImportError('this needs Dask: pip install "foregone[cluster]"') from missing

__all__ = ["build", "solve"]

_LOOPBACK = "127.0.0.1"
# Seconds between tries. NFS may hide a new file from other machines for a minute.
_PAUSES = (0.5, 1, 2, 4, 8, 16, 32)
_MARK = ".shared"
"""A file in the folder, by which a worker knows that it sees the client's."""


@dataclass(frozen=True)
class _Build:
    """What every job of a build is told."""

    game: str
    pieces: int | None
    wdl: bool
    per_side: int | None
    root: str
    folder: str
    threads: int


def build(
    game: Game | str,
    pieces: int | None = None,
    *,
    tables: Path,
    memory: int | str,
    wdl: bool = False,
    per_side: int | None = None,
    threads: int = 1,
    scheduler: Any = None,
    workers: int | None = None,
    progress: Callable[[str], object] | None = None,
) -> TableList:
    """Builds the missing tables of 2 to `pieces` pieces, and lists all of them.

    Every worker must see the folder `tables` at the same path. `memory` and `threads` are for one
    job, and a worker runs one job on each of its own threads. A job that cannot be cut to fit
    `memory` goes to a worker whose Dask resource `MEMORY` has enough bytes.

    `wdl` and `per_side` are as for `Tables`.

    `scheduler` is an address, a Dask cluster or a `Client`. With none, `workers` processes start
    on 127.0.0.1: by default as many as the processors and the memory allow.
    """
    name, folder = str(as_game(game)), os.path.abspath(expanded(tables))
    own = Tables(name, wdl=wdl, per_side=per_side, tables=folder, memory=memory, threads=threads)
    # This refuses a file that cannot be used, which would pass for a finished table.
    own.list(pieces)
    plan, limit = own.plan(pieces), parse_bytes(memory)
    if plan.estimate.command is None:
        raise refusal(
            "a table cannot be that large", "use fewer pieces or a smaller board", BudgetError
        )
    if scheduler is not None and workers is not None:
        raise refusal("a scheduler has its own workers", "leave `workers` out")
    if plan.jobs:
        with _client(scheduler, workers or _local_workers(limit, threads)) as client:
            _check_room(client, plan.jobs, limit)
            os.makedirs(plan.folder, exist_ok=True)
            with open(os.path.join(plan.folder, _MARK), "a"):
                pass
            whole = _Build(name, pieces, wdl, per_side, folder, plan.folder, threads)
            _run(client, plan.jobs, whole, limit, progress)
    return own.list(pieces)


@dataclass(frozen=True)
class _Proof:
    """What every job of a campaign is told."""

    game: str
    work: str
    tables: str
    memory: int | str
    threads: int
    seconds: float

    def solver(self, seconds: float) -> Solver:
        return Solver(
            work=self.work,
            tables=self.tables,
            memory=self.memory,
            threads=self.threads,
            time=seconds,
        )


def solve(
    game: Subject,
    position: Any = None,
    *,
    work: Path,
    tables: Path,
    memory: int | str,
    threads: int = 1,
    job_seconds: float = 30,
    rounds: int | None = None,
    scheduler: Any = None,
    workers: int | None = None,
    progress: Callable[[str], object] | None = None,
) -> Solution:
    """Works on the campaign in the folder `work` until the value of a draughts position is proved.

    Each round gives every worker an open job of up to `job_seconds`, and then joins what they have
    found. After `rounds` of them it stops, and the value may be unknown. Every worker must see
    `work` and `tables` at the same paths. The other arguments are as for `build`.
    """
    root = as_position(game, position)
    work, tables = (os.path.abspath(expanded(it)) for it in (work, tables))
    whole = _Proof(str(root.game), work, tables, memory, threads, job_seconds)
    if scheduler is not None and workers is not None:
        raise refusal("a scheduler has its own workers", "leave `workers` out")
    own = whole.solver(job_seconds / 10)
    if not own.campaign(root).is_decided:
        with _client(scheduler, workers or _local_workers(parse_bytes(memory), threads)) as client:
            for done in itertools.islice(itertools.count(1), rounds):
                campaign = own.campaign(root, jobs=max(2, 2 * sum(client.nthreads().values())))
                if campaign.is_decided:
                    break
                futures = client.map(_search, campaign.open, whole=whole, pure=False)
                try:
                    client.gather(futures)
                finally:
                    client.cancel(futures)
                for attacker in {job.attacker for job in campaign.open}:
                    own.run_job(root, attacker=attacker)
                if progress is not None:
                    proved = own.campaign(root, jobs=0).positions
                    progress(f"round {done:,} is done: {proved:,} positions are proved")
    return own.solve(root, no_moves=True)


def _search(job: OpenJob, whole: _Proof) -> None:
    if not os.path.isdir(whole.work):
        raise refusal(
            f"a worker cannot see {whole.work}", "use a folder that all machines share", FileError
        )
    whole.solver(whole.seconds).run_job(whole.game, job.position, attacker=job.attacker)


def _local_workers(memory: int, threads: int) -> int:
    by_memory: int = distributed.system.MEMORY_LIMIT // memory
    return max(1, min((os.cpu_count() or 1) // threads, by_memory))


@contextmanager
def _client(scheduler: Any, workers: int) -> Iterator[Any]:
    if isinstance(scheduler, distributed.Client):
        yield scheduler
    elif scheduler is not None:
        with distributed.Client(scheduler, set_as_default=False) as client:
            yield client
    else:
        # Without a host, each part of Dask would look for this machine's public address.
        cluster = distributed.LocalCluster(
            host=_LOOPBACK,
            dashboard_address=f"{_LOOPBACK}:0",
            worker_dashboard_address=f"{_LOOPBACK}:0",
            scheduler_kwargs={"dashboard": False},
            n_workers=workers,
            threads_per_worker=1,
            memory_limit=0,
        )
        with cluster, distributed.Client(cluster, set_as_default=False) as client:
            yield client


def _check_room(client: Any, jobs: list[PlannedJob], limit: int) -> None:
    largest = max(jobs, key=lambda job: job.memory_bytes)
    workers = client.scheduler_info(n_workers=-1)["workers"].values()
    if largest.memory_bytes > max([limit, *(it["resources"].get("MEMORY", 0) for it in workers)]):
        needed = int(largest.memory_bytes)
        raise refusal(
            f"{largest.slice} needs {needed / 2**30:.3g} GiB of memory, "
            f"and cannot be cut to fit {limit / 2**30:.3g} GiB",
            f"allow more, or first start a worker with --resources MEMORY={needed}",
            BudgetError,
        )


def _run(
    client: Any,
    jobs: list[PlannedJob],
    whole: _Build,
    limit: int,
    progress: Callable[[str], object] | None,
) -> None:
    futures: dict[str, Any] = {}
    # Dask must not answer with what it remembers of an earlier build.
    run = os.urandom(16).hex()
    try:
        for job in jobs:
            needed = int(job.memory_bytes)
            futures[job.slice] = client.submit(
                _do,
                whole,
                (job.slice, max(limit, needed)),
                [futures[name] for name in job.after],
                key=(f"build-{run}", job.slice),
                resources={"MEMORY": needed} if needed > limit else None,
            )
        for done, future in enumerate(
            distributed.as_completed(futures.values(), loop=client.loop), 1
        ):
            finished = future.result()
            if progress is not None:
                progress(f"{done:,} of {len(jobs):,} jobs are done: {finished}")
    finally:
        client.cancel(list(futures.values()))


def _do(whole: _Build, job: tuple[str, int], _after: list[str]) -> str:
    def attempt() -> str:
        if not os.path.exists(os.path.join(folder := whole.folder, _MARK)):
            raise refusal(
                f"a worker cannot see {folder}", "use a folder that all machines share", TableError
            )
        Tables(
            whole.game,
            wdl=whole.wdl,
            per_side=whole.per_side,
            tables=whole.root,
            memory=job[1],
            threads=whole.threads,
        ).build_slice(job[0], whole.pieces)
        return job[0]

    for pause in _PAUSES:
        try:
            return attempt()
        except TableError:
            time.sleep(pause)
    return attempt()
