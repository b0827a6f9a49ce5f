"""`perfgate post` under workflow_run, where the result is a stranger's."""
import pytest
from github_support import FORK_ID, HEAD, LABEL, NUMBER, job, pull, write_result

pytest_plugins = ["github_fixture"]


@pytest.fixture
def post(empty_project, github):
    github.pulls[NUMBER] = pull(fork=True)
    run = {"id": 41, "run_attempt": 1, "event": "pull_request", "head_sha": HEAD,
           "head_repository": {"id": FORK_ID}, "pull_requests": []}

    def post(cases, expect=0, **more):
        write_result(empty_project, cases, "artifact/result.json",
                     **{"pull_request": NUMBER, **more})
        empty_project.write({"artifact/report.md": "@everyone"})
        return empty_project.perfgate("post", "artifact", expect=expect, env=job(
            empty_project, "workflow_run", {"workflow_run": run}, github))
    return post


def test_it_is_rendered_again_for_the_run_that_measured(post, github):
    post({"s/a": "regressed"})
    (comment,) = github.comments
    assert comment["number"] == NUMBER and "run=41 " in comment["body"]
    assert "s/a" in comment["body"] and "@everyone" not in comment["body"]
    assert [(s["sha"], s["state"]) for s in github.statuses] == [(HEAD, "failure")]


@pytest.mark.parametrize("claim", [{"pull_request": 8}, {"pull_request": 9}, {"pull_request": 10},
                                   {"pull_request": 0}, {"kind": "refresh"}, {"schema": 2},
                                   {"warnings": 3}], ids=str)
def test_a_result_that_does_not_match_the_event_writes_nothing(post, github, claim):
    github.pulls[8] = pull(number=8, fork=True, head="e5" * 20)
    github.pulls[9] = pull(number=9, fork=False)
    post({"s/a": "unchanged"}, expect=2, **claim)
    assert github.count("POST|PATCH|DELETE") == 0


def test_a_claimed_pass_is_worked_out_again(post, github):
    post({"s/a": "regressed"}, verdict="pass")
    assert github.statuses[0]["state"] == "failure"


@pytest.mark.parametrize("labels, state", [([], "failure"), (LABEL, "success")])
def test_only_the_label_upholds_an_acceptance(post, github, labels, state):
    github.pulls[NUMBER]["labels"] = labels
    post({"s/a": "accepted"})
    assert github.statuses[0]["state"] == state
