"""The baseline on a branch of origin, against a real git server."""
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from baseline_support import A, commit_a, configure, import_values, records, refresh, show
from conftest import PERFGATE, Project
from git_server import TOKEN, GitServer


@pytest.fixture
def origin(project, tmp_path):
    configure(project, "baseline:\n  branch: perf/data\n")
    project.git("clone", "-q", "--bare", ".", tmp_path / "origin.git")
    project.git("remote", "add", "origin", tmp_path / "origin.git")
    bare = Project(tmp_path / "origin.git", project.env)
    bare.git("config", "receive.denyNonFastForwards", "true")
    return bare


@pytest.fixture
def server(project, origin):
    server = GitServer(origin.path.parent, project.env)
    project.git("remote", "set-url", "origin", f"{server.origin}/origin.git")
    project.env = {**project.env, "GITHUB_TOKEN": TOKEN, "GITHUB_SERVER_URL": server.origin,
                   "no_proxy": "127.0.0.1"}
    yield server
    server.close()


def stored(origin):
    return origin.git("ls-tree", "-r", "--name-only", "perf/data").splitlines()


def job_of(project, number):
    """Another runner: its own clone and cache."""
    folder = project.path.parent / f"job{number}"
    project.git("clone", "-q", ".", folder / "clone")
    job = Project(folder / "clone", {**project.env, "PERFGATE_CACHE": str(folder / "cache")})
    job.git("remote", "set-url", "origin", project.git("remote", "get-url", "origin"))
    return job


def test_the_branch_is_created_and_serves_other_runners(project, origin, server):
    refs = project.git("for-each-ref")
    refresh(project)
    assert len(stored(origin)) == 1 and stored(origin)[0].startswith("baselines/")
    assert records(project) == [] and project.git("for-each-ref") == refs

    commit_a(project, 1100)
    job = job_of(project, 1)
    assert job.perfgate("check", expect=1).cases[A]["baseline"]["runs"] == 1
    refresh(job, expect=1)


@pytest.mark.parametrize("transport", ["token", "folder"])
def test_eight_jobs_at_once_lose_no_record(project, origin, request, transport):
    if transport == "token":
        request.getfixturevalue("server")
    jobs = [job_of(project, number) for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: import_values(jobs[n], [(f"case{n}", "r1", 5)]), range(8)))
    assert len(stored(origin)) == 8 and len(show(project).cases) == 8


def test_a_push_that_the_server_rejects_is_made_again(project, origin, server):
    import_values(project, [("first", "r1", 5)])

    def rival():
        server.before_push = None
        origin.git("update-ref", "refs/heads/perf/data", origin.git(
            "commit-tree", "perf/data^{tree}", "-p", "perf/data", "-m", "A rival"))

    server.before_push = rival
    import_values(project, [("second", "r2", 5)])
    assert len(stored(origin)) == 2 and "A rival" in origin.git("log", "perf/data")


def test_a_record_that_cannot_be_pushed_waits_for_the_next_push(project, origin, server):
    server.read_only = True
    run = refresh(project, expect=2)
    assert "403" in run.stderr and len(records(project)) == 1
    assert TOKEN not in run.stderr + run.report("result.json")
    server.read_only = False
    refresh(project)
    assert len(stored(origin)) == 2


def test_a_kill_during_a_push_leaves_the_store_whole(project, origin, server):
    child = subprocess.Popen([PERFGATE, "baseline", "refresh", "-q"], cwd=project.path,
                             env=project.env, stdout=subprocess.DEVNULL)
    server.before_push = lambda: os.kill(child.pid, signal.SIGKILL)
    assert child.wait() == -signal.SIGKILL
    server.before_push = None
    for mirror in (project.path.parent / "cache/branches").glob("*.git"):
        (mirror / "refs/outgoing.lock").touch()

    assert "warnings" not in refresh(project).result
    assert len(stored(origin)) == 2


def test_the_token_goes_only_to_its_server_and_other_credentials_work(project, origin, server):
    project.env["GITHUB_SERVER_URL"] = "https://forge.invalid"
    project.git("config", "credential.helper", "!echo username=user; echo password=password; :")
    refresh(project)
    assert set(server.logins) == {"user:password"} and len(stored(origin)) == 1


def test_a_wrong_token_is_tried_once(project, origin, server):
    assert "GITHUB_TOKEN" in refresh(project, expect=2, env={"GITHUB_TOKEN": "expired"}).stderr
    assert len(server.logins) == 1


def test_a_check_goes_on_without_origin_and_a_refresh_does_not(project, origin):
    refresh(project)
    origin.path.rename(origin.path.with_name("away"))
    commit_a(project, 1000)
    run = project.perfgate("check", expect=0)
    assert "could not be read" in run.report() and run.cases[A]["baseline"]["runs"] == 1
    assert "cannot fetch" in refresh(project, expect=2).stderr


def test_prune_removes_from_the_branch(project, origin):
    import_values(project, [("x", f"r{n}", 5) for n in range(4)])
    project.perfgate("baseline", "prune", "--keep", "1", expect=0)
    assert len(stored(origin)) == 1 and origin.git("rev-list", "--count", "perf/data") == "2"
