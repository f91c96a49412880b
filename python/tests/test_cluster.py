"""Real schedulers and worker processes. Every part of Dask is given a loopback host."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path

import distributed
import psutil

import foregone
from foregone import cluster

HOST = "127.0.0.1"


def files(root):
    return {path.relative_to(root): path.read_bytes() for path in Path(root).rglob("*.fgt")}


def two_workers():
    return distributed.LocalCluster(
        host=HOST,
        dashboard_address=f"{HOST}:0",
        worker_dashboard_address=f"{HOST}:0",
        scheduler_kwargs={"dashboard": False},
        n_workers=2,
        threads_per_worker=1,
    )


def stop_in_a_job(workers):
    """Freezes a worker that holds the lock of a job. Dask may give a short build to just one."""
    for worker in islice(cycle(workers), 10_000):
        os.kill(worker, signal.SIGSTOP)
        time.sleep(0.01)
        if any(".locks" in it.path for it in psutil.Process(worker).open_files()):
            return worker
        os.kill(worker, signal.SIGCONT)
        time.sleep(0.01)
    raise AssertionError("no worker took a job")


def test_a_killed_worker_changes_no_byte():
    limits = {"memory": "56MiB", "threads": 1}
    jobs = foregone.Tables("checkers", tables="many", **limits).plan(5).jobs
    assert any(not job.tables for job in jobs), "some material is cut into parts"
    foregone.Tables("checkers", tables="one").build(5)
    local = two_workers()
    with local, ThreadPoolExecutor() as pool:
        workers, address = [it.pid for it in local.workers.values()], local.scheduler_address
        built = pool.submit(
            cluster.build, "checkers", 5, tables="many", scheduler=address, **limits
        )
        while not (Path("many/checkers-8x8/parts").exists() or built.done()):
            time.sleep(0.01)
        assert not built.done(), built.exception()
        os.kill(stop_in_a_job(workers), signal.SIGKILL)
        assert len(built.result().tables) == len(files("one"))
    assert files("many") == files("one")


def test_a_local_cluster_builds_what_is_missing():
    foregone.Tables("pool", tables="many").build(2)
    news = []
    cluster.build("pool", 3, tables="many", memory="1GiB", workers=1, progress=news.append)
    foregone.Tables("pool", tables="one").build(3)
    assert files("many") == files("one")
    assert news[-1].startswith("6 of 6 jobs")
    assert len(cluster.build("pool", 3, tables="many", memory="1GiB").tables) == 16


def test_workers_build_values_and_leave_no_scratch_files():
    tier = {"wdl": True, "per_side": 2}
    built = cluster.build("russian", 4, tables="many", memory="1GiB", workers=2, **tier)
    foregone.Tables("russian", tables="one", **tier).build(4)
    assert len(built.tables) == 25
    assert files("many") == files("one")


def test_a_job_waits_for_a_file_that_appears_late(monkeypatch):
    folder = foregone.Tables("checkers", tables="late").plan(2).folder
    pauses = []

    def pause(seconds):
        pauses.append(seconds)
        if len(pauses) == 3:
            os.makedirs(folder, exist_ok=True)
            open(os.path.join(folder, ".shared"), "w").close()

    monkeypatch.setattr(cluster.time, "sleep", pause)
    whole = cluster._Build("checkers", 2, False, None, "late", folder, 1)
    assert cluster._do(whole, ("KvK", 2**28), []) == "KvK"
    assert pauses == [0.5, 1, 2]


def test_a_campaign_survives_a_lost_worker():
    position = "B:W19,22,23,26,30,31:B1,6,10,12,14,16"
    foregone.Tables("checkers", wdl=True, tables="tables").build(4)
    limits = {"work": "work", "tables": "tables", "memory": "256MiB"}
    local = two_workers()
    with local, distributed.Client(local) as client, ThreadPoolExecutor() as pool:
        heard = []
        arguments = {"job_seconds": 0.5, "rounds": 2, "progress": heard.append, **limits}
        solved = pool.submit(cluster.solve, "checkers", position, scheduler=client, **arguments)
        while not (all(client.processing().values()) or solved.done()):
            time.sleep(0.01)
        assert not solved.done(), solved.exception()
        os.kill(local.workers[0].pid, signal.SIGKILL)
        campaign = solved.result().campaign
    assert len(heard) == 2 and campaign.jobs > 4 and campaign.lemmas > 0
    easy = cluster.solve("checkers", "W:W19,22,26,27,30:B5,9,14", workers=1, **limits)
    assert easy.value == "win" and easy.campaign.jobs > campaign.jobs
