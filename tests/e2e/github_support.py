"""Events, results and a job's environment, as GitHub Actions would give them."""
import json

from fake_github import REPOSITORY, REPOSITORY_ID, TOKEN

HEAD, BASE, MERGE = "a1" * 20, "b2" * 20, "c3" * 20
NUMBER = 7
FORK_ID = REPOSITORY_ID + 1
LABEL = [{"name": "perfgate-accept"}]


def pull(head=HEAD, base=BASE, fork=False, labels=(), merged=False, number=NUMBER):
    return {"number": number, "labels": list(labels), "user": {"login": "contributor"},
            "state": "closed" if merged else "open",
            "merged_at": "2026-01-01T00:00:00Z" if merged else None,
            "head": {"sha": head, "ref": "topic",
                     "repo": {"id": FORK_ID if fork else REPOSITORY_ID}},
            "base": {"sha": base, "ref": "main", "repo": {"id": REPOSITORY_ID}}}


def job(project, name, payload, github=None, **variables):
    """The environment of a job. Without `github`, it has no API."""
    path = project.path.parent / f"{name}.json"
    path.write_text(json.dumps(
        {"repository": {"id": REPOSITORY_ID, "default_branch": "main"}, **payload}))
    api = {"GITHUB_API_URL": github.url, "GITHUB_TOKEN": TOKEN, "no_proxy": "*"} if github else {}
    return {"GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": name, "GITHUB_EVENT_PATH": str(path),
            "GITHUB_REPOSITORY": REPOSITORY, "GITHUB_SERVER_URL": "https://forge.invalid",
            "GITHUB_SHA": MERGE, "GITHUB_RUN_ID": "9000000010", "GITHUB_RUN_ATTEMPT": "1",
            "PERFGATE_GITHUB_PATIENCE": "15s", **api, **variables}


def pull_job(project, github=None, about=None, **variables):
    return job(project, "pull_request", {"pull_request": about or pull()}, github, **variables)


def case(name, verdict="unchanged"):
    if verdict == "skipped":
        return {"name": name, "unit": "ns", "better": "lower", "verdict": verdict}
    change = 0.3 if verdict in ("regressed", "accepted") else 0.0
    return {"name": name, "unit": "ns", "better": "lower", "verdict": verdict,
            "head": {"median": 100 * (1 + change)}, "base": {"median": 100},
            "change": change, "interval": [change - 0.01, change + 0.01]}


def write_result(project, cases, path="result.json", **more):
    """`cases` maps names to verdicts."""
    result = {"schema": 1, "verdict": "fail" if "regressed" in cases.values() else "pass",
              "head": {"commit": MERGE}, "base": {"commit": BASE},
              "cases": [case(*item) for item in cases.items()], **more}
    project.write({path: json.dumps(result)})
    return path
