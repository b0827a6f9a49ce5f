"""A stand-in for GitHub's REST API on loopback, with its state, its limits and its faults."""
import functools
import gzip
import json
import os
import re
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import jsonschema

BOT = "github-actions[bot]"
TOKEN = "ghs_" + "aB3.x-Z9" * 65
REPOSITORY = "acme/demo"
REPOSITORY_ID = 5_000_000_001
PREFIX = "/api/v3"
DESCRIPTION = Path(os.environ.get("GITHUB_OPENAPI")
                   or Path(__file__).parents[3] / "shared/github/openapi-subset.json")


@functools.cache
def description():
    return json.loads(DESCRIPTION.read_text()) if DESCRIPTION.exists() else None


def check_against_description(request):
    """Raises unless GitHub's OpenAPI description, where it is at hand, allows the request."""
    document = description()
    if not document:
        return
    resolver = jsonschema.RefResolver("", document)

    def validate(value, schema):
        jsonschema.Draft4Validator(schema, resolver=resolver).validate(value)

    method = request.method.lower()
    operations = [item[method] for template, item in document["paths"].items() if method in item
                  and re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template), request.path)]
    assert operations, "no such operation"
    parameters = [resolver.resolve(p["$ref"])[1] if "$ref" in p else p
                  for p in operations[0].get("parameters", [])]
    schemas = {p["name"]: p["schema"] for p in parameters if p["in"] == "query"}
    for name, value in request.query.items():
        validate(int(value) if schemas[name].get("type") == "integer" else value, schemas[name])
    if request.body is not None:
        schema = operations[0]["requestBody"]["content"]["application/json"]["schema"]
        assert set(request.body) <= set(schema["properties"]), "unknown property"
        validate(request.body, schema)


@dataclass
class Request:
    method: str
    path: str
    query: dict
    body: object
    headers: object


@dataclass
class Fault:
    """Spoils the next requests that match. With `stored`, they take effect first."""
    pattern: str
    status: int = 0  # 0: the connection is closed without an answer
    headers: dict = None
    message: str = "Server Error"
    times: int = 1
    stored: bool = False
    hangs: bool = False
    before: object = None  # called in place of any failure, as another client's move


def refusal(status, message, headers=None):
    return status, {"message": message, "status": str(status)}, headers or {}


class FakeGitHub:
    def __init__(self):
        self.comments, self.issues, self.statuses = [], [], []
        self.pulls, self.pulls_of_commit = {}, {}
        self.requests, self.faults, self.violations = [], [], []
        self.login, self.is_app, self.read_only, self.renamed = BOT, True, False, False
        self.last_id = 2 ** 32
        self.lock = threading.Lock()
        self.closing = threading.Event()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.github = self
        self.origin = f"http://127.0.0.1:{self.server.server_port}"
        self.url = self.origin + PREFIX
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()
        assert not self.violations

    def fail(self, *arguments, **keywords):
        self.faults.append(Fault(*arguments, **keywords))

    def add_comment(self, number, body, login):
        self.last_id += 1
        self.comments.append({"id": self.last_id, "number": number, "body": body,
                              "user": login and {"login": login}})
        return self.comments[-1]

    def add_issue(self, title, body, login, **more):
        self.issues.append({"number": 100 + len(self.issues), "title": title, "body": body,
                            "state": "open", "user": {"login": login}, **more})
        return self.issues[-1]

    def count(self, pattern):
        return sum(bool(re.search(pattern, f"{r.method} {r.path}")) for r in self.requests)

    def answer(self, request):
        if not request.headers["User-Agent"]:
            return refusal(403, "Request forbidden by administrative rules")
        if request.headers["X-GitHub-Api-Version"] not in ("2022-11-28", "2026-03-10"):
            return refusal(400, "Unsupported 'X-GitHub-Api-Version' header")
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            return refusal(401, "Bad credentials")
        if self.is_app if request.path == "/user" else self.read_only and request.method != "GET":
            return refusal(403, "Resource not accessible by integration",
                           {"X-Accepted-GitHub-Permissions": "pull_requests=write"})
        if request.path == "/user":
            return 200, {"login": self.login}, {}
        if len((request.body or {}).get("body", "")) > 65536:
            return refusal(422, "Body is too long (maximum is 65536 characters)")

        line = f"{request.method} {request.path.removeprefix(f'/repos/{REPOSITORY}/')}"
        for pattern, handle in (
                (r"GET issues/(\d+)/comments", self.list_comments),
                (r"POST issues/(\d+)/comments", self.create_comment),
                (r"(?:PATCH|DELETE) issues/comments/(\d+)", self.change_comment),
                (r"GET issues", self.list_issues),
                (r"POST issues", self.create_issue),
                (r"PATCH issues/(\d+)", self.change_issue),
                (r"GET pulls/(\d+)", self.get_pull),
                (r"GET commits/(\w+)/pulls", self.list_pulls_of_commit),
                (r"POST statuses/([0-9a-f]{40})", self.create_status)):
            if match := re.fullmatch(pattern, line):
                return handle(request, *match.groups())
        return refusal(404, "Not Found")

    def by_id(self, request, **query):
        path = request.path.replace(f"/repos/{REPOSITORY}", f"/repositories/{REPOSITORY_ID}")
        return f"{self.url}{path}?{urlencode({**request.query, **query})}"

    def page(self, request, items):
        size = min(int(request.query.get("per_page", 30)), 100)
        page = int(request.query.get("page", 1))
        links = [f'<{self.by_id(request, page=number)}>; rel="{relation}"'
                 for relation, number in (("prev", page - 1), ("next", page + 1))
                 if 0 <= (number - 1) * size < len(items)]
        return 200, items[(page - 1) * size:page * size], {"Link": ", ".join(links)}

    def list_comments(self, request, number):
        return self.page(request, [c for c in self.comments if c["number"] == int(number)])

    def create_comment(self, request, number):
        comment = self.add_comment(int(number), request.body["body"], self.login)
        return 201, comment, {"Location": f"{self.url}/repos/{REPOSITORY}/issues/comments/1"}

    def change_comment(self, request, identifier):
        comment = next((c for c in self.comments if c["id"] == int(identifier)), None)
        if not comment:
            return refusal(404, "Not Found")
        if request.method == "DELETE":
            self.comments.remove(comment)
            return 204, None, {}
        comment.update(request.body)
        return 200, comment, {}

    def list_issues(self, request):
        def is_wanted(issue):
            query = request.query
            labels = [None] + [label["name"] for label in issue.get("labels", [])]
            return (query.get("state", "open") in ("all", issue["state"])
                    and query.get("creator") in (None, issue["user"]["login"])
                    and query.get("labels") in labels)

        pulls = [{**pull, "pull_request": {}} for pull in self.pulls.values()]
        return self.page(request, list(filter(is_wanted, reversed(self.issues + pulls))))

    def create_issue(self, request):
        if len(request.body["title"]) > 256:
            return refusal(422, "Title is too long")
        return 201, self.add_issue(login=self.login, **request.body), {}

    def change_issue(self, request, number):
        issue = next(issue for issue in self.issues if issue["number"] == int(number))
        issue.update(request.body)
        return 200, issue, {}

    def get_pull(self, _, number):
        pull = self.pulls.get(int(number))
        return (200, pull, {}) if pull else refusal(404, "Not Found")

    def list_pulls_of_commit(self, request, commit):
        number = self.pulls_of_commit.get(commit)
        return self.page(request, [self.pulls[number]] if number else [])

    def create_status(self, request, commit):
        text = request.body["description"]
        if len(text) > 140 or any(ord(character) > 0xFFFF for character in text):
            return refusal(422, "Validation Failed")
        self.statuses.append({"sha": commit, **request.body})
        return 201, self.statuses[-1], {}

    def serve(self, request, by_name):
        """The fault that applies, if any, and the answer."""
        self.requests.append(request)
        try:
            check_against_description(request)
        except (AssertionError, KeyError, jsonschema.ValidationError) as violation:
            self.violations.append(f"{request.method} {request.path}: {violation!r}")
        if self.renamed and by_name:
            status = 301 if request.method == "GET" else 307
            return None, refusal(status, "Moved", {"Location": self.by_id(request)})

        fault = next((f for f in self.faults if f.times
                      and re.search(f.pattern, f"{request.method} {request.path}")), None)
        if not fault:
            return None, self.answer(request)
        fault.times -= 1
        if fault.before:
            fault.before()
            return None, self.answer(request)
        if fault.stored:
            self.answer(request)
        return fault, refusal(fault.status, fault.message, fault.headers)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        github = self.server.github
        url = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers["Content-Length"] or 0))
        path = url.path.removeprefix(PREFIX) if url.path.startswith(PREFIX) else "/outside"
        request = Request(self.command,
                          path.replace(f"/repositories/{REPOSITORY_ID}", f"/repos/{REPOSITORY}"),
                          dict(parse_qsl(url.query)), json.loads(sent) if sent else None,
                          self.headers)
        with github.lock:
            fault, (status, answer, headers) = github.serve(request, path.startswith("/repos/"))
            body = b"" if answer is None else json.dumps(answer).encode()
        if fault and fault.hangs:
            github.closing.wait()
        if status == 0:
            self.close_connection = True
            return

        if body and "gzip" in self.headers.get("Accept-Encoding", ""):
            body, headers = gzip.compress(body), {**headers, "Content-Encoding": "gzip"}
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PATCH = do_DELETE = serve

    def log_message(self, *_):
        pass
