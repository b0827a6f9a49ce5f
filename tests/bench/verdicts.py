"""Plants known slowdowns, and counts how often and how soon `perfgate check` is right.

Every trial goes to a journal, so an interrupted run goes on where it stopped.
"""

import argparse
import dataclasses
import json
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from scipy.stats import mannwhitneyu  # type: ignore[import]

from support import CONDITIONS, HERE, PERFGATE, Journal, Scratch, condition

WORKLOADS = HERE.parents[1] / "gate/doctor/workloads"
RESIDENT = [f"w/work/kind={kind}" for kind in
            ("arithmetic", "branchy", "allocating", "tiny", "l1", "l2")]
MEMORY_BOUND = [f"w/work/kind={kind}" for kind in ("l3", "stream", "chase")]
PADDINGS = (8, 16, 24, 48, 80, 200, 1000, 5000)
HARNESS = "$(pkg-config --cflags --libs perfgate)"
CONFIG = f"""suites:
  w:
    build: cc -O2 $(cat work.txt) workloads.c {HARNESS} -o bench
    run: ./bench
  hard:
    build: |
      cc -O2 -shared -fPIC library.c -o liblibrary.so
      cc -O2 $(cat head.txt) hard_cases.c {HARNESS} -pthread -L. -llibrary -Wl,-rpath,'$ORIGIN'
    run: ./a.out
  layout:
    build: cc -O2 $(cat padding.txt) layout_cases.c {HARNESS} -o bench
    run: ./bench
"""

Outcome = dict[str, Any]


@dataclasses.dataclass
class Row:
    label: str
    runs: int
    trial: Callable[[Scratch, int], Outcome]
    summary: Callable[[list[Outcome]], str]
    conditions: tuple[str, ...] = CONDITIONS


def make_history(scratch: Scratch) -> None:
    sources = [*WORKLOADS.iterdir(), HERE / "hard_cases.c", HERE / "layout_cases.c"]
    library = "unsigned long library_steps(void) {{ return {}; }}\n"
    base = {**{path.name: path.read_text() for path in sources}, "perfgate.yml": CONFIG,
            "work.txt": "", "head.txt": "", "padding.txt": "", "notes.txt": "",
            "steps.txt": "2000\n", "library.c": library.format(2000)}
    changes: dict[str, dict[str, str]] = {
        "base": {}, "hard": {"head.txt": "-DHEAD=1"},
        "files": {"steps.txt": "2400\n", "library.c": library.format(2400)},
        **{f"same{n}": {"notes.txt": f"Note {n}\n"} for n in PADDINGS},
        **{f"plus{n}": {"work.txt": f"-DEXTRA={10 * n}"} for n in (3, 5, 10)},
        **{f"padded{n}": {"padding.txt": f"-DPADDING={n}"} for n in PADDINGS}}
    for tag, change in changes.items():
        scratch.commit({**base, **change}, tag)


def check(head: str, filters: list[str]) -> Callable[[Scratch, int], Outcome]:
    """A {} in `head` takes turns among several commits, each with a build of its own."""
    def trial(scratch: Scratch, number: int) -> Outcome:
        revision = head.format(PADDINGS[number % len(PADDINGS)])
        run = scratch.perfgate("check", revision, "--base", "base", "--no-explain",
                               *(f"--filter={glob}" for glob in filters))
        building = sum(span["duration_s"] for span in run.result["spans"]
                       if span["category"] == "build")
        kept = ("name", "verdict", "change", "measured_s", "reason")
        return {"code": run.code, "seconds": run.seconds - building,
                "cases": [{**{key: case.get(key) for key in kept},
                           "rounds": len(case.get("head", {}).get("rounds", []))}
                          for case in run.result["cases"]]}
    return trial


def google_samples(scratch: Scratch, extra: int) -> dict[str, list[float]]:
    program = scratch.folder / "google"
    if not program.exists():
        subprocess.run(["c++", "-O2", f"-I{HERE.parents[1]}", f"-I{WORKLOADS}",
                        HERE / "workloads_google.cpp", "-lbenchmark", "-pthread", "-o", program],
                       check=True)
    (scratch.folder / "settings").write_text(f"{1000 + extra} 1\n")
    kinds = "|".join(name.split("=")[1] for name in RESIDENT)
    printed = subprocess.run([program, "--benchmark_repetitions=10", "--benchmark_format=json",
                              f"--benchmark_filter=^({kinds})/"],
                             cwd=scratch.folder, check=True, capture_output=True)
    samples: dict[str, list[float]] = {}
    for row in json.loads(printed.stdout)["benchmarks"]:
        if row["run_type"] == "iteration":
            samples.setdefault(row["name"], []).append(row["real_time"])
    assert len(samples) == len(RESIDENT), samples.keys()
    return samples


def google(scratch: Scratch, number: int) -> Outcome:
    """One side a trial: the base, the same again, and +5%."""
    start = time.monotonic()
    samples = google_samples(scratch, 50 if number % 3 == 2 else 0)
    return {"samples": samples, "seconds": time.monotonic() - start}


def alone_and_paired(scratch: Scratch, _: int) -> Outcome:
    program = PERFGATE.parents[1] / "libexec/perfgate-workloads"
    names = [name for name in MEMORY_BOUND if "stream" not in name]
    run = scratch.perfgate("check", "same8", "--base", "base", "--threshold=20%",
                           *(f"--filter={name}" for name in names))
    ratios = {}
    for case in run.result["cases"]:
        alone = [subprocess.run([program, "--case", case["name"][2:], "--seconds", "0.3"],
                                check=True, capture_output=True, text=True) for _ in range(3)]
        ratios[case["name"]] = case["head"]["median"] / statistics.median(
            float(printed.stdout.split()[1]) for printed in alone)
    return {"ratios": ratios}


def cases_of(runs: list[Outcome]) -> list[Outcome]:
    return [case for run in runs for case in run["cases"]]


def verdicts(runs: list[Outcome]) -> str:
    found = [case["verdict"] for case in cases_of(runs)]
    return ", ".join(f"{found.count(word)} {word}" for word in sorted(set(found)))


def failures(runs: list[Outcome]) -> str:
    return (f"{sum(run['code'] for run in runs)} of {len(runs)} runs fail ({verdicts(runs)}), "
            f"{statistics.mean(run['seconds'] for run in runs):.2f} s a run")


def detections(runs: list[Outcome]) -> str:
    cases = cases_of(runs)
    found = sum(case["verdict"] == "regressed" for case in cases)
    return (f"{found} of {len(cases)} found ({100 * found / len(cases):.0f}%), "
            f"longest {max(case['measured_s'] for case in cases):.1f} s")


def findings(runs: list[Outcome]) -> str:
    changes = [case["change"] for case in cases_of(runs) if case["change"] is not None]
    size = f", median {statistics.median(changes):+.1%}" if changes else ""
    return f"{verdicts(runs)}{size}, longest run {max(run['seconds'] for run in runs):.1f} s"


def distortion(runs: list[Outcome]) -> str:
    return ", ".join(
        f"{name.split('=')[1]} {statistics.median(run['ratios'][name] for run in runs) - 1:+.1%}"
        for name in runs[0]["ratios"])


def google_verdicts(runs: list[Outcome]) -> str:
    def regressed(base: Outcome, head: Outcome) -> int:
        return sum(bool(mannwhitneyu(old, head["samples"][name]).pvalue < 0.05)
                   and statistics.median(head["samples"][name]) > 1.02 * statistics.median(old)
                   for name, old in base["samples"].items())

    triples = list(zip(runs[0::3], runs[1::3], runs[2::3]))
    count = len(triples) * len(RESIDENT)
    return (f"{sum(regressed(a, b) for a, b, _ in triples)} of {count} unchanged cases flagged, "
            f"+5% found in {sum(regressed(b, c) for _, b, c in triples)} of {count}, "
            f"{2 * statistics.mean(run['seconds'] for run in runs):.1f} s a run")


QUIET = ("quiet",)
ROWS = [
    Row("nothing slower", 200, check("same{}", RESIDENT), failures),
    Row("+5%, cache-resident", 17, check("plus5", RESIDENT), detections),
    Row("+3%, cache-resident", 17, check("plus3", RESIDENT), detections),
    Row("+10%, memory-bound", 7, check("plus10", MEMORY_BOUND), detections),
    Row("nothing slower, memory-bound", 3, check("same{}", MEMORY_BOUND), failures),
    Row("Google Benchmark", 3, google, google_verdicts),
    Row("periodic stall", 2, check("hard", ["hard/periodic/*"]), findings),
    Row("sleep", 3, check("hard", ["hard/sleeping"]), findings),
    Row("lock", 3, check("hard", ["hard/locking"]), findings),
    Row("lost thread", 3, check("hard", ["hard/threads"]), findings),
    Row("slow minority", 5, check("hard", ["hard/minority"]), findings),
    Row("data file, library", 3, check("files", ["hard/data_file", "hard/shared_*"]), findings),
    Row("removed loop", 3, check("hard", ["hard/removed"]), findings),
    Row("layout only", len(PADDINGS), check("padded{}", ["layout/*"]), failures),
    Row("paired against alone", 3, alone_and_paired, distortion, QUIET),
    Row("2 s set-up, +50%", 1, check("hard", ["hard/long_setup"]), findings, QUIET),
    Row("5 s iteration, +50%", 1, check("hard", ["hard/long_iteration"]), findings, QUIET),
    Row("hopeless among 11", 1, check("same8", ["hard/hopeless", "hard/many/n=00?"]), failures,
        QUIET),
    Row("100 cases", 1, check("same8", ["hard/many/n=??0"]), failures, QUIET),
    Row("1,000 cases", 1, check("same8", ["hard/many/*"]), failures, QUIET),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the journal and the scratch repository")
    parser.add_argument("--only", action="append", help="rows whose label holds this")
    parser.add_argument("--seconds", type=float, default=float("inf"), help="start no trial later")
    parser.add_argument("--runs", type=int, help="at most so many trials a row")
    arguments = parser.parse_args()

    scratch = Scratch(arguments.folder)
    if scratch.is_new:
        make_history(scratch)
    journal = Journal(arguments.folder / "journal.jsonl")
    end = time.monotonic() + arguments.seconds
    for row in ROWS:
        if arguments.only and not any(part in row.label for part in arguments.only):
            continue
        for name in row.conditions:
            done = len(journal.find(row=row.label, condition=name))
            for number in range(done, min(row.runs, arguments.runs or row.runs)):
                if time.monotonic() < end:
                    with condition(name):
                        journal.add(row=row.label, condition=name, **row.trial(scratch, number))
            runs = journal.find(row=row.label, condition=name)
            if runs:
                print(f"{row.label:30}{name:11}{row.summary(runs)}", flush=True)


if __name__ == "__main__":
    main()
