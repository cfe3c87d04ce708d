"""Runs one case once on real Hadoop, provokes its faults, and keeps the evidence in a folder."""

import json
import shutil
import time
from signal import Signals
from threading import Timer

import psutil

from tests.conformance.hadoop import daemons, logs
from tests.conformance.hadoop.translate import listed, seconds

LIMIT = 600
SIGNALLED = ("crash", "kill", "lose_output", "pause")  # pace.sh does `slow` and `hang`


class Job:
    """A job's client, and the events of the job so far."""

    def __init__(self, yarn, case, spec, root):
        self.yarn, self.spec, self.root = yarn, spec, root
        self.client = None
        self.log = yarn.folder / root.lstrip("/") / "log"
        self.application = None
        self.events = []
        self.tail = logs.Tail()
        self.command = case.command(spec, root, f"http://{yarn.hdfs.web}/webhdfs/v1")
        self.cwd = case.folder
        blocksize = case.properties(spec).get("dfs.blocksize", 128 << 20)
        for name, file in case.uploads(spec).items():
            yarn.hdfs.write(f"{root}/input/{name}", file.read_bytes(), blocksize)

    def advance(self, elapsed):
        """Submits the job once it is due, and reads its logs; returns whether it is over."""
        if self.client is None:
            if elapsed >= seconds(self.spec.get("submit_at", 0)):
                self.client = self.yarn.java(self.root.lstrip("/"), *self.command, cwd=self.cwd)
            return False
        over = self.client.poll() is not None
        for path in [self.log, *self.am_logs()]:
            self.events += self.tail.read(path)
        self.application = self.application or self.field("application", event="job.submitted")
        return over and (not self.application or self.report()["finishedTime"] > 0)

    def field(self, name, **pattern):
        return next((each[name] for each in self.events if matches(each, pattern)), None)

    def full_id(self, kind):
        return self.application.replace("application", kind)

    def am_logs(self):
        pattern = f"node*/logs/{self.application}/container_*_000001/syslog"
        return sorted(self.yarn.folder.glob(pattern), key=lambda path: path.parent.name)

    def report(self):
        return self.yarn.rest(f"apps/{self.application}")["app"]

    def jvms(self, word):
        """The job's containers whose command has `word`, without the shells that started them."""
        return [
            process
            for process in daemons.processes_in(self.yarn.folder)
            if self.application in process.info["cwd"]
            and any(word in argument for argument in process.info["cmdline"])
            and process.info["name"] == "java"
        ]

    def keep(self, folder, audit):
        hdfs = self.yarn.hdfs
        (folder / "output").mkdir(parents=True)
        shutil.copy(self.log, folder / "client.log")
        for number, path in enumerate(self.am_logs(), start=1):
            shutil.copy(path, folder / f"am{number}.log")
        for path in hdfs.files(f"{self.root}/output"):
            if "/_temporary/" not in path:
                (folder / "output" / path.rpartition("/")[2]).write_bytes(hdfs.read(path))
        if self.application:
            lines = audit.read_text(errors="replace").splitlines(keepends=True)
            (folder / "hdfs.log").write_text("".join(x for x in lines if self.full_id("") in x))
            (folder / "report.json").write_text(json.dumps(self.report()))
            for path in hdfs.files("/history"):
                if self.full_id("job") in path and path.endswith(".jhist"):
                    (folder / "history.jhist").write_bytes(hdfs.read(path))


def matches(event, pattern):
    return all(event.get(name) in map(str, listed(value)) for name, value in pattern.items())


def provoke(job, fault, event):
    """Does to real processes and files what the fault does in yarnlab."""
    verb = next(verb for verb in SIGNALLED if verb in fault)
    attempt = f"{job.full_id('attempt')}_{event.get('attempt')}"
    node = job.field("node", event="attempt.assigned", attempt=event.get("attempt"))
    if "am" in event:
        node = job.am_logs()[-1].relative_to(job.yarn.folder).parts[0]
    match verb, fault[verb]:
        case "crash", "$node":
            daemons.kill(daemons.processes_in(job.yarn.folder / node))
        case "crash", "$node/nm":
            job.yarn.daemons[node].kill()
        case "crash", "$attempt":
            job.jvms(attempt)[0].kill()
        case "crash", "am":
            job.jvms("MRAppMaster")[0].send_signal(Signals[f"SIG{fault.get('signal', 'KILL')}"])
        case "pause", "$node/nm":
            pause(job.yarn.daemons[node], fault)
        case "pause", "am":
            pause(job.jvms("MRAppMaster")[0], fault)
        case "kill", "$attempt":
            job.yarn.java("operator", "org.apache.hadoop.mapred.JobClient", "-kill-task", attempt)
        case "kill", "$job":
            job_id = job.full_id("job")
            job.yarn.java("operator", "org.apache.hadoop.mapred.JobClient", "-kill", job_id)
        case "lose_output", "$attempt":
            shutil.rmtree(next((job.yarn.folder / node).glob(f"tmp/**/output/{attempt}")))
        case unknown:
            raise ValueError(f"no way to provoke {unknown} on real Hadoop")


def pause(process, fault):
    process.send_signal(Signals.SIGSTOP)
    Timer(seconds(fault["for"]), process.send_signal, [Signals.SIGCONT]).start()


def foreign_cpu_seconds():
    """CPU time used so far outside the sandbox. A busy machine makes Hadoop look slow."""
    machine = psutil.cpu_times()
    inside = (each.info["cpu_times"] for each in psutil.process_iter(["cpu_times"]))
    return machine.user + machine.nice + machine.system - sum(sum(own[:4]) for own in inside)


def run(yarn, case, root, folder):
    """`root` is an unused folder of HDFS. Faults apply to the case's first job."""
    jobs = [Job(yarn, case, spec, f"{root}/{spec['name']}") for spec in case.jobs]
    first = jobs[0]
    faults = [fault for fault in case.faults if any(verb in fault for verb in SIGNALLED)]
    # Strike in the middle of SlowCommit's pause, once the AM's history has been flushed.
    settle = seconds(case.cluster.get("rename_time", 0)) / 2
    audit = yarn.hdfs.folder / "namenode" / "log"
    first.tail.offsets[audit] = audit.stat().st_size
    start, foreign = time.time(), foreign_cpu_seconds()
    while not all([job.advance(time.time() - start) for job in jobs]):  # noqa: C419 (all advance)
        if time.time() > start + LIMIT:
            raise TimeoutError(f"still running after {LIMIT} s: see {yarn.folder}")
        if faults and first.application:
            first.events += first.tail.read(audit, only=first.full_id(""))
        for fault in list(faults):
            event = next((each for each in first.events if matches(each, fault["when"])), None)
            if event and time.time() >= event["t"] + seconds(fault.get("delay", 0)) + settle:
                provoke(first, fault, event)
                faults.remove(fault)
        time.sleep(0.1 if faults else 0.5)
    if faults:
        raise RuntimeError(f"never provoked: {faults}")
    load = (foreign_cpu_seconds() - foreign) / (time.time() - start)
    for job in jobs:
        job.keep(folder / job.spec["name"], audit)
    (folder / "load").write_text(f"{load:.2f}")
