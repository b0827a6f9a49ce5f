"""Exactly one comment and a status, whatever GitHub does."""
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from fake_github import BOT, TOKEN, FakeGitHub
from github_support import HEAD, MERGE, NUMBER, job, pull, pull_job, write_result

pytest_plugins = ["github_fixture"]
SLOW, WELL = {"s/slow": "regressed", "s/fine": "unchanged"}, {"s/fine": "unchanged"}


@pytest.fixture
def post(empty_project, github):
    def post(cases=SLOW, *options, expect=0, command="post", about=None, **variables):
        return empty_project.perfgate(
            command, write_result(empty_project, cases), *options, expect=expect,
            env=pull_job(empty_project, github, about, **variables))
    return post


def only_body(github):
    (comment,) = github.comments
    return comment["body"]


def test_the_comment_is_updated_in_place_and_the_status_is_on_the_head(post, github):
    post(SLOW)
    assert "s/slow" in only_body(github) and "actions/runs/9000000010" in only_body(github)
    post(WELL)
    assert "s/slow" not in only_body(github)
    assert [(s["sha"], s["context"], s["state"]) for s in github.statuses] == [
        (HEAD, "perfgate", "failure"), (HEAD, "perfgate", "success")]


def test_each_key_has_its_own_comment(post, github):
    for options in ([], ["--key", "gpu"], ["--key", "gpu-2"]) * 2:
        post(SLOW, *options)
    assert len(github.comments) == 3
    assert {s["context"] for s in github.statuses} == {"perfgate", "perfgate/gpu", "perfgate/gpu-2"}


def test_it_is_found_on_a_later_page_and_copies_by_others_are_left_alone(post, github):
    post(SLOW)
    copied = github.comments.pop()["body"]
    for login in ["stranger", None] * 120:
        github.add_comment(NUMBER, copied, login)
    github.add_comment(NUMBER, "Quoting: " + copied, BOT)
    github.add_comment(NUMBER, None, BOT)
    before = [dict(comment) for comment in github.comments]
    own = github.add_comment(NUMBER, copied, BOT)
    post(WELL)
    assert github.comments == before + [own] and "s/slow" not in own["body"]


@pytest.mark.parametrize("login, is_app", [("someone", False), ("own-app[bot]", True)])
def test_other_kinds_of_token_keep_one_comment_too(post, github, login, is_app):
    github.login, github.is_app = login, is_app
    post(SLOW)
    post(WELL)
    assert "s/slow" not in only_body(github)


@pytest.mark.parametrize("older", [{"GITHUB_RUN_ID": "9000000009", "GITHUB_RUN_ATTEMPT": "5"},
                                   {"GITHUB_RUN_ATTEMPT": "1"}])
def test_an_older_run_overwrites_neither_comment_nor_status(post, github, older):
    post(SLOW, GITHUB_RUN_ATTEMPT="2")
    post(WELL, **older)
    assert "s/slow" in only_body(github)
    assert [status["state"] for status in github.statuses] == ["failure"]


def test_an_older_run_still_sets_the_status_of_its_own_head(post, github):
    post(SLOW)
    post(WELL, about=pull(head="d4" * 20), GITHUB_RUN_ID="1")
    assert "s/slow" in only_body(github) and github.statuses[-1]["sha"] == "d4" * 20


def test_a_newer_run_that_writes_during_a_retry_is_not_overwritten(post, github):
    post(SLOW)
    newer = only_body(github).replace("run=9000000010", "run=9000000012")
    github.fail("PATCH", 502)
    github.fail("GET .*comments", before=lambda: None)
    github.fail("GET .*comments", before=lambda: github.comments[0].update(body=newer))
    post(WELL, GITHUB_RUN_ID="9000000011")
    assert only_body(github) == newer


def test_runs_that_create_at_once_end_with_one_comment(empty_project, github):
    path, env = write_result(empty_project, SLOW), pull_job(empty_project, github)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda run: empty_project.perfgate(
            "post", path, env={**env, "GITHUB_RUN_ID": run}, expect=0), "12"))
    assert len(github.comments) == 1


@pytest.mark.parametrize("rival, winner", [("9000000009", "9000000010"), ("9000000011",) * 2])
def test_of_two_comments_the_first_stays_with_the_later_text(post, github, rival, winner):
    post(SLOW, GITHUB_RUN_ID=rival)
    body = github.comments.pop()["body"]
    github.fail("POST .*comments", before=lambda: github.add_comment(NUMBER, body, BOT))
    post(WELL)
    assert f"run={winner} " in only_body(github)


def test_a_comment_deleted_meanwhile_is_written_anew(post, github):
    post(SLOW)
    github.fail("PATCH", before=github.comments.clear)
    post(WELL)
    assert "s/slow" not in only_body(github)


FAULTS = {
    "5xx": dict(status=503, times=3),
    "stored, then 502": dict(status=502, stored=True),
    "stored, then dropped": dict(stored=True),
    "not JSON": dict(status=200, stored=True, headers={"Content-Encoding": "junk"}),
    "403 retry-after": dict(status=403, headers={"Retry-After": "0"}),
    "429 retry-after": dict(status=429, headers={"Retry-After": "0"}),
    "403 used up": dict(status=403, headers={"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 1}),
    "429 used up": dict(status=429, headers={"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 1}),
}


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_passing_faults_end_with_one_comment(post, github, fault):
    for pattern in ("GET /user", "POST .*comments", "POST .*statuses"):
        github.fail(pattern, **fault)
    post(SLOW)
    assert "s/slow" in only_body(github) and github.statuses[-1]["state"] == "failure"
    assert not any(fault.times for fault in github.faults)


def test_a_stored_post_that_is_never_answered_is_not_repeated(post, github):
    github.fail("POST .*comments", stored=True, hangs=True)
    post(SLOW)
    assert len(github.comments) == github.count("POST .*comments") == 1


def test_a_renamed_repository_is_followed(post, github):
    github.renamed = True
    post(SLOW)
    post(WELL)
    assert "s/slow" not in only_body(github) and len(github.statuses) == 2


@pytest.mark.parametrize("status", [301, 307])
def test_the_token_follows_no_redirect_to_another_server(post, github, status):
    with FakeGitHub() as other:
        github.fail("comments", status, {"Location": other.url + "/user"}, times=9)
        assert "must not go" in post(SLOW, expect=2).stderr
        assert other.requests == []


def test_the_token_follows_no_page_link_to_another_server(post, github):
    with FakeGitHub() as other:
        github.by_id = lambda *_, **__: other.url + "/user"
        for _ in range(101):
            github.add_comment(NUMBER, "Hello", "stranger")
        assert "must not go" in post(SLOW, expect=2).stderr
        assert other.requests == []


def test_a_wait_beyond_all_patience_is_not_begun(post, github):
    reset = int(time.time()) + 3600
    github.fail(".", 403, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": reset},
                "API rate limit exceeded", times=99)
    assert "rate limit" in post(SLOW, expect=2).stderr
    assert len(github.requests) == 2


@pytest.mark.parametrize("cases, code", [(SLOW, 1), (WELL, 2)])
def test_a_failed_post_is_trouble_unless_a_case_regressed(post, github, cases, code):
    github.fail(".", 500, message=f"echoing {TOKEN}", times=99)
    run = post(cases, "--post", command="report", expect=code)
    assert "cannot post" in run.stderr and TOKEN[:12] not in run.stderr
    assert len(github.requests) == 7


def test_a_missing_permission_is_named(post, github):
    github.read_only = True
    assert "pull_requests=write" in post(WELL, "--post", command="report", expect=2).stderr


@pytest.mark.parametrize("cases, code", [(SLOW, 1), (WELL, 0)])
@pytest.mark.parametrize("who", [{"about": pull(fork=True)}, {"GITHUB_ACTOR": "dependabot[bot]"}])
def test_a_read_only_token_keeps_verdict_and_summary(post, github, tmp_path, cases, code, who):
    github.read_only = True
    run = post(cases, "--post", command="report", expect=code,
               GITHUB_STEP_SUMMARY=str(tmp_path / "summary"), **who)
    assert "read-only" in run.stderr and "s/fine" in (tmp_path / "summary").read_text()


@pytest.mark.parametrize("name, value", [
    ("GITHUB_API_URL", ""), ("GITHUB_API_URL", "nowhere"), ("GITHUB_REPOSITORY", ""),
    ("GITHUB_REPOSITORY", "a/b/../c"), ("GITHUB_TOKEN", ""), ("GITHUB_TOKEN", "a\nb"),
    ("PERFGATE_GITHUB_PATIENCE", "long")])
def test_a_bad_setting_is_named(post, github, name, value):
    assert name in post(WELL, expect=2, **{name: value}).stderr
    assert github.requests == []


def test_a_huge_result_with_odd_names_fits_githubs_limits(post, github):
    post({f"s/🚀{i}/{'é' * 200}": "regressed" for i in range(1500)})
    assert 10_000 < len(only_body(github).encode()) <= 65_000
    assert github.statuses[0]["state"] == "failure"


@pytest.mark.parametrize("name, payload, context", [
    ("merge_group", {"merge_group": {"head_sha": MERGE, "head_ref": "q/main/pr-7-f"}}, "perfgate"),
    ("push", {"after": MERGE}, "perfgate (branch)")])
def test_other_events_get_only_a_status(empty_project, github, name, payload, context):
    empty_project.perfgate("post", write_result(empty_project, SLOW), expect=0,
                           env=job(empty_project, name, payload, github))
    assert [(s["sha"], s["context"]) for s in github.statuses] == [(MERGE, context)]
    assert github.comments == []


def test_the_runner_gets_outputs_and_annotations_that_stay_text(post, tmp_path):
    name = "s/100%0A\n::add-mask::x ##[error]y\nverdict=pass"
    run = post({name: "regressed"}, command="report", expect=1, GITHUB_OUTPUT=str(tmp_path / "out"))
    outputs = [line.split("=", 1) for line in (tmp_path / "out").read_text().splitlines()]
    assert [key for key, _ in outputs] == ["verdict", "regressed", "headline", "report"]
    assert (outputs[0][1], outputs[1][1], outputs[3][1]) == ("fail", "1", str(run.out))
    commands = [line for line in run.stdout.splitlines() if line.lstrip().startswith("::")]
    assert [line.split()[0] for line in commands] == ["::error", "::error"]
    assert "100%250A" in commands[1] and "##[" not in run.stdout + run.stderr
