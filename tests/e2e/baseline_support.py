"""Shorthands for the baseline's tests."""
import json

from conftest import CONFIG

A, B = "s/work/case=a", "s/work/case=b"


def refresh(project, *arguments, expect=0, env=None):
    return project.perfgate("baseline", "refresh", *arguments, expect=expect, env=env)


def show(project, *arguments, env=None):
    return project.perfgate("baseline", "show", *arguments, expect=0, env=env)


def commit_a(project, nanoseconds, message="A change"):
    """Leaves the records untracked, so that they stay when another commit is checked out."""
    (project.path / ".git/info/exclude").write_text("baselines/\n")
    return project.commit(message=message, costs={"a": nanoseconds, "b": 2000})


def configure(project, more):
    (project.path / ".git/info/exclude").write_text("baselines/\n")
    return project.commit({"perfgate.yml": CONFIG + more})


def records(project, kind="measured"):
    """Paths, in the order in which they were written."""
    return sorted((project.path / "baselines").glob(f"*-{kind}-*.perfgate.json"),
                  key=lambda path: int(path.name.split("-")[2]))


def last_entries(project):
    return {entry["name"]: entry for entry in json.loads(records(project)[-1].read_text())["cases"]}


def import_values(project, rows, *options):
    """`rows` holds (name, commit, nanoseconds), a day apart."""
    path = project.path.parent / "history.csv"
    path.write_text("name,commit,date,value,unit\n" + "".join(
        f"{name},{commit},{1600000000 + 86400 * day},{value},ns\n"
        for day, (name, commit, value) in enumerate(rows)))
    return project.perfgate("baseline", "import", path, *options, expect=0)


def fill_window(project, values, name=A):
    """Gives the head's commit these runs, as this machine's."""
    commit = project.git("rev-parse", "HEAD")
    import_values(project, [(name, commit, value) for value in values], "--same-machine")
