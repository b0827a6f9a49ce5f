"""One issue per culprit, from opening to closing."""
import pytest
from fake_github import BOT
from github_support import LABEL, NUMBER, job, pull, write_result

pytest_plugins = ["github_fixture"]
FIRST, SECOND = "d4" * 20, "e5" * 20


@pytest.fixture
def night(empty_project, github):
    def night(cases, *culprits, kind="refresh"):
        path = write_result(empty_project, cases, kind=kind, culprits=[
            {"candidates": commits, "cases": names,
             "effects": [{"name": name, "metric": "time", "change": 0.3} for name in names]}
            for commits, names in culprits])
        empty_project.perfgate("post", path, expect=0,
                               env=job(empty_project, "schedule", {}, github))
        return [issue["state"] for issue in github.issues]
    return night


def test_each_culprit_has_one_issue_until_all_its_cases_are_cleared(night, github):
    slow = dict.fromkeys(["s/a", "s/b", "s/c"], "regressed")
    for _ in range(2):
        assert night(slow, ([FIRST], ["s/a", "s/b"]), ([SECOND], ["s/c"])) == ["open", "open"]
    assert "s/a" in github.issues[0]["body"] and "s/b" in github.issues[0]["body"]
    assert github.count("PATCH") == 0
    mixed = {"s/a": "unchanged", "s/b": "inconclusive", "s/c": "accepted"}
    assert night(mixed) == ["open", "closed"]
    assert night({"s/other": "unchanged"}) == ["open", "closed"]
    assert night({"s/b": "unchanged"}, kind="bisect") == ["open", "closed"]
    assert night({"s/b": "improved"}) == ["closed", "closed"]
    assert night(slow, ([SECOND], ["s/c"])) == ["closed", "open"]


def test_narrowing_the_candidates_keeps_the_issue(night):
    night({"s/a": "regressed"}, ([FIRST, SECOND], ["s/a"]))
    assert night({"s/a": "regressed"}, ([FIRST], ["s/a"])) == ["open"]


def test_what_a_person_closed_stays_closed(night, github):
    night({"s/a": "regressed"}, ([FIRST], ["s/a"]))
    github.issues[0]["state"] = "closed"
    assert night({"s/a": "regressed"}, ([FIRST], ["s/a"])) == ["closed"]


def test_a_lost_answer_and_many_other_issues_cause_no_second_one(night, github):
    github.fail("POST .*issues", 502, stored=True)
    assert night({"s/a": "regressed"}, ([FIRST], ["s/a"])) == ["open"]
    github.add_issue("A copy", github.issues[0]["body"], "stranger")
    for _ in range(120):
        github.add_issue("Something else", "Hello", BOT)
    assert night({"s/a": "regressed"}, ([FIRST], ["s/a"])) == ["open"] * 122
    assert night({"s/a": "unchanged"}) == ["closed"] + ["open"] * 121


def test_thousands_of_cases_fit(night):
    names = [f"s/{'x' * 60}/{i}" for i in range(2500)]
    assert night(dict.fromkeys(names, "regressed"), ([FIRST], names)) == ["open"]
    assert night(dict.fromkeys(names, "unchanged")) == ["closed"]


@pytest.mark.parametrize("labels, code, states", [(LABEL, 0, []), ([], 1, ["open"])])
def test_a_real_refresh_honours_the_label_of_a_squashed_fork(project, github, labels, code, states):
    env = job(project, "schedule", {}, github)
    project.perfgate("baseline", "refresh", "--post", env=env, expect=0)
    project.commit(message="Keep the baseline")
    squashed = project.commit(message="Slower\n\nPerfgate-Accept: *", costs={"a": 1300, "b": 2000})
    project.commit({"later": "work"})
    github.pulls[NUMBER] = pull(fork=True, labels=labels, merged=True)
    github.pulls_of_commit[squashed] = NUMBER
    project.perfgate("baseline", "refresh", "--post", env=env, expect=code)
    assert [issue["state"] for issue in github.issues] == states
