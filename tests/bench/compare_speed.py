"""Time and peak memory of `perfgate compare` on two Google Benchmark files of 10,000 cases."""

import json
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

from support import PERFGATE

CASES = 10_000
TRIALS = 5


def write(path: Path, repetitions: int) -> None:
    rows = [{"name": f"BM_Parse<Document>/{case}", "family_index": 0,
             "per_family_instance_index": case, "run_name": f"BM_Parse<Document>/{case}",
             "run_type": "iteration", "repetitions": repetitions, "repetition_index": index,
             "threads": 1, "iterations": 100_000, "real_time": random.gauss(100, 1),
             "cpu_time": random.gauss(100, 1), "time_unit": "ns"}
            for case in range(CASES) for index in range(repetitions)]
    path.write_text(json.dumps({"context": {"num_cpus": 2}, "benchmarks": rows}, indent=2))


def measure(folder: Path) -> tuple[float, float]:
    """GNU time is small, so the peak is not that of this script."""
    finished = subprocess.run(["time", "-f", "%e %M", PERFGATE, "compare", "old", "new"],
                              cwd=folder, check=True, capture_output=True, text=True)
    seconds, kibibytes = finished.stderr.split()[-2:]
    return float(seconds), int(kibibytes) * 1024 / 1e6


def main() -> None:
    print("Target: under 1 s and 200 MB.")
    for repetitions in (1, 3, 10):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            for side in ("old", "new"):
                write(folder / side, repetitions)
            seconds, megabytes = zip(*(measure(folder) for _ in range(TRIALS)))
            print(f"{repetitions:2} repetitions, {(folder / 'old').stat().st_size / 1e6:.0f} MB a "
                  f"file: median {statistics.median(seconds):.2f} s, "
                  f"at most {max(megabytes):.0f} MB")


if __name__ == "__main__":
    main()
