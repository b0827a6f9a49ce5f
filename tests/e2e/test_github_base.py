"""The base and the acceptances of each event, on a checkout like the one in CI."""
import pytest
from conftest import CONFIG, Project
from github_support import LABEL, NUMBER, job, pull, pull_job

pytest_plugins = ["github_fixture"]
SLOW_A, SLOW_BOTH = {"a": 1300, "b": 2000}, {"a": 1300, "b": 2600}
A, B = "s/work/case=a", "s/work/case=b"
ACCEPT_A = "Trade speed\n\n    Perfgate-Accept: */case=a \r\n\nMore words"


def checkout(origin, commit):
    clone = Project(origin.path.parent / "checkout", origin.env)
    clone.path.mkdir()
    clone.git("init", "-q")
    clone.git("remote", "add", "origin", origin.path.as_uri())
    clone.git("fetch", "-q", "--depth=1", "origin", commit)
    clone.git("checkout", "-q", "--detach", commit)
    return clone


class Change:
    """A branch of two commits and its test merge, while main moves on."""

    def __init__(self, origin, costs=None, message="Work"):
        self.start = origin.git("rev-parse", "HEAD")
        origin.git("checkout", "-qb", "topic")
        origin.commit(message=message, costs=costs)
        self.head = origin.commit({"notes": "more"})
        origin.git("checkout", "-q", "main")
        self.tip = origin.commit({"other": "work"}, "Theirs\n\nPerfgate-Accept: *")
        origin.git("checkout", "-qb", "merged")
        origin.git("merge", "-q", "--no-ff", "--no-edit", "topic")
        self.merge = origin.git("rev-parse", "HEAD")


def base_of(clone, env, *options):
    return clone.perfgate("check", *options, env=env, expect=0).result["base"]["commit"]


@pytest.mark.parametrize("checked_out, base", [("merge", "tip"), ("head", "start")])
def test_a_pull_request_is_not_compared_with_the_payloads_base(project, checked_out, base):
    change = Change(project)
    clone = checkout(project, getattr(change, checked_out))
    stale = change.start if base == "tip" else change.tip
    env = pull_job(clone, about=pull(change.head, stale), GITHUB_SHA=change.merge)
    assert base_of(clone, env) == getattr(change, base)
    assert clone.git("for-each-ref") == ""


@pytest.mark.parametrize("before, base", [("start", "start"), ("head", "start"), ("0" * 40, "tip"),
                                          ("f" * 40, "tip")],
                         ids=["plain", "forced", "new", "gone"])
def test_a_push(project, before, base):
    change = Change(project)
    project.git("checkout", "-qb", "pushed", "main")
    project.commit({"one": ""})
    after = project.commit({"two": ""})
    clone = checkout(project, after)
    payload = {"before": getattr(change, before, before), "after": after}
    assert base_of(clone, job(clone, "push", payload, GITHUB_SHA=after)) == getattr(change, base)


def test_a_schedule_takes_the_parent_though_a_step_left_a_file(project):
    change = Change(project)
    clone = checkout(project, change.tip)
    clone.write({"left": "behind"})
    assert base_of(clone, job(clone, "schedule", {}, GITHUB_SHA=change.tip)) == change.start


def test_a_named_branch_is_fetched_and_an_unknown_one_refused(project):
    change = Change(project)
    clone = checkout(project, change.head)
    env = job(clone, "workflow_dispatch", {}, GITHUB_SHA=change.head)
    assert base_of(clone, env, "--base", "origin/main") == change.tip
    assert "nowhere" in clone.perfgate("check", "--base", "nowhere", env=env, expect=2).stderr


def test_outside_ci_and_under_another_repositorys_event(project):
    change = Change(project)
    project.git("checkout", "-q", "topic")
    assert base_of(project, {}) == base_of(project, pull_job(project)) == change.start
    project.git("checkout", "-q", "main")
    assert base_of(project, {}) == change.start
    project.write({"uncommitted": ""})
    assert base_of(project, {}) == change.tip


def test_pull_request_target_does_not_pass_the_base_branch_off_as_the_change(project):
    change = Change(project)
    clone = checkout(project, change.tip)
    env = job(clone, "pull_request_target", {"pull_request": pull(change.head, change.tip)},
              GITHUB_SHA=change.tip)
    assert "pull_request_target" in clone.perfgate("check", env=env, expect=2).stderr


ACCEPTANCES = pytest.mark.parametrize("fork, labels, verdicts", [
    (False, [], ["accepted", "regressed"]), (True, [], ["regressed", "regressed"]),
    (True, LABEL, ["accepted", "accepted"])], ids=["line", "fork's line", "label"])


def verdicts_of(clone, env):
    run = clone.perfgate("check", env=env)
    assert run.code == ("regressed" in run.verdicts.values()), run
    return [run.verdicts[A], run.verdicts[B]]


@ACCEPTANCES
def test_acceptance_in_a_pull_request(project, fork, labels, verdicts):
    change = Change(project, SLOW_BOTH, ACCEPT_A)
    clone = checkout(project, change.merge)
    about = pull(change.head, change.start, fork, labels)
    assert verdicts_of(clone, pull_job(clone, about=about, GITHUB_SHA=change.merge)) == verdicts


def queue_job(clone, change, github):
    group = {"head_sha": change.merge, "base_sha": change.tip,
             "head_ref": f"refs/heads/gh-readonly-queue/main/pr-{NUMBER}-{change.tip}"}
    return job(clone, "merge_group", {"merge_group": group}, github, GITHUB_SHA=change.merge)


@ACCEPTANCES
def test_acceptance_in_the_merge_queue(project, github, fork, labels, verdicts):
    change = Change(project, SLOW_BOTH, ACCEPT_A)
    clone = checkout(project, change.merge)
    github.pulls[NUMBER] = pull(change.head, change.start, fork, labels)
    assert verdicts_of(clone, queue_job(clone, change, github)) == verdicts


def test_a_failed_look_up_accepts_nothing_and_says_so(project, github):
    change = Change(project, SLOW_A, ACCEPT_A)
    clone = checkout(project, change.merge)
    github.fail("pulls", 403)
    run = clone.perfgate("check", env=queue_job(clone, change, github), expect=1)
    assert "403" in " ".join(run.result["warnings"])


@ACCEPTANCES
def test_acceptance_after_a_squash(project, github, fork, labels, verdicts):
    before = project.git("rev-parse", "HEAD")
    after = project.commit(message=ACCEPT_A, costs=SLOW_BOTH)
    github.pulls[NUMBER] = pull(fork=fork, labels=labels, merged=True)
    github.pulls_of_commit[after] = NUMBER
    env = job(project, "push", {"before": before, "after": after}, github, GITHUB_SHA=after)
    assert verdicts_of(project, env) == verdicts


def test_a_line_that_matches_nothing_is_pointed_out(project):
    project.commit(message="Slower\n\nPerfgate-Accept: s/* on purpose", costs=SLOW_A)
    assert "s/* on purpose" in " ".join(project.perfgate("check", expect=1).result["notes"])


def test_check_posts_and_keeps_the_token_from_the_build(project, github):
    project.commit({"perfgate.yml": "build: env; exit 1\nsuites: {s: {run: ./fake}}\n"})
    run = project.perfgate("check", "--post", env=pull_job(project, github), expect=2)
    assert [status["state"] for status in github.statuses] == ["error"]
    assert "ghs_" not in run.stdout + run.stderr + run.report() + github.comments[0]["body"]


@pytest.mark.parametrize("command, code", [(["check", "--post"], 1),
                                           (["post", "perfgate-report"], 0)])
def test_the_chart_is_on_the_baseline_branch_but_never_a_forks(project, github, command, code):
    origin = project.path.parent / "origin.git"
    project.git("init", "-q", "--bare", origin)
    project.git("remote", "add", "origin", origin)
    project.commit({"perfgate.yml": CONFIG + "baseline: {branch: data}\n"}, costs=SLOW_A)
    project.perfgate("check", "--post", env=pull_job(project, github, pull(fork=True)), expect=1)
    assert ".svg?raw" not in github.comments[0]["body"] and project.git("ls-remote", "origin") == ""

    project.perfgate(*command, env=pull_job(project, github), expect=code)
    commit = project.git("-C", origin, "rev-parse", "data")
    assert f"/blob/{commit}/charts/latest.svg?raw=true" in github.comments[0]["body"]
    assert "<svg" in project.git("-C", origin, "show", "data:charts/latest.svg")
