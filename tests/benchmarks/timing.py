"""Wall time and peak memory, printed as the rows of a Markdown table."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from statistics import median

# A process inherits its parent's peak memory, so a small one starts it.
STOPWATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:], stderr=subprocess.DEVNULL).returncode
print(status, time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
"""


class Bench:
    def __init__(self, folder, header="| Case | Median time | Largest process |\n|---|--:|--:|"):
        parser = argparse.ArgumentParser()
        parser.add_argument("--runs", type=int, default=3, help="timed runs of each case, after one to warm up")
        parser.add_argument("words", nargs="*", help="where cases stand alone, only those with one of these words")
        options = parser.parse_args()
        self.folder, self.runs, self.words = folder, options.runs, options.words
        print(header)

    def wanted(self, case):
        return not self.words or any(word in case for word in self.words)

    def command(self, case, *arguments, cold=False, status=0):
        """Gives the command's output. A cold run starts without compiled loops."""
        runs = [self.once(arguments, cold, status) for _ in range(self.runs + (not cold))]
        seconds, peaks, outputs = zip(*runs, strict=True)
        self.latest = median(seconds[-self.runs :])
        print(f"| {case} | {self.latest:.2f} s | {max(peaks[-self.runs :]):.0f} MB |", flush=True)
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

    def once(self, arguments, cold=False, status=0):
        with tempfile.TemporaryDirectory() as cache:
            environment = os.environ | ({"NUMBA_CACHE_DIR": cache} if cold else {})
            command = [sys.executable, "-c", STOPWATCH, sys.executable, "-m", "grammarlang", *map(str, arguments)]
            done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, check=True)
        ended, seconds, peak = map(float, done.stderr.split())
        assert ended == status, f"{arguments} ended with status {ended}"
        return seconds, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024), done.stdout
