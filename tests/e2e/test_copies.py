"""A private copy holds the right files, whatever kind of clone it comes from."""

import contextlib
import os
import shutil
from base64 import b64encode

import pytest
from building import build, configure, needs, other_project
from git_server import TOKEN, GitServer


@contextlib.contextmanager
def untouched(*projects):
    def state():
        return {path: (path.lstat().st_mtime_ns, path.lstat().st_size)
                for project in projects for path in project.path.rglob("*") if not path.is_dir()}

    before = state()
    yield
    assert state() == before


@pytest.fixture
def history(empty_project):
    empty_project.commit({"src/a": "1", "doc/b": "1"})
    empty_project.git("tag", "-am", "First", "v1")
    empty_project.commit({"src/a": "2", "doc/b": "2"})
    empty_project.git("config", "uploadpack.allowFilter", "true")
    return empty_project


def test_the_repository_is_not_written_even_from_a_hook(history):
    history.write({"src/a": "stashed"})
    history.git("stash")
    history.write({"src/a": "3", "new": "4"})
    history.git("add", "new")
    os.utime(history.path / "doc/b", (1, 1))
    hook = {"GIT_DIR": str(history.path / ".git"), "GIT_INDEX_FILE": f"{history.path}/.git/index"}
    with untouched(history):
        assert build(history, "cat src/a new; git tag own; git rm -qf new", env=hook) == "34"


def test_describe_answers_as_in_the_repository(history):
    describe = "git describe --dirty"
    assert build(history, describe) == history.git("describe")
    assert build(history, describe, "HEAD^") == "v1"
    history.git("tag", "-am", "Second", "v2")
    assert build(history, describe) == "v2"
    history.write({"src/a": "3"})
    assert build(history, describe) == "v2-dirty"


def test_records_stay_out_of_the_copy(history):
    history.commit({"baselines/a.perfgate.json": "{}"})
    assert build(history, "test ! -e baselines; git describe --dirty") == history.git("describe")


@pytest.mark.parametrize("options", [["--depth=2"], ["--filter=blob:none"], ["--filter=tree:0"],
                                     ["--filter=blob:none", "--sparse"]], ids=" ".join)
def test_reduced_clones(history, options):
    history.commit({"perfgate.yml": "suites:\n  old:\n    time: 'true'\n"})
    history.commit({"perfgate.yml": "suites:\n  new:\n    time: 'true'\n", "src/a": "3"})
    clone = other_project(history, "a clöne", "clone", *options, history.path.as_uri())
    with untouched(clone):
        assert build(clone, "cat src/a doc/b") == "32"
        assert build(clone, "cat src/a doc/b", "HEAD^") == "22"
        assert clone.perfgate("list", "HEAD^", expect=0).stdout.split() == ["old"]


def test_a_linked_worktree(history):
    linked = other_project(history, "linked", "worktree", "add", "--detach")
    linked.write({"src/a": "3"})
    with untouched(history, linked):
        assert build(linked, "cat src/a; git describe") == "3" + history.git("describe")


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
def test_another_users_repository(history):
    options = configure(history, "true")
    for path in (history.path, history.path / ".git"):
        os.chown(path, 12345, 12345)
    assert f"safe.directory '{history.path}'" in history.perfgate("list", *options, expect=2).stderr
    history.git("config", "--global", "safe.directory", str(history.path))
    assert build(history, "cat src/a") == "2"


def test_a_sha256_repository_is_refused_by_name(history):
    other = other_project(history, "other", "init", "--object-format=sha256")
    assert "SHA-256" in other.perfgate("list", expect=2).stderr


@pytest.fixture
def parent(history):
    """Has `history` as its submodule lib: at v1 in HEAD^, and one commit on in HEAD."""
    inner = other_project(history, "inner", "init")
    inner.commit({"c": "deep"})
    history.git("submodule", "add", "../inner", "inner")
    history.commit()
    project = other_project(history, "parent", "init")
    project.git("submodule", "add", "../project", "lib")
    project.git("-C", "lib", "checkout", "v1")
    project.commit()
    project.git("-C", "lib", "checkout", "main")
    project.commit()
    project.git("submodule", "update", "--init", "--recursive")
    return project


def test_submodules_need_no_remote(parent, history):
    shutil.rmtree(history.path)
    with untouched(parent):
        assert build(parent, "cat lib/src/a lib/inner/c") == "2deep"
        assert build(parent, "cat lib/src/a; git -C lib describe", "HEAD^") == "1v1"
    parent.git("submodule", "deinit", "-f", "lib")
    assert build(parent, "cat lib/src/a") == "2"


def test_dirty_and_moved_submodules(parent):
    for text in ("one", "two"):
        parent.write({"lib/inner/c": text})
        assert build(parent, "cat lib/inner/c") == text
    assert build(parent, "cat lib/inner/c", "HEAD") == "deep"
    parent.git("submodule", "deinit", "-f", "lib")
    parent.git("submodule", "update", "--init")
    parent.git("-C", "lib", "checkout", "v1")
    assert build(parent, "cat lib/src/a") == "1"


@pytest.mark.parametrize("options", [[], ["--recurse-submodules", "--shallow-submodules"]],
                         ids=["uninitialised", "shallow"])
def test_submodules_are_fetched(parent, options):
    clone = other_project(parent, "clone", "clone", *options, parent.path.as_uri())
    with untouched(clone):
        assert build(clone, "cat lib/src/a lib/inner/c") == "2deep"
        assert build(clone, "cat lib/src/a", "HEAD^") == "1"


def test_a_submodule_that_cannot_be_had(parent, history):
    clone = other_project(parent, "clone", "clone", str(parent.path))
    shutil.rmtree(history.path)
    run = clone.perfgate("list", *configure(clone, "true"), expect=2)
    assert "git config submodule.lib.update none" in run.stderr
    clone.git("config", "submodule.lib.update", "none")
    assert build(clone, "ls lib") == ""


@needs("git-lfs")
def test_lfs_files(history):
    history.git("lfs", "install", "--skip-repo")
    history.git("lfs", "track", "*.bin")
    history.commit({"data.bin": "one"})
    history.commit({"data.bin": "two"})
    clone = other_project(history, "clone", "clone", history.path.as_uri())
    history.write({"data.bin": "six"})
    with untouched(history, clone):
        assert build(history, "cat data.bin") == "six"
        assert build(history, "cat data.bin", "HEAD") == "two"
        assert build(clone, "cat data.bin", "HEAD^") == "one"


def test_credentials_stay_out_of_the_cache(history, tmp_path):
    history.git("config", "http.extraheader", "AUTHORIZATION: hunter2")
    history.git("remote", "add", "origin", "https://me:hunter2@example.invalid/r")
    assert "hunter2" not in build(history, "env; git config -l", env={"GITHUB_TOKEN": "hunter2"})
    for path in (tmp_path / "cache").rglob("*"):
        assert not path.is_file() or b"hunter2" not in path.read_bytes()


@pytest.mark.parametrize("options", [["--recurse-submodules", "--shallow-submodules"],
                                     ["--filter=tree:0"]], ids=["submodule", "partial"])
def test_a_private_server_gets_the_jobs_token(parent, history, tmp_path, options):
    history.git("tag", "-d", "v1")  # or the shallow submodule would come with its commit
    for permission in ("allowFilter", "allowAnySHA1InWant"):
        parent.git("config", "--global", f"uploadpack.{permission}", "true")
    with contextlib.closing(GitServer(tmp_path, parent.env)) as server:
        parent.env["no_proxy"] = "127.0.0.1"
        login = "http.extraheader=Authorization: Basic " + b64encode(b"user:password").decode()
        clone = other_project(parent, "clone", "-c", login, "clone", *options,
                              f"{server.origin}/parent")
        job = {"GITHUB_TOKEN": TOKEN, "GITHUB_SERVER_URL": "https://forge.invalid"}
        clone.perfgate("list", "HEAD^", *configure(clone, "true"), env=job, expect=2)
        assert set(server.logins) == {"user:password"}

        job["GITHUB_SERVER_URL"] = server.origin
        seen = build(clone, "cat lib/src/a; env; git config -l; git -C lib config -l", "HEAD^",
                     env=job)
    assert seen.startswith("1") and TOKEN not in seen and "Authorization" not in seen
