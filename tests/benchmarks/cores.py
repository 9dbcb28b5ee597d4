"""Two cores against one, as whole processes. Run it on a quiet machine: `python -m tests.benchmarks.cores`."""

import tempfile
from pathlib import Path

from tests.benchmarks.timing import Bench

CASES = {
    "500 learners of 1,000,000 data": ["vowels.phon", "--set=samples=1000000", "--set=learners=500"],
    "200 learners of 1,000,000 data": ["vowels.phon", "--set=samples=1000000", "--set=learners=200"],
    "50 learners of 1,000,000 data": ["vowels.phon", "--set=samples=1000000", "--set=learners=50"],
    "a sweep of 6 points with 5 folds": ["amharic.phon", "--only=identity", "--set=induce=50;100", "--set=seed=1;2;3"],
}
NO_WORK = ["vowels.phon", "--set=samples=100000", "--set=learners=1", "--set=seed=1;2"]


def on_one_and_two(bench, case, arguments):
    seconds, outputs = [], []
    for jobs in (1, 2):
        outputs.append(bench.command(f"{case}, `--jobs {jobs}`", "run", *arguments, f"--jobs={jobs}", "--json"))
        seconds.append(bench.latest)
    assert outputs[0] == outputs[1], "the results differ"
    return seconds


def main():
    with tempfile.TemporaryDirectory() as name:
        bench = Bench(Path(name))
        for case in filter(bench.wanted, CASES):
            one, two = on_one_and_two(bench, case, CASES[case])
            bench.remark(f"two cores are {one / two:.2f} times as fast")
        one, two = on_one_and_two(bench, "next to no training", NO_WORK)
        bench.remark(f"starting and stopping the workers takes {two - one:.2f} s")


if __name__ == "__main__":
    main()
