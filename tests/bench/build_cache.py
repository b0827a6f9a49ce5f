"""Times private copies and the build cache, on a small tree and on one of 50,000 files."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from support import PERFGATE, Scratch

REPEATS = 9
CONFIG = "build: cc -O2 -g -c main.c\nsuites:\n  s:\n    time: 'true'\n"


def list_ms(scratch: Scratch, *arguments: str) -> float:
    command = ["env", f"PERFGATE_CACHE={scratch.folder}/cache", str(PERFGATE), "list", "--quiet"]
    start = time.monotonic()
    subprocess.run([*command, *arguments], cwd=scratch.path, check=True, stdout=subprocess.DEVNULL)
    return 1000 * (time.monotonic() - start)


def measure(files: int, folder: Path) -> None:
    scratch = Scratch(folder)
    scratch.git("config", "gc.auto", "0")
    sources = {f"src/{i // 50}/{i}.c": f"int f{i % 100};\n" for i in range(files)}
    scratch.commit({**sources, "main.c": "int main(void) {}\n", "perfgate.yml": CONFIG})
    # Until its index is a second newer than the files, git reads them all.
    time.sleep(1)
    scratch.git("status")
    first = list_ms(scratch, "HEAD")
    revisions: list[list[str]] = [["HEAD"], []]
    commit, tree = (statistics.median(list_ms(scratch, *revision) for _ in range(REPEATS))
                    for revision in revisions)
    print(f"{files:>8} {first:>12.0f} {commit:>14.1f} {tree:>20.1f}", flush=True)


def main() -> None:
    print("Milliseconds of a whole `perfgate list`")
    print("   files  first build  cached commit  cached working tree")
    for files in map(int, sys.argv[1:] or ["100", "5000", "50000"]):
        with tempfile.TemporaryDirectory() as folder:
            measure(files, Path(folder))


if __name__ == "__main__":
    main()
