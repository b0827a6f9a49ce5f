"""Runs build scripts through the real perfgate, for the tests of copies, cache and compilers."""

import json
import shutil

import pytest


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")


def configure(project, script, extra=""):
    """Returns the options that make `script` the build. Its output goes to the file $SEEN."""
    config = project.path.parent / "script.yml"
    whole = f"exec >\"$SEEN\"\n{script}"
    config.write_text(f"build: {json.dumps(whole)}\n{extra}suites:\n  s:\n    time: 'true'\n")
    project.env["SEEN"] = str(project.path.parent / "seen")
    return ["--config", str(config)]


def build(project, script, *revision, extra="", **options):
    """What the script printed, or None if the build came from the cache."""
    seen = project.path.parent / "seen"
    seen.unlink(missing_ok=True)
    project.perfgate("list", *revision, *configure(project, script, extra), expect=0, **options)
    return seen.read_text().strip() if seen.exists() else None


def other_project(project, name, *creation):
    """The repository that `git CREATION... PATH` makes beside `project`."""
    path = project.path.parent / name
    project.git(*creation, str(path))
    return type(project)(path, project.env)
