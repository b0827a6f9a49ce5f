"""Made-up results of any size, for the reports' tests and benchmark."""
import datetime
import hashlib
import random
from typing import Any

Json = dict[str, Any]

MACHINE = {
    "cpu": "Example CPU 3000", "cpus": 4, "l1_bytes": 32768, "l2_bytes": 2**20,
    "l3_bytes": 2**25, "memory_bytes": 2**34, "system": "Debian 12, Linux 6.1",
    "toolchain": "gcc 12.2.0",
    "ceilings": {"flops": 116e9, "l1": 230e9, "l2": 115e9, "l3": 80e9, "memory": 30e9},
}
DIFF = "--- base\n+++ head\n@@ -1,2 +1,2 @@\n-vmovups (%rsi),%ymm0\n+movss  (%rsi),%xmm0\n ret\n"


def commit(number: int) -> str:
    return hashlib.sha1(str(number).encode()).hexdigest()


def envelope(kind: str, verdict: str, cases: list[Json]) -> Json:
    return {"schema": 1, "kind": kind, "verdict": verdict, "head": {"commit": commit(64)},
            "machine": MACHINE, "cases": cases}


def noisy(rng: random.Random, level: float, count: int) -> list[float]:
    return [float(f"{level * rng.gauss(1, 0.008):.4g}") for _ in range(count)]


def side(rng: random.Random, level: float, rounds: int) -> Json:
    return {"median": level, "p95": level * 1.03, "rounds": noisy(rng, level, rounds)}


def checked_case(rng: random.Random, index: int, rounds: int) -> Json:
    impl, speed = [("naive", 4), ("blocked", 35), ("simd", 95)][index % 3]
    n = 16 << index // 3 % 5
    ns = 2 * n**3 / speed * (0.8 + 0.2 * rng.random() + 16 / n)
    verdict, change, spread = {
        1: ("regressed", rng.uniform(0.05, 0.3), 0.012), 2: ("improved", -0.08, 0.01),
        7: ("inconclusive", 0.01, 0.06),
    }.get(index % 40, ("unchanged", rng.gauss(0, 0.003), 0.008))
    suite = f"kernels/sgemm{index // 15 or ''}"
    case: Json = {
        "name": f"{suite}/impl={impl}/n={n}", "unit": "ns", "verdict": verdict, "threshold": 0.02,
        "axes": [{"name": "impl", "value": impl}, {"name": "n", "value": str(n)}],
        "gated": True, "finding": verdict, "change": change,
        "interval": [change - spread, change + spread], "flops": 2 * n**3, "bytes": 12 * n * n,
        "base": side(rng, ns, rounds), "head": side(rng, ns * (1 + change), rounds),
        "metrics": [{"metric": name, "unit": unit, "base": {"median": level},
                     "head": {"median": level}}
                    for name, unit, level in [("cpu", "%", 99.8), ("memory", "B", 2e6 + n * n)]],
        "baseline": {"runs": rounds, "median": ns, "history": noisy(rng, ns, rounds),
                     "band": [ns * 0.97, ns * 1.03], "limit": ns * 1.05, "verdict": verdict},
    }
    if verdict == "regressed":
        case["explanation"] = {"samples": 2000, "functions": [{
            "name": "pack_b", "extra": change, "diff": DIFF,
            "base": {"share": 0.3, "instructions": 240, "vector_instructions": 96},
            "head": {"share": 0.4, "instructions": 61, "vector_instructions": 0}}]}
    return case


def check(count: int, rounds: int = 20) -> Json:
    rng = random.Random(1)
    cases = [checked_case(rng, index, rounds) for index in range(count)]
    return envelope("check", "fail", cases) | {
        "base": {"commit": commit(0)}, "measured_s": 2.4,
        "command": f"perfgate check {commit(64)[:12]} --base {commit(0)[:12]}"}


def day(number: int) -> str:
    return f"{datetime.date(2024, 1, 1) + datetime.timedelta(number)}T03:00:00Z"


def recorded_case(rng: random.Random, index: int, runs: int) -> Json:
    before = 10 ** rng.uniform(2, 6)
    change = [0, rng.uniform(0.04, 0.3), -rng.uniform(0.04, 0.3)][index % 3]
    after = before * (1 + change)
    point = rng.randrange(runs // 4, runs * 3 // 4)
    window = min(30, runs - point)
    place = {"commit": commit(point), "date": day(point), "point": point}
    return {
        "name": f"kernels/case{index}", "unit": "ns", "threshold": 0.02, "head": {"median": after},
        "steps": [place | {"change": change, "before": before, "after": after}] if change else [],
        "baseline": {
            "runs": window, "median": after, "band": [after * 0.97, after * 1.03],
            "limit": after * 1.05, "reference": commit(point), "creep": 0.002,
            "acceptances": [place | {"reason": "bounds checks"}] if change > 0 else [],
            "trend": {"runs": list(range(runs)),
                      "values": noisy(rng, before, point) + noisy(rng, after, runs - point)}}}


def baseline(count: int, runs: int) -> Json:
    rng = random.Random(2)
    return envelope("baseline", "pass", [recorded_case(rng, i, runs) for i in range(count)]) | {
        "timeline": [{"commit": commit(i), "date": day(i)} for i in range(runs)],
        "repository": "https://example.org/team/project",
        "notes": ["The window is the last 30 runs on this kind of machine."]}


def bisect() -> Json:
    result = check(2, 3)
    name = result["cases"][1]["name"]
    effect = {"name": name, "metric": "time", "change": 0.051, "interval": [0.04, 0.06], "share": 1}
    points = {0: 0.0, 32: 0.001, 40: -0.002, 42: 0.0, 43: 0.051, 44: None, 48: 0.049, 64: 0.052}
    return result | {
        "kind": "bisect", "builds": 8, "command": "perfgate bisect v1.0 main",
        "culprits": [{"candidates": [commit(43)], "cases": [name], "effects": [effect],
                      "parent": commit(42), "author": "A U Thor", "subject": "Simplify packing",
                      "files": ["src/pack.c"], "file_count": 1}],
        "bisection": {"trails": [{"name": name, "points": [
            {"commit": commit(at), "position": at, "change": change}
            for at, change in points.items()]}]}}
