"""Runs rngscope as a user would, and times it."""

import json
import os
import statistics
import subprocess
import time
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Rngscope:
    program: str
    backend: str
    cores: int | None = None

    def on_cores(self, cores: int) -> "Rngscope":
        return replace(self, cores=cores)

    def command(self, *arguments: object) -> list[str]:
        allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[: self.cores]))
        return ["taskset", "-c", allowed, self.program, *map(str, arguments), "--backend", self.backend]

    def run(self, *arguments: object, stdout: int = subprocess.PIPE) -> str:
        command = self.command(*arguments)
        finished = subprocess.run(command, stdout=stdout, text=True, check=False)
        if finished.returncode not in (0, 1):  # 1 is a verdict.
            raise RuntimeError(f"{command} failed")
        return finished.stdout

    def seconds(self, *arguments: object, runs: int = 1) -> float:
        taken = []
        for _ in range(runs):
            start = time.perf_counter()
            self.run(*arguments, stdout=subprocess.DEVNULL)
            taken.append(time.perf_counter() - start)
        return statistics.median(taken)

    def start_seconds(self) -> float:
        return self.seconds("dump", "correct", "--threads", 1, "--draws", 1, runs=5)

    def live_rate(self, kernel: str, threads: int, draws: int, *flags: object) -> float:
        report = self.run("bench", kernel, "--json", "--live", "--threads", threads, "--draws", draws, *flags)
        return json.loads(report)["live_samples_per_second"]

    def kernels(self) -> list[str]:
        listed = json.loads(subprocess.check_output([self.program, "list", "--json"]))
        return [kernel["name"] for kernel in listed["kernels"]]
