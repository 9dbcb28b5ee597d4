"""How soon oversized input is refused, in 2 GB of address space: python -m tests.benchmarks.limits. Needs Linux."""

import resource
import tempfile
from pathlib import Path

from tests import oversized
from tests.benchmarks.timing import Bench


def main():
    bench = Bench(None)
    resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9,) * 2)
    for case in filter(bench.wanted, oversized.CASES):
        with tempfile.TemporaryDirectory() as bench.folder:
            bench.command(case, "run", oversized.write(case, Path(bench.folder))[0], status=2)


if __name__ == "__main__":
    main()
