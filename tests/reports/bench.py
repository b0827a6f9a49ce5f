"""Times `perfgate report`, which reads a result and writes every report, at several sizes."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import samples

REPEATS = 3


def measure(perfgate: str, title: str, result: samples.Json) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path, out = Path(folder, "in.json"), Path(folder, "out")
        path.write_text(json.dumps(result))
        seconds = []
        for _ in range(REPEATS):
            start = time.monotonic()
            finished = subprocess.run([perfgate, "report", path, "--quiet", "--out", out],
                                      stdout=subprocess.DEVNULL, check=False)
            seconds.append(time.monotonic() - start)
            if finished.returncode > 1:
                sys.exit(f"perfgate report exited {finished.returncode}")
        size = os.path.getsize(out / "index.html")
    print(f"{title:36} {statistics.median(seconds):6.3f} s   index.html {size / 1e6:5.2f} MB")


def main() -> None:
    for count, rounds in [(3, 20), (300, 20), (1000, 20), (10000, 1)]:
        title = f"check, {count} cases of {rounds} rounds"
        measure(sys.argv[1], title, samples.check(count, rounds))
    measure(sys.argv[1], "baseline, 1000 cases of 1000 runs", samples.baseline(1000, 1000))


if __name__ == "__main__":
    main()
