"""The nightly refresh: creep, acceptances, and how a reference moves."""
import json
import os

import pytest
from baseline_support import A, B, commit_a, configure, last_entries, records, refresh, show
from conftest import CONFIG
from github_support import LABEL, job, pull
from pytest import approx

pytest_plugins = ["github_fixture"]
SLOW_MACHINE = {"PERFGATE_MACHINE": "slow", "FAKE_SPEED": "1.3"}


def night(project, nanoseconds, message="A change", expect=0, env=None):
    commit_a(project, nanoseconds, message)
    return refresh(project, expect=expect, env=env)


def test_the_first_refresh_records_and_leaves_the_code_unchanged(project):
    head = project.git("rev-parse", "HEAD")
    assert refresh(project).verdicts == {A: "new", B: "new"}
    record = json.loads(records(project)[0].read_text())
    assert (record["schema"], record["commit"]) == (1, head) and record["machine"]["toolchain"]
    assert last_entries(project)[A]["median"] == approx(1000)

    again = refresh(project)
    assert again.verdicts == {A: "unchanged", B: "unchanged"} and "warnings" not in again.result
    assert "label" not in project.perfgate("run", expect=0).result["head"]


def test_uncommitted_code_is_never_recorded(project):
    project.write({"costs.txt": "a 5000\nb 2000\n"})
    assert "uncommitted changes were not measured" in refresh(project).report()
    assert last_entries(project)[A]["median"] == approx(1000)


def test_ten_small_slowdowns_are_caught_across_machines(project):
    refresh(project)
    for step in range(1, 11):
        commit_a(project, 1000 * 1.01 ** step)
        assert project.perfgate("check", "--filter", A, expect=0).verdicts == {A: "unchanged"}
        run = refresh(project, expect=None, env=SLOW_MACHINE if step % 2 else None)
        assert run.code == int(step > 2) or step == 2
    assert run.verdicts == {A: "regressed", B: "unchanged"}
    assert run.cases[A]["change"] == approx(1.01 ** 10 - 1, abs=1e-3)

    trend = show(project).cases[B]
    assert max(trend["baseline"]["trend"]["values"]) == approx(2600)
    assert trend["baseline"]["trend"]["levels"] == approx([2000] * 11) and trend["steps"] == []


def test_a_regression_stays_until_it_is_undone_and_is_bisected_once(project):
    configure(project, "baseline:\n  window: 2\n")
    refresh(project)
    commit_a(project, 1000)
    culprit = commit_a(project, 1100)
    for runner in "abc":
        commit_a(project, 1100)
        run = refresh(project, expect=1, env={"PERFGATE_CACHE": str(project.path.parent / runner)})
        assert [found["candidates"] for found in run.result["culprits"]] == [[culprit]]
    assert len(records(project, "bisected")) == 1
    assert run.result["builds"] == 2
    assert night(project, 1000).verdicts[A] == "unchanged"


def test_a_search_that_meets_the_deadline_goes_on_the_next_night(project):
    configure(project, "build: test ! -e slow || sleep $NAP\n")
    refresh(project)
    project.write({"slow": ""})
    culprit = commit_a(project, 1100)
    project.write({"slow": None})
    commit_a(project, 1100)

    # The culprit's build outlasts every deadline; a slow machine needs a later one to reach it.
    for seconds in (2, 8, 32, 128):
        run = refresh(project, "--deadline", f"{seconds}s", expect=None, env={"NAP": "600"})
        if run.code == 1 and "next refresh goes on" in run.report():
            break
    assert run.code == 1 and "culprits" not in run.result and "next refresh goes on" in run.report()
    run = refresh(project, expect=1, env={"NAP": "0"})
    assert run.result["culprits"][0]["candidates"] == [culprit]


def test_a_crept_case_that_cannot_be_measured_stays_crept(project):
    refresh(project)
    night(project, 1100, expect=1)
    assert night(project, "1100 skip", expect=1).verdicts[A] == "regressed"


@pytest.mark.parametrize("spoilt", ["", '{"schema":2}'])
def test_unreadable_records_forgive_nothing(project, spoilt):
    refresh(project)
    night(project, 1100, expect=1)
    for path in records(project):
        path.write_text(spoilt)
    project.commit(costs={"a": 1100, "b": 1800, "c": 5})

    run = refresh(project, expect=1)
    assert run.verdicts == {A: "regressed", B: "improved", "s/work/case=c": "new"}
    assert "no readable record" in run.report()
    assert refresh(project, expect=1).cases[A]["change"] == approx(0.1, abs=1e-3)


def test_an_unreadable_record_of_a_vanished_commit_has_to_be_deleted(project):
    refresh(project)
    [path] = records(project)
    path.unlink()
    path = path.with_name(path.name.replace(project.git("rev-parse", "HEAD")[:12], "0" * 12))
    path.write_text("")
    assert path.name in refresh(project, expect=2).stderr and records(project) == [path]
    path.unlink()
    assert refresh(project).verdicts == {A: "new", B: "new"}


def test_an_import_in_another_unit_forgives_nothing(project):
    refresh(project)
    slow = night(project, 1100, expect=1).result["head"]["commit"]
    (project.path.parent / "h.csv").write_text(
        f"name,commit,date,value,unit\n{A},{slow},2024-01-01,5,cycles\n")
    project.perfgate("baseline", "import", "../h.csv", expect=0)
    assert refresh(project, expect=1).verdicts[A] == "regressed"


def test_an_acceptance_does_not_clear_the_creep_before_it(project):
    refresh(project)
    night(project, 1100, expect=1)
    commit_a(project, 1320, "Safer\n\nPerfgate-Accept: *")
    just_above_the_threshold = 1200 * 1.02001
    assert night(project, just_above_the_threshold, expect=1).verdicts[A] == "regressed"


def test_accept_covers_what_the_refresh_saw_and_nothing_later(project):
    refresh(project)
    night(project, 1200, expect=1)
    later = project.commit(costs={"a": 1320, "b": 2200})
    accepted = project.perfgate("baseline", "accept", "*", "--reason", "safer", expect=0)
    assert "+20.0%" in accepted.stdout and B not in accepted.stdout

    run = refresh(project, expect=1)
    assert [run.cases[name]["change"] for name in (A, B)] == approx([0.1, 0.1], abs=1e-3)
    assert [found["candidates"] for found in run.result["culprits"]] == [[later]]
    assert night(project, 1200).verdicts == {A: "unchanged", B: "unchanged"}
    marks = show(project).cases[A]["baseline"]["acceptances"]
    assert [mark["reason"] for mark in marks] == ["safer"]


def test_accept_before_the_refresh_keeps_the_trend(project):
    refresh(project)
    slow = commit_a(project, 1200)
    project.perfgate("baseline", "accept", A, "--reason", "safer", expect=0)
    assert night(project, 1200).verdicts[A] == "accepted"
    assert (last_entries(project)[A]["reference"], last_entries(project)[A]["level"]) == (
        slow, approx(1.2))


def test_accept_needs_a_reason_and_a_case(project):
    refresh(project)
    assert "--reason" in project.perfgate("baseline", "accept", A, expect=2).stderr
    assert "'x'" in project.perfgate("baseline", "accept", "x", "--reason", "r", expect=2).stderr


def test_a_message_covers_its_own_slowdown_alone(project):
    refresh(project)
    commit_a(project, 1015)
    commit_a(project, 1218, f"Squashed\n\n* Check bounds\n\nPerfgate-Accept: {A}\n\n* Tidy up")
    assert night(project, 1218).verdicts == {A: "accepted", B: "unchanged"}

    run = night(project, 1236, expect=1)
    assert run.cases[A]["change"] == approx(0.03, abs=1e-3)
    assert last_entries(project)[A]["level"] == approx(1.236)


def test_a_message_does_not_cover_other_slowdowns_of_the_same_day(project):
    refresh(project)
    earlier = commit_a(project, 1100)
    commit_a(project, 1320, "Safer\n\nPerfgate-Accept: *")
    later = commit_a(project, 1452)
    run = refresh(project, expect=1)
    assert run.cases[A]["change"] == approx(0.21, abs=1e-3)
    assert {found["candidates"][0] for found in run.result["culprits"]} == {earlier, later}


def test_a_label_covers_its_pull_request(project, github):
    refresh(project)
    github.pulls[7] = pull(labels=LABEL, merged=True)
    github.pulls_of_commit[commit_a(project, 1200)] = 7
    run = night(project, 1200, env=job(project, "schedule", {}, github))
    assert run.verdicts[A] == "accepted" and "label" in run.cases[A]["reason"]
    night(project, 1300, expect=1)


def test_a_lasting_gain_is_kept_and_a_lucky_build_is_not(project):
    refresh(project)
    night(project, 900)
    refresh(project)
    refresh(project)
    night(project, 1000)
    for _ in range(3):
        assert night(project, 900).verdicts[A] == "improved"
    assert night(project, 1000, expect=1).cases[A]["change"] == approx(1 / 9, abs=1e-3)


def test_a_reference_that_no_longer_builds_is_replaced_with_its_creep(project):
    project.write({"era": "1"})
    configure(project, "build: test $(cat era) -ge ${OLDEST:-0}\n")
    refresh(project)
    project.write({"era": "2"})
    second = night(project, 1015).result["head"]["commit"]

    run = night(project, 1030, expect=1, env={"OLDEST": "2", "CFLAGS": "-DTWO"})
    assert (run.cases[A]["base_commit"], run.cases[A]["change"]) == (second, approx(0.03, abs=1e-3))

    project.write({"era": "3"})
    newest = {"OLDEST": "3", "CFLAGS": "-DTHREE"}
    run = night(project, 1030, expect=1, env=newest)
    assert run.verdicts == {A: "regressed", B: "inconclusive"}
    assert night(project, 1000, env=newest).cases[A]["change"] == approx(0, abs=1e-3)


def test_references_are_merged_without_losing_creep(project):
    costs = {}
    for name in "abcde":
        costs = {known: 1010 for known in costs} | {name: 1000}
        project.commit(costs=costs)
        refresh(project)
    project.commit(costs={name: 1030 for name in costs})
    run = refresh(project, expect=1)
    assert len({case["base_commit"] for case in run.cases.values()}) <= 3
    assert [case["change"] for case in run.cases.values()] == approx([0.03] * 5, abs=1e-3)


def test_a_new_toolchain_shows_in_the_reference_itself(project, tmp_path):
    refresh(project)
    compiler = tmp_path / "bin/cc"
    compiler.parent.mkdir()
    compiler.write_text("#!/bin/sh\necho 'cc (Next) 99.1.0'\n")
    compiler.chmod(0o755)
    upgraded = {"PATH": f"{compiler.parent}:{os.environ['PATH']}", "FAKE_SPEED": "1.08"}

    run = night(project, 1000, env=upgraded)
    assert run.cases[A]["baseline"]["toolchain_change"] == approx(0.08, abs=1e-3)
    assert "toolchain has changed" in run.report()
    assert "toolchain_change" not in night(project, 1000, env=upgraded).cases[A]["baseline"]


def test_every_gated_metric_can_creep(project):
    def report(size):
        return json.dumps({"sort": {"latency": {"value": 100}, "file-size": {"value": size}}})

    project.commit({"out.json": report(1000), "perfgate.yml": (
        "suites:\n  j:\n    run: cat out.json\n    format: json\n"
        "rules:\n  - match: '*'\n    metrics: [time, file-size]\n")})
    refresh(project)
    project.commit({"out.json": report(1500)}, "Larger\n\nPerfgate-Accept: *")
    assert refresh(project).verdicts == {"j/sort": "accepted"}
    project.commit({"out.json": report(1650)})
    metric = refresh(project, expect=1).cases["j/sort"]["metrics"][0]
    assert (metric["metric"], metric["change"]) == ("file-size", approx(0.1))


def test_a_rewrite_of_all_history_forgives_nothing(project):
    refresh(project)
    night(project, 1100, expect=1)
    project.git("checkout", "-q", "--orphan", "rewritten")
    project.commit(message="Start again")
    project.git("branch", "-D", "main")
    assert refresh(project, expect=1).cases[A]["change"] == approx(0.1, abs=1e-3)

    project.git("reflog", "expire", "--expire=now", "--all")
    project.git("gc", "-q", "--prune=now")
    assert night(project, 1100, expect=1).cases[A]["change"] == approx(0.1, abs=1e-3)


def test_a_shallow_clone_fetches_its_reference_and_never_drops_it(project, tmp_path):
    refresh(project)
    project.commit(costs={"a": 1000, "b": 2000})
    project.commit(costs={"a": 1100, "b": 2000})
    project.git("clone", "-q", "--depth=1", f"file://{project.path}", tmp_path / "shallow")
    shallow = type(project)(tmp_path / "shallow", project.env)

    shallow.git("remote", "rename", "origin", "away")
    assert "fetch-depth" in refresh(shallow, expect=2).stderr
    shallow.git("remote", "rename", "away", "origin")
    refresh(shallow, expect=1)
    assert refresh(shallow, expect=1).cases[A]["change"] == approx(0.1, abs=1e-3)


def test_shards_record_their_own_cases(project):
    for expect, nanoseconds in ((0, 1000), (1, 1100)):
        commit_a(project, nanoseconds)
        assert list(refresh(project, "--shard", "1/2", expect=expect).verdicts) == [A]
        assert list(refresh(project, "--shard", "2/2").verdicts) == [B]
    assert [case["baseline"]["trend"]["runs"] for case in show(project).cases.values()] == [
        [0, 2], [1, 3]]


def test_a_renamed_case_keeps_its_history_and_its_creep(project):
    refresh(project)
    night(project, 1100, expect=1)
    project.commit({"perfgate.yml": CONFIG + (
        "rules:\n  - match: 's/work/case=new-*'\n    renamed-from: 's/work/case=*'\n")},
        costs={"new-a": 1100, "new-b": 2000})
    assert refresh(project, expect=1).verdicts["s/work/case=new-a"] == "regressed"
    assert {name: len(case["baseline"]["trend"]["values"])
            for name, case in show(project).cases.items()} == {
        "s/work/case=new-a": 3, "s/work/case=new-b": 3}


def test_backfill_steps_over_broken_commits_and_resumes(project):
    start = configure(project, "build: test ! -e broken\n")
    commits = [commit_a(project, nanoseconds) for nanoseconds in (1000, 1000, 1100)]
    project.commit({"broken": ""})
    project.write({"broken": None})
    commit_a(project, 1100)

    project.perfgate("baseline", "backfill", f"{start}..{commits[1]}", expect=0)
    run = project.perfgate("baseline", "backfill", f"{start}..", expect=0)
    assert len(records(project)) == 4 and "was left out" in run.report()
    assert [(step["commit"], step["change"]) for step in run.cases[A]["steps"]] == [
        (commits[2], approx(0.1, abs=1e-3))]
    assert "swapped" in project.perfgate("baseline", "backfill", f"HEAD..{start}", expect=2).stderr


def test_backfill_before_the_first_record_joins_the_trend(project):
    start = project.git("rev-parse", "HEAD")
    for nanoseconds in (1000, 1200, 1200):
        commit_a(project, nanoseconds)
    refresh(project)
    run = project.perfgate("baseline", "backfill", f"{start}..", expect=0)
    assert run.cases[A]["baseline"]["trend"]["levels"] == approx([1000, 1200, 1200], rel=1e-3)
    refresh(project)
