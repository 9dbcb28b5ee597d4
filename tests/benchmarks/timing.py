"""Wall time and peak memory, printed as the rows of a Markdown table."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from statistics import median


class Bench:
    def __init__(self, folder):
        parser = argparse.ArgumentParser()
        parser.add_argument("--runs", type=int, default=3, help="timed runs of each case, after one to warm up")
        self.folder, self.runs = folder, parser.parse_args().runs
        print("| Case | Median time | Largest process |\n|---|--:|--:|")

    def command(self, case, *arguments, cold=False):
        """Gives the command's output. A cold run starts without compiled loops."""
        seconds, peaks, outputs = zip(*(self._run(arguments, cold) for _ in range(self.runs + (not cold))), strict=True)
        print(f"| {case} | {median(seconds[-self.runs :]):.2f} s | {max(peaks[-self.runs :]):.0f} MB |", flush=True)
        return outputs[-1]

    def call(self, case, function):
        print(f"| {case} | {self.seconds(function):.2f} s | |", flush=True)

    def seconds(self, function):
        times = []
        for _ in range(self.runs + 1):
            start = time.perf_counter()
            function()
            times.append(time.perf_counter() - start)
        return median(times[1:])

    def remark(self, text):
        print(f"| {text} | | |", flush=True)

    def _run(self, arguments, cold):
        with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryFile() as output:
            environment = os.environ | ({"NUMBA_CACHE_DIR": cache} if cold else {})
            command = [sys.executable, "-m", "grammarlang", *map(str, arguments)]
            start = time.perf_counter()
            process = subprocess.Popen(
                command, cwd=self.folder, env=environment, stdout=output, stderr=subprocess.DEVNULL
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode:
                raise subprocess.CalledProcessError(process.returncode, command)
            output.seek(0)
            return seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024), output.read()
