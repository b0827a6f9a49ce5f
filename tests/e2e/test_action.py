"""The action's scripts: which caches a job may use, and how its command is read."""
import subprocess

import pytest
from conftest import HERE, PREFIX

SOURCE = HERE.parents[1]


@pytest.fixture
def step(tmp_path, env):
    def step(script, argument, event="push", head="", **given):
        inputs = {"KEY": "", "SHARD": "", "COLLECTED": "", "PACKAGES": "", "COMMAND": "check",
                  "CACHE": "true", **given}
        variables = {f"PERFGATE_ACTION_{name}": value for name, value in inputs.items()}
        finished = subprocess.run(
            ["bash", SOURCE / ".github/action" / script, argument, tmp_path], text=True,
            capture_output=True, cwd=tmp_path,
            env={**env, **variables, "RUNNER_TEMP": str(tmp_path), "RUNNER_OS": "Linux",
                 "GITHUB_OUTPUT": "output", "GITHUB_STEP_SUMMARY": "summary", "GITHUB_JOB": "job",
                 "GITHUB_RUN_ID": "1", "GITHUB_RUN_ATTEMPT": "1", "GITHUB_EVENT_NAME": event,
                 "HEAD_REPOSITORY": head, "BASE_REPOSITORY": "1"})
        lines = (tmp_path / "output").read_text().split() if (tmp_path / "output").exists() else []
        return finished, dict(line.split("=", 1) for line in lines if "=" in line)
    return step


@pytest.mark.parametrize("event, head, restore, save", [
    ("pull_request", "1", "true", "true"), ("pull_request", "2", "false", "false"),
    ("pull_request", "", "false", "false"), ("pull_request_target", "2", "false", "false"),
    ("workflow_run", "", "true", "false"), ("merge_group", "", "true", "false"),
    ("schedule", "", "true", "true")])
def test_no_cache_passes_through_a_forks_hands(step, event, head, restore, save):
    _, plan = step("plan.sh", SOURCE, event, head)
    assert (plan["restore"], plan["save"]) == (restore, save)


def test_report_collects_what_the_shards_of_its_key_upload(step):
    assert step("plan.sh", SOURCE, KEY="gpu", SHARD="2/4")[1]["artifact"] == (
        "perfgate-gpu.shard-2-of-4")
    _, plan = step("plan.sh", SOURCE, KEY="gpu", COMMAND="report --post")
    assert (plan["wanted"], plan["artifact"]) == ("perfgate-gpu.shard-*", "perfgate-gpu")


@pytest.mark.parametrize("script, name, value", [
    ("plan.sh", "KEY", "a\nb=c"), ("plan.sh", "SHARD", "2"),
    ("install.sh", "PACKAGES", "-y meson"), ("run.sh", "COMMAND", "check 'open")])
def test_a_bad_input_is_refused(step, script, name, value):
    finished, _ = step(script, SOURCE, **{name: value})
    assert finished.returncode == 2 and "::error" in finished.stdout


def test_the_command_is_split_but_not_expanded_and_its_exit_code_kept(step, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/perfgate").write_text('#!/bin/sh\nprintf "%s\\n" "$@"; exit 3\n')
    (tmp_path / "bin/perfgate").chmod(0o755)
    finished, outputs = step("run.sh", tmp_path, COMMAND="check 'a b' *\n $HOME", KEY="k")
    assert finished.stdout.splitlines() == ["check", "a b", "*", "$HOME", "--key", "k"]
    assert (finished.returncode, outputs["exit-code"]) == (3, "3")


def test_the_next_job_finds_the_build_whatever_its_inputs(step, env, empty_project, tmp_path):
    empty_project.commit({"main.c": "int main(void) {}\n", "perfgate.yml":
                          "build: cc main.c\nsuites: {s: {time: ./a.out}}\n"})
    builds = []
    for job in ("1", "2"):
        env.update(dict.fromkeys(
            ["INPUT_COMMAND", "INPUT_KEY", "INPUT_WORKING-DIRECTORY", "GITHUB_SHA", "RUNNER_NAME",
             "RUNNER_TRACKING_ID", "INVOCATION_ID", "JOURNAL_STREAM", "SYSTEMD_EXEC_PID"], job))
        finished, _ = step("run.sh", PREFIX, COMMAND="list -C project" + " --all" * int(job))
        assert finished.returncode == 0, finished.stderr
        builds.append("Building" in finished.stderr)
        subprocess.run("tar --posix -cf c.tar cache && rm -r cache && tar -xf c.tar", shell=True,
                       check=True, cwd=tmp_path)
    assert builds == [True, False]
