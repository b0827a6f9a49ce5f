"""What each side of a check is built from."""

import shutil

from conftest import CONFIG

A = "s/work/case=a"


def test_both_sides_run_the_heads_sources(project):
    project.commit({"perfgate.yml": CONFIG + "    sources: [costs.txt]\n"})
    project.commit(costs={"a": 2000})
    assert project.perfgate("check", "--base", "HEAD^", expect=0).verdicts == {A: "unchanged"}


def test_a_base_that_does_not_build_with_them_keeps_its_own(project):
    config = "build: cmp api user\n" + CONFIG + "    sources: [user, costs.txt]\n"
    project.commit({"perfgate.yml": config, "api": "1", "user": "1"})
    project.commit({"api": "2", "user": "2"}, costs={"a": 2000})
    run = project.perfgate("check", "--base", "HEAD^", expect=1)
    assert run.verdicts[A] == "regressed"
    assert "does not build with the head" in run.report()


def test_paths_skip_a_suite_unless_they_changed(project):
    project.commit({"perfgate.yml": CONFIG + "    paths: [src/**]\n"})
    project.commit({"doc/a": ""}, costs={"a": 2000})
    assert project.perfgate("check", "--base", "HEAD^", expect=0).verdicts.get(A) != "regressed"
    project.write({"src/deep/untracked": ""})
    assert project.perfgate("check", "--base", "HEAD^", expect=1).verdicts[A] == "regressed"


def test_paths_see_into_a_submodule(project, tmp_path):
    project.git("clone", "-q", ".", "../library")
    project.git("submodule", "add", "../library", "lib")
    project.commit({"perfgate.yml": "build: cp lib/costs.txt .\n" + CONFIG
                    + "    paths: [lib/*.txt]\n"})
    type(project)(project.path / "lib", project.env).commit(costs={"a": 2000})
    project.commit()
    assert project.perfgate("check", "--base", "HEAD^", expect=1).verdicts[A] == "regressed"


def test_a_suite_has_its_own_build(project):
    project.commit({"perfgate.yml": "build: echo a 100 >costs.txt\n" + CONFIG
                    + "  t:\n    build: echo z 100 >costs.txt\n    run: ./fake\n"})
    assert project.perfgate("list", expect=0).stdout.split() == [A, "t/work/case=z"]


def test_prebuilt_trees_are_not_built(project, tmp_path):
    project.write({"perfgate.yml": "build: 'false'\n" + CONFIG})
    for name in ("old", "new"):
        shutil.copytree(project.path, tmp_path / name, ignore=shutil.ignore_patterns(".git"))
    (tmp_path / "new/costs.txt").write_text("a 2000\n")
    run = project.perfgate("check", "--base-dir", "../old", "--head-dir", "../new", expect=1)
    assert run.verdicts[A] == "regressed"


def test_base_env_reaches_the_bases_build_alone(project):
    project.commit({"perfgate.yml": "build: echo a ${COST:-2000} >costs.txt\n" + CONFIG})
    run = project.perfgate("check", "--base", "HEAD", "--base-env", "COST=1000", expect=1)
    assert run.verdicts == {A: "regressed"}


def test_a_head_that_does_not_build_shows_its_log(project):
    project.commit({"perfgate.yml": "build: seq 100000; echo the cause >&2; false\n" + CONFIG})
    run = project.perfgate("check", "--base", "HEAD^", expect=2)
    assert "100000\n" in run.stderr and "the cause" in run.stderr and len(run.stderr) < 5000
