"""Training on a real Dask cluster, which these tests start on the loopback interface."""

import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

import grammarlang
from grammarlang.api import cluster as transport

distributed = pytest.importorskip("distributed")

LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
GRAMMAR = """
    segments p t a i
    features
      vowel + a i - other
      high  + i t - other
    data words from "words.txt"
    train induced
      folds 3
    train bigram
      model ngram
    report scores
"""
# Too many to travel with each task.
WORDS = "".join(f"{c}{v}{d}a\n" for c in "pt" for v in "ai" for d in ("p", "t", "pt")) * 200


class Cluster:
    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        self.scheduler = self.start("scheduler", "--port=0", "--scheduler-file=address.json")
        file, deadline = folder / "address.json", time.monotonic() + 60
        while not (file.exists() and file.read_text().endswith("}")):
            assert self.scheduler.poll() is None and time.monotonic() < deadline, (folder / "log").read_text()
            time.sleep(0.05)
        self.address, self.workers = json.loads(file.read_text())["address"], []
        self.client = stack.enter_context(distributed.Client(self.address, set_as_default=False, timeout=10))

    def start(self, *arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        with (self.folder / "log").open("a") as log:
            process = self.stack.enter_context(subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log))
        self.stack.callback(process.kill)
        return process

    def staffed(self):
        """With two live workers. Without a nanny, one that is killed stays dead."""
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        while len(self.workers) < 2:
            self.workers.append(self.start("worker", self.address, "--nthreads=1", "--no-nanny", "--local-directory=."))
        self.client.wait_for_workers(2, timeout=60)
        return self.address


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("cluster"), stack)


@contextmanager
def no_scheduler(listening=False):
    """An address of our own, at which nothing answers."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        if listening:
            held.listen()
        yield f"tcp://127.0.0.1:{held.getsockname()[1]}"


def test_a_sweep_on_a_cluster_equals_one_process_and_needs_no_files(desk, cluster):
    files = [desk.write("grammar.phon", GRAMMAR), desk.write("words.txt", WORDS)]
    command = "run", "grammar.phon", "--set", "induce=2;4"
    alone = desk.json(*command, "--jobs", 1)
    assert desk.json(*command, "--scheduler", cluster.staffed()) == alone
    sweep = grammarlang.load("grammar.phon", {"induce": [2, 4]})
    for file in files:
        file.unlink()
    with distributed.get_task_stream(cluster.client) as stream:
        assert json.loads(sweep.run(scheduler=cluster.client).json()) == alone
    # Two sizes with their folds, and one bigram model for both.
    assert sum(task["key"].startswith("grammarlang") for task in stream.data) == 2 * 4 + 1


def test_a_worker_that_is_killed_midway_changes_no_result(cluster):
    sweep = grammarlang.load("vowels.phon", {"samples": 1_000_000, "learners": 6, "seed": [1, 2]})
    address, busy = cluster.staffed(), []

    def kill_one(model, share):
        if share and not busy:
            busy.extend(map(len, cluster.client.processing().values()))
            cluster.workers[0].kill()
            cluster.workers[0].wait()

    spread = sweep.train(progress=kill_one, scheduler=address)
    assert len(busy) == 2 and min(busy) > 0
    assert len(cluster.client.nthreads()) == 1
    assert spread == sweep.train(jobs=1)


def test_another_version_on_a_worker_is_refused(cluster, monkeypatch):
    remote = transport._remote
    monkeypatch.setattr(transport, "_remote", lambda version: remote("0.0"))
    with pytest.raises(grammarlang.GrammarError, match="install the same version on every worker"):
        grammarlang.load("vowels.phon").train(scheduler=cluster.staffed())


def test_a_workers_address_is_not_taken_for_the_schedulers(desk, cluster):
    cluster.staffed()
    assert "but of a Worker" in desk.refuses("run", "vowels", "--scheduler", next(iter(cluster.client.nthreads())))


def test_a_bad_address_is_refused(desk, monkeypatch):
    monkeypatch.setattr(transport, "PATIENCE", 0.3)
    with no_scheduler() as address:
        assert f"no Dask scheduler answers at `{address}`" in desk.refuses("run", "vowels", "--scheduler", address)
        assert "its own number" in desk.refuses("run", "vowels", "--scheduler", address, "--jobs", 2)
    with no_scheduler(listening=True) as address:
        assert "no Dask scheduler answers" in desk.refuses("run", "vowels", "--scheduler", address)
    assert "is empty" in desk.refuses("run", "vowels", "--scheduler", "")
    for address in ("127.0.0.1", "tcp://127.0.0.1:port", "pigeon://127.0.0.1:1"):
        assert "cannot be used as an address" in desk.refuses("run", "vowels", "--scheduler", address)


def test_a_missing_package_is_named(desk, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with no_scheduler() as address:
        assert "the extra `cluster`" in desk.refuses("run", "vowels", "--scheduler", address, "--out", "out")
    assert not Path("out").exists()
