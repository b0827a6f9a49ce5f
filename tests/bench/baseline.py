"""Replays public histories through the window and the step detector, and times a large store."""

import argparse
import csv
import hashlib
import json
import os
import random
import shutil
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

from support import PERFGATE, Scratch

CONFIG = "suites:\n  s:\n    run: cat out.json\n    format: json\n"
CASES = RECORDS = 1000
Row = tuple[str, str, str, str, str]


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def imported(folder: Path, rows: list[Row]) -> Scratch:
    shutil.rmtree(folder, ignore_errors=True)
    scratch = Scratch(folder)
    scratch.commit({"perfgate.yml": CONFIG})
    with (folder / "history.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("name", "commit", "date", "value", "unit"), *rows])
    subprocess.run([PERFGATE, "baseline", "import", "../history.csv"], cwd=scratch.path, check=True,
                   env={**os.environ, "PERFGATE_CACHE": str(folder / "cache")},
                   stdout=subprocess.DEVNULL)
    return scratch


def replay_window(folder: Path, histories: Path) -> None:
    scratch = imported(folder / "baseline-window", [
        (f"{row['suite']}/{row['name']}", row["commit"], row["date_ms"], row["value"], row["unit"])
        for row in read_table(histories / "gab-ci-fib.csv")])
    points, flagged, found, unjudged = map(int, subprocess.check_output(
        [folder / "baseline_replay", "2"], cwd=scratch.path).split())
    print(f"gab-ci-fib, {points} points: {flagged / points:.2%} flagged (target: at most 0.5%), "
          f"+100% found in {found / points:.1%} (85%), too few records for {unjudged / points:.1%}")


def replay_steps(folder: Path, histories: Path) -> None:
    table = read_table(histories / "mozilla.csv")
    rows = [(row["name"], row["commit"], row["date"], row["value"], row["unit"]) for row in table]
    rows += [("tigerbeetle", f"r{row['index']}", str(1600000000 + 86400 * int(row["index"])),
              row["value"], "ops/s") for row in read_table(histories / "tigerbeetle.csv")]
    cases = imported(folder / "baseline-steps", rows).perfgate("baseline", "show").result["cases"]
    steps = {case["name"]: {step.get("point", 0): step["change"] for step in case["steps"]}
             for case in cases}
    for name, found in steps.items():
        print(f"{name}:", ", ".join(f"{at} ({size:+.1%})" for at, size in found.items()) or "none")

    listed = read_table(histories / "mozilla-steps.csv")
    hits = 0
    for step in listed:
        dates = sorted(row["date"] for row in table if row["name"] == step["name"])
        hits += any(abs(at - dates.index(step["date"])) <= 5 for at in steps[step["name"]])
    print(f"mozilla: {hits} of {len(listed)} listed steps within 5 points (target: 7)")


def make_history(scratch: Scratch) -> list[tuple[str, int]]:
    """Five commits for each record; returns the recorded ones, with their times."""
    output = json.dumps({f"case{n}": {"file-size": {"value": 1000 + n}} for n in range(CASES)})
    files = "".join(f"M 644 inline {name}\ndata {len(text)}\n{text}\n"
                    for name, text in (("perfgate.yml", CONFIG), ("out.json", output)))
    stream = "".join(f"commit refs/heads/main\ncommitter B <b@example.invalid> "
                     f"{1600000000 + 17280 * n} +0000\ndata 0\n{'' if n else files}"
                     for n in range(5 * RECORDS))
    subprocess.run(["git", "fast-import", "--quiet"], cwd=scratch.path, input=stream.encode(),
                   check=True)
    scratch.git("reset", "-q", "--hard")
    lines = scratch.git("log", "--reverse", "--format=%H %ct").splitlines()
    return [(line[:40], int(line[41:])) for line in lines[::5]]


def make_store(scratch: Scratch) -> None:
    """Copies a real refresh's record along the history, with noise and one step a case."""
    commits = make_history(scratch)
    scratch.perfgate("baseline", "refresh")
    first = next((scratch.path / "baselines").iterdir())
    record, setup = json.loads(first.read_text()), first.name.split("-")[4]
    first.unlink()

    noise = random.Random(1)
    for serial, (commit, moment) in enumerate(commits):
        entries = []
        for n in range(CASES):
            ratio = round(noise.gauss(1.03 if serial > n else 1, 0.004), 7)
            base = round((1000 + n) * noise.gauss(1, 0.02), 3)
            entries.append({"name": f"s/case{n}", "unit": "B", "median": round(base * ratio, 3),
                            "p95": round(base * 1.1, 3), "rounds": 40, "verdict": "unchanged",
                            "reference": commits[0][0], "reference_median": base, "ratio": ratio,
                            "interval": [round(ratio - 0.01, 7), round(ratio + 0.01, 7)],
                            "level": ratio})
        date = time.gmtime(moment)
        record.update(commit=commit, date=time.strftime("%Y-%m-%dT%H:%M:%SZ", date), cases=entries)
        text = json.dumps(record, separators=(",", ":"))
        digest = hashlib.sha256(text.encode()).hexdigest()[:12]
        first.with_name(f"{time.strftime('%Y%m%dT%H%M%SZ', date)}-{commit[:12]}-{serial}-measured-"
                        f"{setup}-{digest}.perfgate.json").write_text(text)


def cost(scratch: Scratch, *arguments: str) -> tuple[float, float, dict[str, Any]]:
    """Seconds, peak megabytes and the result."""
    usage, out = scratch.folder / "usage", scratch.folder / "report"
    subprocess.run(["time", "-f", "%e %M", "-o", usage, PERFGATE, *arguments, "-q", "--out", out],
                   cwd=scratch.path, stdout=subprocess.DEVNULL, check=True,
                   env={**os.environ, "PERFGATE_CACHE": str(scratch.folder / "cache")})
    seconds, kilobytes = usage.read_text().split()
    return float(seconds), int(kilobytes) / 1000, json.loads((out / "result.json").read_text())


def measure_scale(folder: Path) -> None:
    scratch = Scratch(folder / "baseline-scale")
    if scratch.is_new:
        make_store(scratch)

    store, away = scratch.path / "baselines", scratch.folder / "away"
    store.rename(away)
    try:
        without = [cost(scratch, "check") for _ in range(3)]
    finally:
        away.rename(store)
    with_store = [cost(scratch, "check") for _ in range(3)]
    assert all(case["baseline"]["runs"] > 0 for case in with_store[0][2]["cases"])
    seconds = [statistics.median(run[0] for run in runs) for runs in (without, with_store)]
    print(f"check, {CASES} cases and {RECORDS} records: {seconds[1] - seconds[0]:+.2f} s "
          f"(target: 0.3), {with_store[-1][1] - without[-1][1]:+.0f} MB (100)")

    cases = json.loads((scratch.path / "out.json").read_text())
    (scratch.path / "out.json").write_text(json.dumps({**cases, "new": cases["case0"]}))
    spans = cost(scratch, "check")[2]["spans"]
    scratch.git("checkout", "-q", "out.json")
    print("  with a case that no record has, its own time is",
          *(f"{span['duration_s']:.2f} s" for span in spans if span["category"] == "baseline"))

    show_s, show_mb, result = cost(scratch, "baseline", "show")
    right = sum([abs(step["point"] - int(case["name"][6:]) - 1) <= 5 for step in case["steps"]]
                == [True] for case in result["cases"])
    print(f"show: {show_s:.1f} s (target: 10), {show_mb:.0f} MB; "
          f"the planted step, and no other, in {right} cases")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--histories", type=Path)
    parser.add_argument("parts", nargs="*", default=["window", "steps", "scale"])
    options = parser.parse_intermixed_args()
    folder = options.folder.resolve()

    for part, replay in (("window", replay_window), ("steps", replay_steps)):
        if part in options.parts and options.histories:
            replay(folder, options.histories)
        elif part in options.parts:
            print(f"{part}: not run; set HISTORIES to the folder with the public histories")
    if "scale" in options.parts:
        measure_scale(folder)


if __name__ == "__main__":
    main()
