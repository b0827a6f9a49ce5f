"""`time:` suites, and suites whose harness perfgate runs as it is."""

import json
import shlex
import subprocess
import sys

import pytest

MIB = 1 << 20


def config(**suite):
    return json.dumps({"suites": {"s": suite}})


def results(**values):
    return json.dumps([{"name": name, "unit": "ms", "value": value}
                       for name, value in values.items()])


def metric(case, name):
    return next(metric for metric in case["metrics"] if metric["metric"] == name)


def test_a_command_is_timed_and_its_memory_is_its_own(empty_project):
    suites = {"small": {"time": "sleep 0.01"},
              "large": {"time": "dd if=/dev/zero of=/dev/null bs=20M count=1"}}
    empty_project.commit({"perfgate.yml": json.dumps({"suites": suites})})
    cases = empty_project.perfgate("run", expect=0).cases
    assert cases["small"]["head"]["median"] >= 10e6
    assert metric(cases["small"], "memory")["head"]["median"] < 4 * MIB
    assert 20 * MIB < metric(cases["large"], "memory")["head"]["median"] < 25 * MIB


def test_memory_is_gated_where_a_rule_asks(empty_project):
    text = ("suites: {s: {time: 'dd if=/dev/zero of=/dev/null bs=$(cat size) count=1'}}\n"
            "rules: [{match: s, metrics: [memory]}]\n")
    empty_project.commit({"perfgate.yml": text, "size": "4M"})
    empty_project.commit({"size": "12M"})
    assert empty_project.perfgate("check", expect=1).verdicts == {"s": "regressed"}


def test_prepare_runs_before_each_run(empty_project):
    empty_project.commit({"perfgate.yml": config(time="rm token", prepare="touch token")})
    assert len(empty_project.perfgate("run", expect=0).cases["s"]["head"]["rounds"]) > 1


@pytest.mark.parametrize("script, reason", [
    ("echo sorry; exit 3", "status 3: sorry"), ("kill -SEGV $$", "Segmentation"),
    ("sleep 60", "timed out")])
def test_a_command_that_fails_fails_its_case(empty_project, script, reason):
    empty_project.commit({"perfgate.yml": config(time=". ./job", timeout="1s"), "job": ":"})
    empty_project.commit({"job": script})
    run = empty_project.perfgate("check", expect=1)
    assert run.verdicts == {"s": "failed"} and reason in run.cases["s"]["reason"]


def test_the_sides_take_turns_in_random_order(empty_project, tmp_path):
    log = tmp_path / "order"
    run = f"cat side >> {shlex.quote(str(log))}; cat out"
    empty_project.commit({"perfgate.yml": config(run=run, format="json"), "side": "b",
                          "out": results(a=1)})
    empty_project.commit({"side": "h"})
    empty_project.perfgate("check", expect=0)
    empty_project.perfgate("check", expect=0)
    order = log.read_text()
    assert {order[i:i + 2] for i in range(0, len(order), 2)} == {"bh", "hb"}


def test_a_scripts_results_are_judged(empty_project):
    empty_project.commit({"perfgate.yml": config(run="cat out", format="json"),
                          "out": results(same=1, slower=1, faster=2, gone=1, zero=1)})
    empty_project.commit({"out": results(same=1, slower=2, faster=1, added=1, zero=0)})
    assert empty_project.perfgate("check", expect=1).verdicts == {
        "s/same": "unchanged", "s/slower": "regressed", "s/faster": "improved",
        "s/gone": "removed", "s/added": "new", "s/zero": "skipped"}


def test_unrelated_units_are_not_compared(empty_project):
    empty_project.commit({"perfgate.yml": config(run="cat out", format="json"),
                          "out": results(a=9, b=1).replace("ms", "cycles", 1)})
    empty_project.commit({"out": results(a=1, b=1)})
    run = empty_project.perfgate("check", expect=0)
    assert run.verdicts["s/a"] == "inconclusive" and "cycles" in run.cases["s/a"]["reason"]


@pytest.mark.parametrize("output", ["out/a.json", "out"])
def test_stale_output_is_never_read(empty_project, output):
    empty_project.commit({"perfgate.yml": config(run=". ./job", format="json", output=output),
                          "job": "cp fresh out/a.json", "fresh": results(a=1),
                          "out/a.json": results(a=5), "out/b.json": results(b=5)})
    run = empty_project.perfgate("run", expect=0)
    assert {name: case["head"]["median"] for name, case in run.cases.items()} == {"s/a": 1e6}

    empty_project.commit({"job": ":"})
    assert empty_project.perfgate("check", expect=1).verdicts == {"s/a": "failed"}


@pytest.mark.parametrize("job, verdicts", [
    ("echo BenchmarkA 1 5 ns/op; exit 2", ["unchanged", "failed"]),
    ("exit 2", ["failed", "failed"]),
    ("echo BenchmarkA 1 5 ns/op; echo BenchmarkB 1 5 ns/op; exit 2", ["failed", "failed"])])
def test_what_a_failing_command_did_not_measure_fails(empty_project, job, verdicts):
    empty_project.commit({"perfgate.yml": config(run=". ./job", format="go"),
                          "job": "echo BenchmarkA 1 5 ns/op; echo BenchmarkB 1 5 ns/op"})
    empty_project.commit({"job": job})
    run = empty_project.perfgate("check", expect=1)
    assert [run.verdicts["s/BenchmarkA"], run.verdicts["s/BenchmarkB"]] == verdicts


def test_a_filter_that_the_command_refuses_is_dropped(empty_project):
    job = "[ $# = 1 ] || exit 9; echo BenchmarkA 1 5 ns/op; echo BenchmarkB 1 5 ns/op"
    empty_project.commit({"perfgate.yml": config(run="sh job -test.bench=.", format="go"),
                          "job": job})
    run = empty_project.perfgate("run", "--filter", "*A", expect=0)
    assert run.cases["s/BenchmarkA"]["head"]["median"] == 5


GO = """package shop
import ("os"; "testing")
func note(name string) {
    log, _ := os.OpenFile(os.Getenv("LOG"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0600)
    log.WriteString(name + "\\n")
}
var kept []byte
func BenchmarkCart(b *testing.B) {
    note("wanted")
    b.Run("items=3", func(b *testing.B) {
        println("chatter")
        for i := 0; i < b.N; i++ { kept = make([]byte, 64) }
        b.ReportMetric(250, "ns/op")
    })
}
func BenchmarkCartOther(b *testing.B) { note("other") }
"""

CATCH2 = """#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#else
#define CATCH_CONFIG_MAIN
#define CATCH_CONFIG_ENABLE_BENCHMARKING
#include <catch2/catch.hpp>
#endif
#include <fstream>
static void note(const char *name)
{
    std::ofstream(getenv("LOG"), std::ios::app) << name << "\\n";
}
TEST_CASE("the cart") {
    note("wanted");
    SECTION("small") {
        BENCHMARK("a name so long that the console has to wrap it") { return rand(); };
    }
}
TEST_CASE("the other") { note("other"); BENCHMARK("b") { return std::string(99, 'x'); }; }
"""

PYTEST = """import os
def note(name):
    print(name, file=open(os.environ["LOG"], "a"))
def test_cart(benchmark):
    note("wanted")
    benchmark.pedantic(sum, [range(99)], rounds=5)
def test_other(benchmark):
    note("other")
    benchmark.pedantic(sum, [range(99)], rounds=5)
"""


def measure_one_of_two(project, tmp_path, name, **suite):
    """Runs the case, and checks that only the listing ran the other."""
    project.commit({"perfgate.yml": config(**suite)})
    log = tmp_path / "log"
    run = project.perfgate("run", "--filter", name, "--budget", "10s", expect=0,
                           env={"LOG": str(log)})
    assert list(run.cases) == [name]
    assert log.read_text().count("other") == 1 and log.read_text().count("wanted") > 1
    assert run.cases[name]["head"]["median"] > 0
    return run.cases[name]


def test_go(empty_project, tmp_path):
    empty_project.write({"go.mod": "module example.com/shop\n", "shop_test.go": GO})
    case = measure_one_of_two(
        empty_project, tmp_path, "s/example.com/shop/BenchmarkCart/items=3", format="go",
        build="go test -vet=off -c",
        run="./shop.test -test.bench . -test.benchtime 1x -test.benchmem -test.cpu 1")
    assert case["head"]["median"] == 250
    assert metric(case, "allocs/op")["head"]["median"] >= 1


def test_catch2(empty_project, tmp_path):
    program = empty_project.path / "bench"
    libraries = subprocess.run(["pkg-config", "--libs", "catch2-with-main"], text=True,
                               capture_output=True, check=False).stdout.split()  # version 3
    subprocess.run(["c++", "-s", "-xc++", "-", "-o", program, *libraries], input=CATCH2, text=True,
                   check=True)
    name = "the cart/small/a name so long that the console has to wrap it"
    flags = "--benchmark-samples 3 --benchmark-resamples 99 --benchmark-warmup-time 1"
    for reporter in ("console", "xml"):
        subprocess.run(f"./bench {flags} -r {reporter} -o {tmp_path / reporter}", shell=True,
                       cwd=empty_project.path, env={"LOG": "/dev/null"}, check=True)
    both = empty_project.perfgate("compare", tmp_path / "console", tmp_path / "xml")
    assert list(both.cases) == [name, "the other/b"]
    measure_one_of_two(empty_project, tmp_path, f"s/{name}", format="catch2",
                       run=f"./bench {flags} -r xml")


def test_pytest_benchmark(empty_project, tmp_path):
    empty_project.write({"test_shop.py": PYTEST})
    measure_one_of_two(empty_project, tmp_path, "s/test_shop.py::test_cart", format="pytest",
                       run=f"{sys.executable} -m pytest --benchmark-json=o.json", output="o.json")


def test_hyperfine(empty_project):
    run = "hyperfine -N -r 2 -i -L n 0.002,x --export-json o.json 'sleep {n}'"
    empty_project.commit({"perfgate.yml": config(run=run, format="hyperfine", output="o.json")})
    cases = empty_project.perfgate("run", expect=1).cases
    assert cases["s/sleep 0.002/n=0.002"]["head"]["median"] >= 2e6
    assert cases["s/sleep x/n=x"]["verdict"] == "failed"
