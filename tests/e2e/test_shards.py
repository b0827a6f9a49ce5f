"""`perfgate report` makes one verdict of the shards of a run."""
import json

import pytest
from github_support import pull_job, write_result

pytest_plugins = ["github_fixture"]


def shard(project, index, count=3, verdict="unchanged", folder=None, case=None, **more):
    return write_result(project, {case or f"s/{index}": verdict},
                        f"shards/{folder or index}/result.json",
                        shard={"index": index, "count": count}, **more)


def test_real_shards_end_in_one_comment(project, github):
    project.commit(costs={"a": 1000, "b": 2600})
    env = pull_job(project, github)
    for index in (1, 2, 3):
        project.perfgate("check", "--post", "--shard", f"{index}/3", "--out", f"../shards/{index}",
                         env=env)
    assert github.requests == []
    run = project.perfgate("report", "--post", "../shards", env=env, expect=1)
    assert run.verdicts == {"s/work/case=a": "unchanged", "s/work/case=b": "regressed"}
    assert len(github.comments) == len(github.statuses) == 1


@pytest.mark.parametrize("verdict, code", [("unchanged", 2), ("regressed", 1)])
def test_a_missing_shard_is_never_a_pass(empty_project, github, verdict, code):
    shard(empty_project, 1)
    shard(empty_project, 3, verdict=verdict)
    run = empty_project.perfgate("report", "--post", "shards", expect=code,
                                 env=pull_job(empty_project, github))
    assert "shard 2/3 is missing" in run.stderr and run.result["verdict"] != "pass"
    assert github.statuses[0]["state"] != "success"
    empty_project.perfgate("report", "perfgate-report/result.json", expect=code)


@pytest.mark.parametrize("count", [2, 4_000_000_000])
def test_one_shard_alone_is_not_the_whole(empty_project, count):
    run = empty_project.perfgate("report", shard(empty_project, 1, count), expect=2)
    assert f"2/{count}" in run.stderr


@pytest.mark.parametrize("second, complaint", [
    (dict(index=2, head={"commit": "f" * 40}), "different commits"),
    (dict(index=2, base={"commit": "f" * 40}), "different commits"),
    (dict(index=2, count=3), "shard of 2"), (dict(index=1, folder="again"), "both shard 1/2"),
    (dict(index=3), "no shard 3/2"), (dict(index=0, count=0), "--shard"),
    (dict(index=2, case="s/1"), "two shards hold"),
    (dict(index=2, kind="run"), "different commands")])
def test_what_does_not_belong_together_is_refused(empty_project, second, complaint):
    shard(empty_project, 1, 2)
    shard(empty_project, **{"count": 2, **second})
    run = empty_project.perfgate("report", "shards", expect=2)
    assert complaint in run.stderr and run.result is None


def test_trouble_and_warnings_of_any_shard_are_kept(empty_project):
    shard(empty_project, 1, 2, warnings=["Both say so."])
    shard(empty_project, 2, 2, warnings=["Both say so."], trouble="it did not build", base={})
    result = empty_project.perfgate("report", "shards", expect=2).result
    assert (result["warnings"], result["trouble"]) == (["Both say so."], "it did not build")


def test_shards_that_measured_nothing_are_trouble(empty_project):
    for index in (1, 2):
        shard(empty_project, index, 2, "skipped")
    assert "no case" in empty_project.perfgate("report", "shards", expect=2).stderr


def test_culprits_of_one_commit_are_joined(empty_project):
    for index in (1, 2):
        name = f"s/{index}"
        shard(empty_project, index, 2, "regressed", kind="refresh", culprits=[
            {"candidates": ["d4" * 20], "cases": [name],
             "effects": [{"name": name, "metric": "time", "change": 0.3}]}])
    (culprit,) = empty_project.perfgate("report", "shards", expect=1).result["culprits"]
    assert sorted(culprit["cases"]) == ["s/1", "s/2"]


def test_the_merged_figures_can_be_exported(empty_project):
    shards = [shard(empty_project, index, 2) for index in (1, 2)]
    empty_project.perfgate("report", *shards, "--action-benchmark", "figures.json", expect=0)
    figures = json.loads((empty_project.path / "figures.json").read_text())
    assert [(entry["name"], entry["value"]) for entry in figures] == [("s/1", 100), ("s/2", 100)]


@pytest.mark.parametrize("command", ["report", "post"])
def test_no_shard_at_all_is_an_error(empty_project, command):
    (empty_project.path / "collected").mkdir()
    assert "collected" in empty_project.perfgate(command, "collected", expect=2).stderr
