"""`perfgate compare`, and `report` on other harnesses' files."""

import json

import pytest

WOBBLE = (0.998, 1.001, 1.0, 1.002, 0.999)


def go(unit="ns/op", wobble=WOBBLE, **values):
    return "".join(f"Benchmark{name} 1 {value * factor} {unit}\n"
                   for name, value in values.items() for factor in wobble)


def google(*rows):
    return json.dumps({"benchmarks": [{"name": name, "real_time": time, "time_unit": unit, **rest}
                                      for name, time, unit, rest in rows]})


def custom(unit, value, **rest):
    return json.dumps([{"name": "a", "unit": unit, "value": value, **rest}])


@pytest.fixture
def compare(empty_project):
    def run(old, new, *options, expect):
        for side, content in (("old", old), ("new", new)):
            empty_project.write({side: content} if isinstance(content, str) else
                                {f"{side}/{name}": text for name, text in content.items()})
        return empty_project.perfgate("compare", "old", "new", *options, expect=expect)
    return run


def runs(*values):
    return {f"{index}.txt": go(wobble=[1], A=value) for index, value in enumerate(values)}


def test_one_run_a_side_is_judged_at_ten_percent_and_says_so(compare):
    run = compare(go(A=100, B=100, C=100, D=1), go(A=106, B=120, C=50, E=1), expect=1)
    assert run.verdicts == {"BenchmarkA": "unchanged", "BenchmarkB": "regressed",
                            "BenchmarkC": "improved", "BenchmarkD": "removed", "BenchmarkE": "new"}
    assert run.cases["BenchmarkB"]["change"] == pytest.approx(0.2)
    assert "promise does not apply" in run.report() and "perfgate check" in run.report()


def test_the_threshold_and_filter_apply(compare):
    run = compare(go(A=100, B=1), go(A=106, B=9), "--threshold", "3%", "--filter", "*A", expect=1)
    assert run.verdicts == {"BenchmarkA": "regressed"}


def test_several_runs_get_the_full_test(compare):
    run = compare({**runs(100.1, 100.3, 99.8, 100.2), "README": "Measured at night."},
                  runs(106.1, 105.8, 106.3, 105.9), expect=1)
    assert "promise does not apply" not in run.report() and "README" in run.report()


def test_tight_samples_do_not_outweigh_scattered_runs(compare):
    old = {f"{i}": go(A=value) for i, value in enumerate((100, 140, 80))}
    new = {f"{i}": go(A=value) for i, value in enumerate((130, 90, 150))}
    assert compare(old, new, "--strict", expect=3).verdicts == {"BenchmarkA": "inconclusive"}


def test_a_single_sample_is_inconclusive(compare):
    run = compare(custom("ms", 1), custom("ms", 9), expect=0)
    assert run.verdicts == {"a": "inconclusive"} and "single sample" in run.cases["a"]["reason"]
    assert run.cases["a"]["change"] == pytest.approx(8)


def test_tied_samples_decide(compare):
    run = compare(go(wobble=[1] * 4, A=115), go(wobble=[1] * 5, A=78.8), expect=0)
    assert run.verdicts == {"BenchmarkA": "improved"}


def test_whole_nanoseconds_are_not_taken_for_exact(compare):
    run = compare("test a ... bench: 2 ns/iter (+/- 0)\n", "test a ... bench: 3 ns/iter (+/- 0)\n",
                  expect=0)
    assert run.verdicts == {"a": "inconclusive"}


def test_units_are_normalised(compare):
    run = compare(custom("ms", 2, range="1%"), custom("us", 2000, range="± 20"), expect=0)
    assert run.verdicts == {"a": "unchanged"} and run.cases["a"]["head"]["median"] == 2e6


def test_unrelated_units_are_never_compared(compare):
    run = compare(custom("ms", 2, range=0), custom("MB", 1, range=0), expect=2)
    assert run.verdicts == {"a": "inconclusive"} and "unrelated" in run.cases["a"]["reason"]


def test_throughput_is_better_when_higher(compare):
    run = compare(go("ops/s", A=100, B=100), go("ops/s", A=50, B=200), expect=1)
    assert run.verdicts == {"BenchmarkA": "regressed", "BenchmarkB": "improved"}
    assert run.cases["BenchmarkA"]["change"] == pytest.approx(1)


def test_an_option_or_a_rule_sets_the_direction(compare, empty_project):
    old, new = custom("points", 100, range=1), custom("points", 200, range=1)
    assert "--higher-is-better" in compare(old, new, expect=1).report()
    assert compare(old, new, "--higher-is-better", "*", expect=0).verdicts == {"a": "improved"}
    empty_project.write({"perfgate.yml": "suites: {s: {time: x}}\n"
                                         "rules: [{match: a, higher-is-better: [time]}]\n"})
    assert compare(old, new, expect=0).verdicts == {"a": "improved"}


def test_zero_skipped_and_failed_times_are_no_gains(compare):
    old = google(*[(name, 5, "us", {}) for name in ("zero", "skip", "fail") for _ in range(3)])
    new = google(*[("zero", 0, "us", {})] * 3, ("skip", 0, "us", {"skipped": True}),
                 ("fail", 0, "us", {"error_occurred": True}))
    assert compare(old, new, expect=1).verdicts == {
        "zero": "inconclusive", "skip": "skipped", "fail": "failed"}
    assert set(compare(new, old, expect=2).verdicts.values()) == {"inconclusive"}


def test_exact_metrics_need_no_statistics(compare):
    exact = "Unit text assume=exact\n"
    run = compare(exact + go("text", [1], A=0, B=0, C=100),
                  exact + go("text", [1], A=0, B=3, C=104), expect=1)
    assert run.verdicts == {"BenchmarkA": "unchanged", "BenchmarkB": "regressed",
                            "BenchmarkC": "unchanged"}


def test_other_metrics_are_gated_only_by_a_rule(compare, empty_project):
    old, new = (go(f"ns/op {count} allocs/op", A=100) for count in (2, 3))
    assert compare(old, new, expect=0).verdicts == {"BenchmarkA": "unchanged"}
    empty_project.write({"rules.yml": "suites: {s: {time: x}}\n"
                                      "rules: [{match: '*', metrics: [time, allocs/op]}]\n"})
    compare(old, new, "--config", "rules.yml", expect=1)
    run = compare(go(A=100), go(A=100), "--config", "rules.yml", expect=0)
    assert "allocs/op" in run.cases["BenchmarkA"]["reason"]


def test_different_machines_do_not_gate(compare):
    old, new = "cpu: Fast\n" + go(A=100), "cpu: Slow\n" + go(A=200)
    assert "different machines" in compare(old, new, expect=0).report()
    compare(old, new, "--across-machines", expect=1)


def test_no_case_in_common_is_an_error(compare):
    run = compare("pkg: a\n" + go(A=1), "pkg: b\n" + go(A=1), expect=2)
    assert "no case in common" in run.stderr and "b/BenchmarkA" in run.stderr


def test_a_broken_file_in_a_folder_is_an_error(compare):
    whole = google(("a", 1, "s", {}), ("b", 1, "s", {}))
    run = compare({"1.json": whole}, {"1.json": whole, "2.json": whole[:-9]}, expect=2)
    assert "2.json: line 1, column" in run.stderr


def test_a_criterion_folder_gives_its_latest_samples(compare):
    def saved(latest):
        files = {"report/index.html": "<html>"}
        for name, time in (("new", latest), ("base", 999)):
            files[f"g/f_1/{name}/benchmark.json"] = json.dumps({"full_id": "g/f:1"})
            files[f"g/f_1/{name}/sample.json"] = json.dumps(
                {"iters": [10, 20, 30], "times": [10 * time, 20 * time, 30 * time]})
        return files

    assert compare(saved(100), saved(150), expect=1).cases["g/f:1"]["change"] == pytest.approx(0.5)


def test_report_renders_a_foreign_file_and_compare_reads_that_result(empty_project):
    empty_project.write({"in.txt": go(A=100)})
    run = empty_project.perfgate("report", "in.txt", "--out", "first", expect=0)
    assert run.cases["BenchmarkA"]["head"]["median"] == 100
    run = empty_project.perfgate("compare", "first/result.json", "in.txt", expect=0)
    assert run.cases["BenchmarkA"]["change"] == 0


def test_report_keeps_the_verdict_of_a_result_with_text_around_it(compare, empty_project):
    failed = compare(go(A=100), go(A=200), expect=1)
    empty_project.write({"log": "The result:\n" + failed.report("result.json")})
    assert empty_project.perfgate("report", "log", expect=1).verdicts == failed.verdicts
