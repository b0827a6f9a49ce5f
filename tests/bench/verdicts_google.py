"""How often the verdicts on an unchanged Google Benchmark program are right.

Every trial is kept in a journal, so the benchmark can run in several sittings: see --seconds.
"""

import argparse
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from support import CONDITIONS, HERE, Journal, Scratch, condition

RESIDENT = ("arithmetic", "branchy", "allocating", "tiny", "l1", "l2")
MEMORY_BOUND = ("l3", "stream", "chase")
PADDINGS = (16, 48, 208, 1104)
COPIES = 100
DEFAULT_BUDGET_S = 600
CONFIG = """build: c++ -O2 $(cat flags) workloads.cpp -lbenchmark -pthread -o bench
suites:
  g: {run: ./bench, format: google-benchmark}
"""


def prepare(scratch: Scratch) -> None:
    plain = {"flags": "", "settings": "1000 1\n"}
    header = HERE.parents[1] / "gate/doctor/workloads/workloads.h"
    scratch.commit({**plain, "perfgate.yml": CONFIG, "workloads.h": header.read_text(),
                    "workloads.cpp": (HERE / "workloads_google.cpp").read_text()}, "base")
    scratch.commit({"note": "unchanged"}, "same")
    for padding in PADDINGS:
        scratch.commit({"flags": f"-DPADDING={padding}"}, f"layout{padding}")
    scratch.commit({**plain, "settings": "1050 1\n"}, "slower")
    scratch.commit({"settings": f"1000 {COPIES}\n"}, "many")
    scratch.commit({"note": "still unchanged"}, "many-same")


def select(names: tuple[str, ...]) -> list[str]:
    return [f"--filter=g/{name}/*" for name in names]


def plan(options: argparse.Namespace) -> Iterator[tuple[str, str, int, list[str]]]:
    """Each trial's scenario, condition, number and arguments."""
    for trial in range(options.trials):
        heads = {"same": "same", "layout": f"layout{PADDINGS[trial % len(PADDINGS)]}",
                 "slower": "slower"}
        for name in CONDITIONS:
            for scenario, head in heads.items():
                yield scenario, name, trial, [head, "--base=base", *select(RESIDENT)]
    for shard in range(1, options.shards + 1):
        yield "many", "quiet", shard, [
            "many-same", "--base=many", *select(RESIDENT), f"--shard={shard}/{options.shards}",
            f"--budget={DEFAULT_BUDGET_S / options.shards}s"]
    for trial in range(options.trials // 10):
        for scenario, head in (("memory-same", "same"), ("memory-slower", "slower")):
            yield scenario, "quiet", trial, [head, "--base=base", "--budget=30s",
                                             *select(MEMORY_BOUND)]


def summarise(scenario: str, name: str, trials: list[dict[str, Any]]) -> str:
    verdicts = Counter(verdict for trial in trials for verdict in trial["verdicts"].values())
    cases = sum(verdicts.values())
    seconds = [trial["measured_s"] for trial in trials]
    if scenario.endswith("slower"):
        finding = f"+5% found in {verdicts['regressed']} of {cases} cases"
    else:
        finding = (f"{sum(trial['code'] for trial in trials)} of {len(trials)} runs failed, "
                   f"{cases - verdicts['inconclusive']} of {cases} cases decided")
    spent = (f"{sum(seconds):.0f} s in all" if scenario == "many"
             else f"median {statistics.median(seconds):.1f} s a run")
    return f"{scenario:14}{name:11}{finding}; {spent}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the repository and the journal")
    parser.add_argument("--trials", type=int, default=50, help="of each small scenario")
    parser.add_argument("--shards", type=int, default=1, help="in which to run the 600 cases")
    parser.add_argument("--seconds", type=float, default=float("inf"),
                        help="start no trial after this long")
    options = parser.parse_args()

    end = time.monotonic() + options.seconds
    scratch = Scratch(options.folder)
    journal = Journal(options.folder / "journal.jsonl")
    if scratch.is_new:
        prepare(scratch)
    for scenario, name, trial, arguments in plan(options):
        if time.monotonic() > end or journal.find(scenario=scenario, condition=name, trial=trial):
            continue
        with condition(name):
            run = scratch.perfgate("check", "--no-explain", *arguments)
        journal.add(scenario=scenario, condition=name, trial=trial, code=run.code,
                    measured_s=run.result["measured_s"],
                    verdicts={case["name"]: case["verdict"] for case in run.result["cases"]})

    print("Targets: at most 1% of unchanged runs fail, also when the layout shifts; +5% is found "
          "in 90% of\ncache-resident cases; 95% of 600 unchanged cases are decided in "
          f"{DEFAULT_BUDGET_S} s.")
    for scenario, name in sorted({(each["scenario"], each["condition"])
                                  for each in journal.entries}):
        print(summarise(scenario, name, journal.find(scenario=scenario, condition=name)))


if __name__ == "__main__":
    main()
