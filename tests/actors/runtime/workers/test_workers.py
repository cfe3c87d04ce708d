import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from actors.runtime.workers import TakingTurns, Workers
from tests.lab import is_gone, wait_until

CALLS = "tests.actors.runtime.workers.calls"


@pytest.fixture(scope="module")
def workers():
    with Workers(1) as workers:
        yield workers


def hanging(path):
    wait_until(path.exists)
    return [psutil.Process(int(pid)) for pid in path.read_text().split()]


def test_a_pool_that_takes_turns_runs_what_is_left_once_one_call_is_hurried(tmp_path):
    with TakingTurns(guard_seconds=60) as workers:
        cancelled = workers.submit(f"{CALLS}:hang", bytes(tmp_path / "pids"))
        first, second = (workers.submit(f"{CALLS}:now", b"") for _ in range(2))
        cancelled.cancel()
        hurried_at = time.monotonic_ns()
        first.hurry()
        assert second.future.done()
        assert int(first.future.result().result) > hurried_at
    assert not (tmp_path / "pids").exists()


def test_a_process_serves_until_a_last_call(workers):
    calls = [workers.submit(f"{CALLS}:pid", b"", last=last) for last in (False, True, False)]
    first, second, third = (call.future.result().result for call in calls)
    assert first == second != third


def test_errors_come_back(workers, tmp_path):
    missing = workers.submit(f"{CALLS}:read", bytes(tmp_path / "missing")).future.result()
    assert isinstance(missing.error, FileNotFoundError)
    bug = workers.submit(f"{CALLS}:read", b"\xff").future.result()
    assert isinstance(bug.error, RuntimeError)
    assert "UnicodeDecodeError" in str(bug.error)


def test_cancelling_and_hurrying(workers, tmp_path):
    running = workers.submit(f"{CALLS}:hang", bytes(tmp_path / "pids"))
    queued = workers.submit(f"{CALLS}:hang", bytes(tmp_path / "never"))
    early, late = (workers.submit(f"{CALLS}:now", b"") for _ in range(2))
    _, *processes = hanging(tmp_path / "pids")
    late.hurry()
    queued.cancel()
    running.cancel()
    assert int(late.future.result().result) < int(early.future.result().result)
    wait_until(lambda: all(map(is_gone, processes)))
    assert not (tmp_path / "never").exists()


def test_a_killed_worker_takes_its_children_along(workers, tmp_path):
    call = workers.submit(f"{CALLS}:hang", bytes(tmp_path / "pids"))
    _, worker, child = hanging(tmp_path / "pids")
    worker.kill()
    assert call.future.result().exit_code == 137
    wait_until(lambda: is_gone(child))


def test_a_killed_supervisor_is_a_host_error(tmp_path):
    with Workers(1) as workers:
        call = workers.submit(f"{CALLS}:hang", bytes(tmp_path / "pids"))
        processes = hanging(tmp_path / "pids")
        processes[0].kill()
        assert isinstance(call.future.result().error, OSError)
        assert isinstance(workers.submit(f"{CALLS}:pid", b"").future.result().error, OSError)
        wait_until(lambda: all(map(is_gone, processes)))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_nothing_outlives_the_caller(tmp_path, number):
    """From a script with no main guard, beside a file that would shadow a library."""
    (tmp_path / "numpy.py").write_text("raise SystemExit('shadowed')")
    (tmp_path / "script.py").write_text(f"""
import contextlib, signal
from actors.runtime.workers import Workers
signal.signal(signal.SIGINT, signal.default_int_handler)
with contextlib.suppress(KeyboardInterrupt), Workers() as workers:
    print(workers.scratch)
    workers.submit("{CALLS}:hang", {bytes(tmp_path / "pids")!r}).future.result()
""")
    command = [sys.executable, "-u", "script.py"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=-1, stderr=-1, text=True) as caller:
        processes = hanging(tmp_path / "pids")
        caller.send_signal(number)
        scratch, errors = caller.communicate()
    wait_until(lambda: all(map(is_gone, processes)))
    assert errors == ""
    assert not Path(scratch.strip()).exists()
