"""The window in a check, and the commands that keep the store."""
import json
import shutil

import pytest
from baseline_support import (A, B, commit_a, configure, fill_window, import_values, records,
                              refresh, show)
from conftest import HERE
from pytest import approx

STEADY = [1000, 1004, 997, 1002, 995, 1001, 1003, 998]
ALONE = ("check", "--against", "baseline", "--filter", A)


def test_the_baseline_alone_decides_on_a_steady_machine(project):
    fill_window(project, STEADY)
    commit_a(project, 1050)
    case = project.perfgate(*ALONE, expect=1).cases[A]
    assert (case["verdict"], case["change"]) == ("regressed", approx(0.05, abs=1e-3))
    assert (case["baseline"]["runs"], case["baseline"]["median"]) == (8, 1000.5)
    commit_a(project, 1005)
    assert project.perfgate(*ALONE, expect=0).verdicts == {A: "unchanged"}


def test_a_noisy_machine_widens_the_limit(project):
    fill_window(project, [1000, 1100, 920, 1060, 950, 1080, 900, 1010])
    commit_a(project, 1150)
    assert project.perfgate(*ALONE, expect=0).verdicts == {A: "inconclusive"}


def test_what_the_pair_clears_is_drift(project):
    fill_window(project, STEADY)
    commit_a(project, 1100)
    commit_a(project, 1100)
    run = project.perfgate("check", expect=0)
    assert run.verdicts[A] == "unchanged" and run.cases[A]["baseline"]["drift"]
    assert run.cases[A]["baseline"]["verdict"] == "regressed" and "Drift" in run.report()


def test_too_few_records_or_only_other_machines_never_fail(project):
    commit_a(project, 2000)
    assert "no records yet" in project.perfgate(*ALONE, expect=0).cases[A]["reason"]
    fill_window(project, STEADY[:3])
    commit_a(project, 3000)
    assert "too few records: 3" in project.perfgate(*ALONE, expect=0).cases[A]["reason"]
    run = project.perfgate("check", "--base", "HEAD", expect=0, env={"PERFGATE_MACHINE": "other"})
    assert "other machines" in run.report()


def test_the_window_holds_only_the_last_runs_of_ancestors(project):
    configure(project, "baseline:\n  window: 6\n")
    fill_window(project, STEADY)
    project.git("checkout", "-q", "-b", "side")
    commit_a(project, 500)
    fill_window(project, [500] * 3)
    project.git("checkout", "-q", "main")
    commit_a(project, 1000, "The head")
    fill_window(project, [700] * 3)
    assert project.perfgate(*ALONE, expect=0).cases[A]["baseline"]["history"] == STEADY[2:]


def test_the_window_starts_at_a_step_that_one_refresh_proved(project):
    for _ in range(5):
        refresh(project, "--filter", A)
    commit_a(project, 1200)
    refresh(project, "--filter", A, expect=1)
    commit_a(project, 1200)
    assert "1 since the case's last step" in project.perfgate(*ALONE, expect=0).cases[A]["reason"]


def test_a_slowdown_accepted_since_the_last_record_is_not_the_next_changes(project):
    fill_window(project, STEADY)
    commit_a(project, 1200, f"Safer\n\nPerfgate-Accept: {A}")
    assert project.perfgate(*ALONE, expect=0).verdicts == {A: "accepted"}
    commit_a(project, 1200)
    assert project.perfgate(*ALONE, expect=0).verdicts == {A: "inconclusive"}


def test_a_shallow_clone_places_records_by_date(project, tmp_path):
    fill_window(project, STEADY)
    for nanoseconds in (1000, 1000, 1100):
        project.commit(costs={"a": nanoseconds})
    project.git("clone", "-q", "--depth=2", f"file://{project.path}", tmp_path / "shallow")
    shallow = type(project)(tmp_path / "shallow", project.env)
    assert shallow.perfgate(*ALONE, expect=1).cases[A]["baseline"]["runs"] == 8


def test_damaged_and_newer_records_are_named_and_left_alone(project):
    fill_window(project, STEADY)
    cut, newer = records(project, "imported")[-2:]
    cut.write_text(cut.read_text()[:40])
    newer.write_text(newer.read_text().replace('"schema":1', '"schema":2'))
    before = [cut.read_text(), newer.read_text()]
    commit_a(project, 1000)

    run = project.perfgate("check", expect=0)
    assert run.cases[A]["baseline"]["runs"] == 6
    assert cut.name in run.result["warnings"][1] and "newer perfgate" in run.result["warnings"][0]
    refresh(project)
    project.perfgate("baseline", "prune", "--keep", "1", expect=0)
    assert [cut.read_text(), newer.read_text()] == before


def test_the_records_of_every_release_open(project):
    shutil.copytree(HERE.parent / "records/1", project.path / "baselines")
    run = show(project)
    assert "warnings" not in run.result
    standing = run.cases[A]["baseline"]
    assert standing["trend"]["values"] == approx([990, 1000, 1200, 1260], rel=1e-3)
    assert (standing["creep"], run.verdicts[A]) == (approx(0.05, abs=1e-3), "regressed")
    assert [mark["reason"] for mark in standing["acceptances"]] == ["Checks its bounds"]
    assert [step["change"] for step in run.cases[A]["steps"]] == approx([0.2, 0.05])
    assert refresh(project, expect=1).cases[A]["change"] == approx(0.05, abs=1e-3)


def test_show_finds_the_steps_of_an_imported_history(project):
    values = [1000 + i % 3 + 80 * (i >= 20) for i in range(40)]
    import_values(project, [("old/sort", f"r{i}", value) for i, value in enumerate(values)])
    project.git("remote", "add", "origin", "git@forge.invalid:acme/demo.git")
    run = show(project)
    case = run.cases["old/sort"]
    assert [(step["commit"], step["change"]) for step in case["steps"]] == [
        ("r20", approx(0.08, abs=2e-3))]
    assert case["baseline"]["runs"] == 20
    assert run.result["repository"] == "https://forge.invalid/acme/demo"
    assert run.report() == show(project).report()


def test_show_says_that_values_in_another_unit_are_left_out(project):
    project.write({"h.csv": "name,commit,date,value,unit\n"
                            "x,r1,2024-01-01,5,ms\nx,r2,2024-01-02,7,cycles\n"})
    project.perfgate("baseline", "import", "h.csv", expect=0)
    assert "1 value in another unit" in show(project).report()


def test_show_without_records_says_so(project):
    assert "no records yet" in show(project).report()


def test_an_import_can_be_repeated_as_its_file_grows(project):
    rows = [("x", "r1", 5), ("y", "r1", 6), ("x", "r2", 7)]
    import_values(project, rows[:2])
    assert "Imported 1 value " in import_values(project, rows).stdout
    assert show(project).cases["x"]["baseline"]["trend"]["values"] == [5, 7]


def test_data_js_keeps_units_direction_and_the_order_of_history(project):
    first, second = project.git("rev-parse", "HEAD"), commit_a(project, 1000)
    runs = [{"commit": {"id": commit}, "date": date, "tool": "benchmarkjs", "benches": [
        {"name": "fib", "value": value, "unit": unit},
        {"name": "rate", "value": 5, "unit": "ops/sec"}]}
        for commit, date, value, unit in ((second, 1.6e12, 2, "us"), (first, 1.7e12, 1500, "ns"))]
    project.write({"data.js": "window.BENCHMARK_DATA = " + json.dumps({"entries": {"JS": runs}})})
    project.perfgate("baseline", "import", "data.js", "--suite", "web", expect=0)
    cases = show(project).cases
    assert cases["web/fib"]["baseline"]["trend"]["values"] == [1500, 2000]
    assert cases["web/rate"]["better"] == "higher"


def test_a_spreadsheets_table_reads_like_a_clean_one(project):
    project.write({"h.csv": "\ufeffOur history\r\n\r\nDate;Name;Value;Unit;Commit;Note\r\n"
                            '2024-01-02 10:30;"a;b";1,5;ms;r1;\r\n;;;;;\r\n'
                            '2024/01/03;"a;b";;ms;r2;\r\n'})
    assert "no value" in project.perfgate("baseline", "import", "h.csv", expect=0).stdout
    assert show(project).cases["a;b"]["head"]["median"] == 1.5e6


@pytest.mark.parametrize("row, complaint", [
    ("x,r2,01/02/2024,5,ns", "'01/02/2024' is not a date"),
    ('x,r2,2024-01-02,"1,234",ns', "'1,234' is not a number"),
    ("x,r2,2024-01-02,1,234,ns", "it has 6 cells"),
    ("x,r2,20240102103000,5,ns", "'20240102103000' is not a date"),
    ("x,1.23E+45,2024-01-02,5,ns", "a spreadsheet has turned the commit into the number"),
    ("x,,2024-01-02,5,ns", "there is no commit"),
    ("x,r2,2024-01-02,-5,ns", "the value is negative"),
])
def test_a_faulty_row_is_named_and_nothing_is_imported(project, row, complaint):
    project.write({"h.csv": f"name,commit,date,value,unit\nx,r1,2024-01-01,5,ns\n{row}\n"})
    run = project.perfgate("baseline", "import", "h.csv", expect=2)
    assert f"line 3: {complaint}" in run.stderr
    assert not (project.path / "baselines").exists()


@pytest.mark.parametrize("row, complaint", [
    ("x;r2;2024-01-02;5;\xb5s", "the name or unit is not UTF-8"),
    ("x;r2;2024-01-02;1.002;ns", "'1.002' has a '.' where earlier values have a ','"),
])
def test_what_a_spreadsheet_made_ambiguous_is_not_guessed(project, row, complaint):
    table = f"name;commit;date;value;unit\nx;r1;2024-01-01;998,5;ns\n{row}\n"
    (project.path / "h.csv").write_bytes(table.encode("cp1252"))
    run = project.perfgate("baseline", "import", "h.csv", expect=2)
    assert f"line 3: {complaint}" in run.stderr


def test_prune_keeps_the_newest_records_and_the_creep(project):
    for nanoseconds in (1000, 1005, 1010, 1015):
        commit_a(project, nanoseconds)
        refresh(project)
    newest = records(project)[-2:]
    run = project.perfgate("baseline", "prune", "--keep", "2", "--dry-run", expect=0)
    assert "Would remove 2 of 4" in run.stdout and len(records(project)) == 4
    project.perfgate("baseline", "prune", "--keep", "2", expect=0)
    assert records(project) == newest

    commit_a(project, 1030)
    assert refresh(project, expect=1).verdicts == {A: "regressed", B: "unchanged"}
