"""perfgate bisect, on histories whose costs are exact."""

import base64
import http.server
import json
import subprocess
import threading
from pathlib import Path

import pytest

from conftest import CONFIG, PERFGATE, Project

A, B = "s/work/case=a", "s/work/case=b"
BUILT = "build: test ! -e broken\n" + CONFIG


def history(project, length, changes, files=None):
    """Commit 0 is HEAD. `changes` maps a commit's number to the costs that hold from there on."""
    commits = [project.git("rev-parse", "HEAD")]
    costs = {"a": 1000, "b": 2000}
    for number in range(1, length + 1):
        costs = {name: how for name, how in {**costs, **changes.get(number, {})}.items() if how}
        commits.append(project.commit({"number": str(number), **(files or {}).get(number, {})},
                                      f"Change {number}", costs))
    return commits


def blamed(run):
    return {tuple(culprit["candidates"]): sorted(culprit["cases"])
            for culprit in run.result["culprits"]}


def test_names_the_commit_with_its_size_and_leaves_the_checkout_alone(project):
    commits = history(project, 16, {11: {"a": 1200}})
    project.git("bisect", "start", commits[-1], commits[0])
    project.write({"notes.txt": "unsaved work"})

    def state():
        return [project.git(*command.split())
                for command in ("bisect log", "show-ref --head", "status --porcelain")]

    before = state()
    run = project.perfgate("bisect", commits[0], commits[-1], expect=1)
    (culprit,) = run.result["culprits"]
    (effect,) = culprit["effects"]
    assert blamed(run) == {(commits[11],): [A]}
    assert (culprit["author"], culprit["subject"]) == ("Tester", "Change 11")
    assert culprit["files"] == ["costs.txt", "number"]
    assert effect["change"] == pytest.approx(0.2) and effect["share"] == pytest.approx(1)
    assert 0.02 < effect["interval"][0] <= effect["change"] <= effect["interval"][1]
    assert run.result["builds"] == 6
    assert run.verdicts == {A: "regressed", B: "unchanged"}
    (trail,) = run.result["bisection"]["trails"]
    for point in trail["points"]:
        assert point["change"] == pytest.approx(0.2 * (point["position"] >= 11), abs=1e-4)
    assert commits[11][:7] in run.stdout and "Change 11" in run.report()
    assert "left)" in run.stderr
    assert state() == before


def test_no_slowdown_names_nobody(project):
    commits = history(project, 4, {1: {"a": 1500}, 3: {"a": 1000}})
    run = project.perfgate("bisect", commits[0], commits[-1], expect=0)
    assert run.result["culprits"] == [] and run.result["builds"] == 2
    assert run.result["verdict"] == "pass"


def test_notices_swapped_ends(project):
    commits = history(project, 3, {2: {"a": 1500}})
    run = project.perfgate("bisect", commits[-1], commits[0], expect=0)
    assert f"perfgate bisect {commits[0][:12]} {commits[-1][:12]}" in run.report()
    assert run.result["culprits"] == []


def test_several_culprits_for_several_cases(project):
    commits = history(project, 12, {3: {"a": 1100, "b": 2400}, 4: {"a": 1210}, 9: {"b": 3000}})
    run = project.perfgate("bisect", commits[0], commits[-1], expect=1)
    assert blamed(run) == {(commits[3],): [A, B], (commits[4],): [A], (commits[9],): [B]}
    shares = [effect["share"] for culprit in run.result["culprits"]
              for effect in culprit["effects"] if effect["name"] == A]
    assert shares == pytest.approx([0.5, 0.5], abs=0.01)

    narrowed = project.perfgate("bisect", commits[0], commits[-1], "--filter", "*=b", expect=1)
    assert blamed(narrowed) == {(commits[3],): [B], (commits[9],): [B]}


def test_a_slope_is_described_and_accuses_nobody(project):
    costs = {4: 1010, 5: 1020, 6: 1038, 7: 1048, 8: 1058, 9: 1068}
    commits = history(project, 16, {number: {"a": cost} for number, cost in costs.items()})
    run = project.perfgate("bisect", commits[0], commits[-1], "--strict", expect=3)
    (slope,) = run.result["bisection"]["slopes"]
    assert run.result["culprits"] == []
    assert slope["from"] == commits[3] and slope["to"] in commits[9:]
    assert slope["effect"]["change"] == pytest.approx(0.068)
    assert slope["steps"][0]["candidates"] == [commits[6]]


def test_a_reverted_commit_is_not_blamed(project):
    commits = history(project, 8, {2: {"a": 2000}, 6: {"a": 1000}, 7: {"a": 1100}})
    run = project.perfgate("bisect", commits[0], commits[-1], expect=1)
    assert blamed(run) == {(commits[7],): [A]}
    assert "took back" in run.report()


def test_steps_around_commits_that_cannot_be_measured(project):
    project.commit({"perfgate.yml": BUILT})
    commits = history(project, 12,
                      {3: {"a": "1000 crash"}, 4: {"a": None}, 5: {"a": 1000}, 8: {"a": 1300}},
                      {6: {"broken": ""}, 7: {"broken": None}})
    run = project.perfgate("bisect", commits[0], commits[-1], expect=1)
    assert blamed(run) == {(commits[8],): [A]}


def test_broken_commits_that_hide_the_culprit_are_candidates(project):
    project.commit({"perfgate.yml": BUILT})
    commits = history(project, 12, {4: {"a": None}, 5: {"a": "1300 crash"}, 6: {"a": 1300}},
                      {6: {"broken": ""}, 7: {"broken": None}})
    run = project.perfgate("bisect", commits[0], commits[-1], expect=1)
    assert blamed(run) == {tuple(commits[4:8]): [A]}
    for cause in ("lacks the case", "fails the case", "does not build"):
        assert cause in run.result["culprits"][0]["reason"]


def merge(project, branch):
    project.git("merge", "-q", "--no-ff", "-m", f"Merge {branch}", branch)
    return project.git("rev-parse", "HEAD")


def test_descends_into_a_merge_whose_branch_took_in_main(project):
    good = project.git("rev-parse", "HEAD")
    project.git("checkout", "-q", "-b", "topic")
    inside = history(project, 4, {2: {"a": 1300}})
    project.git("checkout", "-q", "main")
    project.commit({"other": "1"})
    project.git("checkout", "-q", "topic")
    merge(project, "main")
    project.commit({"more": "1"})
    project.git("checkout", "-q", "main")
    project.commit({"other": "2"})
    merged = merge(project, "topic")
    bad = project.commit({"other": "3"})

    run = project.perfgate("bisect", good, bad, expect=1)
    assert blamed(run) == {(inside[2],): [A]}
    assert run.result["culprits"][0]["merge"] == merged
    from_inside = project.perfgate("bisect", inside[1], bad, expect=1)
    assert blamed(from_inside) == blamed(run)


def test_a_merge_that_is_slower_than_both_parents_is_the_culprit(project):
    good = project.git("rev-parse", "HEAD")
    project.git("checkout", "-q", "-b", "topic")
    history(project, 2, {})
    project.git("checkout", "-q", "main")
    project.git("merge", "-q", "--no-ff", "--no-commit", "topic")
    merged = project.commit(costs={"a": 1300, "b": 2000})
    assert blamed(project.perfgate("bisect", good, merged, expect=1)) == {(merged,): [A]}


def test_good_on_another_branch(project):
    project.git("checkout", "-q", "-b", "release")
    good = project.commit({"fix": "1"})
    project.git("checkout", "-q", "main")
    commits = history(project, 4, {1: {"a": 1300}})
    run = project.perfgate("bisect", good, commits[-1], expect=1)
    assert blamed(run) == {(commits[1],): [A]}
    assert "where they parted" in run.report()


def test_history_from_before_the_benchmark(project):
    program = (project.path / "fake").read_bytes()
    project.commit({"perfgate.yml": None, "fake": None})
    commits = history(project, 6, {4: {"b": 2500}})
    (project.path / "fake").write_bytes(program)
    (project.path / "fake").chmod(0o755)

    project.write({"perfgate.yml": CONFIG})
    assert "sources" in project.perfgate("bisect", commits[0], commits[-1], expect=2).stderr
    project.write({"perfgate.yml": CONFIG + "    sources: [fake]\n"})
    run = project.perfgate("bisect", commits[0], commits[-1], expect=1)
    assert blamed(run) == {(commits[4],): [B]}


def test_follows_the_metric_that_regressed(project):
    project.commit({"perfgate.yml": CONFIG + "rules: [{match: '*=a', metrics: [time, memory]}]\n"})
    commits = history(project, 4, {1: {"a": "1000 memory 4000000"},
                                   3: {"a": "1000 memory 16000000"}})
    run = project.perfgate("bisect", commits[1], commits[-1], "--filter", A, "--threshold", "30%",
                           expect=1)
    assert blamed(run) == {(commits[3],): [A]}
    assert run.result["culprits"][0]["effects"][0]["metric"] == "memory"


@pytest.fixture
def interrupted(project, tmp_path):
    """A search that was killed while it built its third commit inside the range."""
    pid = tmp_path / "pid"
    script = f"if test -e stop && test -e {pid}; then kill -KILL $(cat {pid}); sleep 60; fi"
    project.commit({"perfgate.yml": f"build: {json.dumps(script)}\n{CONFIG}"})
    commits = history(project, 16, {11: {"a": 1200}}, {10: {"stop": ""}, 11: {"stop": None}})
    launcher = tmp_path / "launcher"
    launcher.write_text(f'#!/bin/sh\necho $$ > {pid}\nexec {PERFGATE} "$@"\n')
    launcher.chmod(0o755)
    project.perfgate("bisect", commits[0], commits[-1], program=launcher, expect=-9)
    pid.unlink()
    return commits


def bookmarks(project):
    return list(Path(project.env["PERFGATE_CACHE"]).glob("bisect/*.json"))


def test_goes_on_where_it_stopped(project, interrupted):
    project.write({"notes.txt": "other work"})
    run = project.perfgate("bisect", interrupted[0], interrupted[-1], expect=1)
    assert blamed(run) == {(interrupted[11],): [A]}
    assert run.verdicts == {A: "regressed", B: "unchanged"}
    assert "Comparing the ends" not in run.stderr
    assert f"trying {interrupted[8][:10]}" not in run.stderr
    assert run.result["builds"] == 2
    assert bookmarks(project) == []


def test_a_damaged_bookmark_starts_the_search_again(project, interrupted):
    (bookmark,) = bookmarks(project)
    bookmark.write_text(bookmark.read_text()[:200])
    run = project.perfgate("bisect", interrupted[0], interrupted[-1], expect=1)
    assert "starting again" in run.stderr
    assert blamed(run) == {(interrupted[11],): [A]}


def test_the_deadline_is_never_a_pass(project):
    project.commit({"perfgate.yml": "build: if test -e slow; then sleep 200; fi\n" + CONFIG})
    commits = history(project, 2, {2: {"a": 1200}}, {1: {"slow": ""}, 2: {"slow": None}})
    run = project.perfgate("bisect", commits[0], commits[-1], "--deadline", "2s", expect=2)
    assert "deadline" in run.stdout + run.stderr


def shallow_clone(project):
    path = project.path.with_name("clone")
    subprocess.run(["git", "clone", "-q", "--depth=1", project.path.as_uri(), path],
                   env=project.env, check=True)
    return Project(path, project.env)


def test_a_shallow_clone_is_deepened(project):
    commits = history(project, 6, {2: {"a": 1200}})
    clone = shallow_clone(project)
    assert "git fetch --unshallow" in clone.perfgate("bisect", "HEAD~6", "HEAD", expect=2).stderr
    assert blamed(clone.perfgate("bisect", commits[0], "HEAD", expect=1)) == {(commits[2],): [A]}


@pytest.mark.parametrize("path, offered", [("", True), ("/elsewhere", False)])
def test_a_fetch_offers_the_token_only_to_its_server(project, path, offered):
    seen = []

    class Refusal(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append(self.headers.get("Authorization"))
            self.send_error(404)

    commits = history(project, 1, {})
    clone = shallow_clone(project)
    with http.server.HTTPServer(("127.0.0.1", 0), Refusal) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        clone.git("remote", "set-url", "origin", f"{url}/owner/name")
        run = clone.perfgate("bisect", commits[0], "HEAD", expect=2, env={
            "GITHUB_TOKEN": "a-token", "GITHUB_SERVER_URL": url + path, "no_proxy": "*"})
        server.shutdown()
    login = base64.b64encode(b"x-access-token:a-token").decode()
    assert set(seen) == {f"Basic {login}" if offered else None}
    assert "git fetch --unshallow" in run.stderr and login not in run.stderr


def test_ends_that_cannot_be_used(project):
    project.commit({"perfgate.yml": BUILT})
    commits = history(project, 2, {}, {1: {"broken": ""}, 2: {"broken": None}})
    for good, bad, cause in [("HEAD", "HEAD", "same commit"), ("nowhere", "HEAD", "nowhere"),
                             (commits[0], commits[1], "does not build"),
                             (commits[1], commits[2], "does not build")]:
        assert cause in project.perfgate("bisect", good, bad, expect=2).stderr
