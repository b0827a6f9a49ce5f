"""A regression's cause is found in real programs."""

import os
import shutil
from pathlib import Path

import pytest

SOURCE = (Path(__file__).parent / "planted.c").read_text()
NAMESAKE = "__attribute__((used)) static int scale(void) { return 1; }\n"
CONFIG = ("build: cc -O3 namesake.c bench.c $(pkg-config --cflags --libs perfgate) -o bench\n"
          "suites:\n  s:\n    run: ./bench\n")


def check_planted(project, macro, **options):
    project.commit({"perfgate.yml": CONFIG, "bench.c": SOURCE, "namesake.c": NAMESAKE})
    project.commit({"bench.c": f"#define {macro}\n{SOURCE}"})
    run = project.perfgate("check", expect=1, **options)
    explanation = run.cases["s/work"]["explanation"]
    if "does not allow ptrace" in explanation.get("gap", ""):
        pytest.skip("this machine does not allow ptrace")
    return run, explanation["functions"][0]


def test_lost_vectorisation(empty_project):
    run, suspect = check_planted(empty_project, "SCALAR")
    assert suspect["name"] == "scale"
    assert suspect["base"]["vector_instructions"] > 0 == suspect["head"]["vector_instructions"]
    assert "`scale`: +" in run.report() and "vector instructions" in run.stdout
    assert run.report("code.diff").startswith("# scale in s/work\n--- base\n+++ head\n")
    assert run.result["machine"]["ceilings"]["flops"] > 0
    assert (run.out / "roofline.svg").exists()


def test_an_added_allocation(empty_project):
    run, suspect = check_planted(empty_project, "ALLOCATES")
    assert suspect["name"] == "digest" and suspect["library_call"]
    assert "now calls `calloc`, `free`" in run.report()


def test_a_changed_algorithm(empty_project):
    run, suspect = check_planted(empty_project, "SCANS")
    assert (suspect["name"], suspect["replaces"]) == ("scan", "halve")
    assert "in place of `halve`" in run.report()


def test_without_binutils_the_function_is_still_named(empty_project, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/objdump").symlink_to(shutil.which("false"))
    path = f"{tmp_path / 'bin'}:{os.environ['PATH']}"
    run, suspect = check_planted(empty_project, "SCALAR", env={"PATH": path})
    assert suspect["name"] == "scale" and "diff" not in suspect
    assert "No machine code" in run.stdout
