"""The real action and the workflows that init writes, from adoption to a closed nightly issue."""
import os
import tempfile
from pathlib import Path

import pytest
from forge import Forge, eventually, run

# The cost is declared and not measured, so that noise decides nothing.
BENCHMARK = """
#include <perfgate.h>
double cost(void);
static void work(pg_bench *b) { while (pg_timing(b)) pg_elapsed(b, cost()); }
PG_BENCHMARK(work);
"""
MAKEFILE = """
bench: bench.c cost.c
\t$(CC) -O2 $^ $$(pkg-config --cflags --libs perfgate) -o $@
"""


@pytest.fixture
def forge():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        forge = Forge(Path(folder))
        try:
            eventually(lambda: forge.api("user"))
            forge.api("user/repos", {"name": "demo", "default_branch": "main", "private": True})
            yield forge
        finally:
            forge.stop()


class Author:
    def __init__(self, forge):
        self.forge, self.root = forge, forge.folder / "work"
        run("git", "init", "-q", "-b", "main", self.root)
        (self.root / "bench.c").write_text(BENCHMARK)
        (self.root / "Makefile").write_text(MAKEFILE)

    def git(self, *arguments):
        return run("git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid",
                   *arguments, cwd=self.root)

    def push(self, message, cost):
        (self.root / "cost.c").write_text(f"double cost(void) {{ return {cost}; }}\n")
        self.git("add", "-A")
        self.git("commit", "-qm", message)
        self.git("push", "-q", self.forge.push_url, "HEAD")
        return self.git("rev-parse", "HEAD")

    def pull_event(self):
        """Gitea keeps no test merge, so one is pushed as a branch."""
        self.git("checkout", "-qB", "test-merge", "main")
        self.git("merge", "-q", "--no-ff", "--no-edit", "topic")
        self.git("push", "-qf", self.forge.push_url, "test-merge")
        self.git("checkout", "-q", "topic")
        pull = self.forge.api("repos/ci/demo/pulls/1")
        pull["head"]["sha"] = self.git("rev-parse", "topic")
        return {"number": 1, "pull_request": pull, "repository": pull["base"]["repo"]}


def only_comment(forge):
    (comment,) = forge.api("repos/ci/demo/issues/1/comments")
    return comment["body"]


def gate_pull_request(forge, author):
    author.git("checkout", "-qb", "topic")
    run(os.environ["PERFGATE"], "init", cwd=author.root)
    author.push("Add perfgate", 1000)
    eventually(lambda: forge.api("repos/ci/demo/pulls",
                                 {"title": "Add perfgate", "head": "topic", "base": "main"}))
    job = forge.act("pull_request", author.pull_event(), "perfgate.yml", "test-merge", depth=1,
                    hosted=True)
    assert job.returncode == 0 and "Compiling perfgate" in job.stdout
    assert "bench/work" in only_comment(forge)

    slow = author.push("Slow it down", 1300)
    job = forge.act("pull_request", author.pull_event(), "perfgate.yml", "test-merge", depth=1,
                    hosted=True)
    assert job.returncode != 0
    assert "Compiling perfgate" not in job.stdout and "restored perfgate-builds-" in job.stdout
    assert "+30" in only_comment(forge) and "charts/latest.svg" in only_comment(forge)
    assert {s["status"] for s in forge.api(f"repos/ci/demo/statuses/{slow}")} == {"failure"}
    assert job.stdout.count("Building ") == 1, "the base's build comes from the last job"
    assert (forge.folder / f"store/artifacts/{forge.runs}/perfgate/result.json").exists()


def gate_in_shards(forge, author):
    """With the workflow that the manual shows."""
    manual = (Path(__file__).parents[2] / "docs/ci.md").read_text()
    jobs = manual.split("```yaml\n")[1].split("```")[0]
    (author.root / ".github/workflows/shards.yml").write_text("on: pull_request\n" + jobs)
    author.push("Split the work", 1400)
    event = author.pull_event()
    job = forge.act("pull_request", event, "shards.yml", "test-merge", depth=1)
    assert job.returncode != 0
    assert "+40" in only_comment(forge) and "missing" not in only_comment(forge)
    return event


def publish_as_for_a_fork(forge, event):
    """The last run's artifact, posted by a job that only has the event to go by."""
    pull = event["pull_request"]
    measuring = {"id": forge.runs, "run_attempt": 2, "event": "pull_request",
                 "conclusion": "failure", "actor": {"login": "dependabot[bot]"},
                 "head_sha": pull["head"]["sha"], "head_repository": pull["head"]["repo"]}
    job = forge.act("workflow_run", {"workflow_run": measuring, "repository": event["repository"]},
                    "perfgate-forks.yml", "main", depth=1)
    assert job.returncode == 0
    assert "attempt=2" in only_comment(forge)


def test_from_adoption_to_a_closed_issue(forge):
    author = Author(forge)
    author.push("Start", 1000)
    gate_pull_request(forge, author)
    event = gate_in_shards(forge, author)
    author.git("checkout", "-q", "main")
    author.git("merge", "-q", "--ff-only", "topic~2")
    author.git("push", "-q", forge.push_url, "main")
    publish_as_for_a_fork(forge, event)

    def nightly():
        return forge.act("schedule", {}, "perfgate-nightly.yml", "main").returncode

    def issues():
        return forge.api("repos/ci/demo/issues?state=all&type=issues")

    assert nightly() == 0
    assert forge.api("repos/ci/demo/branches/perfgate-baselines")
    culprit = author.push("Slip past the gate", 1200)
    for _ in range(2):
        assert nightly() != 0
        (issue,) = issues()
        assert issue["state"] == "open" and culprit[:7] in issue["body"]

    author.push("Make it quick again", 1000)
    assert nightly() == 0
    assert [issue["state"] for issue in issues()] == ["closed"]
