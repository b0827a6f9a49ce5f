"""A real Gitea and a real act, on the loopback of a network namespace of their own."""
import json
import os
import shutil
import socket
import subprocess
import time
import urllib.error
import urllib.request
from pathlib import Path

SERVER = "http://127.0.0.1:3917"
API = f"{SERVER}/api/v1"
STAND_INS = Path(__file__).parent / "stand-ins"
SETTINGS = f"""
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = 3917
ROOT_URL = {SERVER}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
"""


def run(*command, **keywords):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True,
                          **keywords).stdout.strip()


def eventually(attempt):
    for _ in range(300):
        try:
            return attempt()
        except urllib.error.URLError:
            time.sleep(0.1)
    return attempt()


class Forge:
    def __init__(self, folder):
        assert [name for _, name in socket.if_nameindex()] == ["lo"], "run `make test-forge`"
        run("ip", "link", "set", "lo", "up")
        self.folder, self.runs = folder, 0
        home = folder / "gitea"
        (home / "custom/conf").mkdir(parents=True)
        (home / "custom/conf/app.ini").write_text(SETTINGS)
        (folder / "store/caches").mkdir(parents=True)

        # Gitea refuses to run as root, and the checkout may be closed to other users.
        shutil.copy(shutil.which("gitea"), home / "gitea")
        run("chown", "-R", "nobody", home)
        gitea = ["setpriv", "--reuid", "nobody", "--regid", "nogroup", "--clear-groups", "env",
                 f"HOME={home}", "USER=nobody", home / "gitea", "-w", home]
        run(*gitea, "migrate", cwd=home)
        run(*gitea, "admin", "user", "create", "--username", "ci", "--random-password",
            "--email", "ci@example.invalid", "--must-change-password=false", cwd=home)
        self.token = run(*gitea, "admin", "user", "generate-access-token", "-u", "ci", "--raw",
                         "--scopes", "write:repository,write:issue,write:user", cwd=home)
        self.push_url = f"http://x-access-token:{self.token}@127.0.0.1:3917/ci/demo.git"
        self.server = subprocess.Popen([*gitea, "web"], cwd=home, stdout=subprocess.DEVNULL)

    def stop(self):
        self.server.terminate()
        self.server.wait()

    def api(self, path, body=None):
        request = urllib.request.Request(
            f"{API}/{path}", body and json.dumps(body).encode(),
            {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
            return json.load(answer)

    def act(self, event, payload, workflow, branch, depth=None, hosted=False):
        """Runs a workflow on a checkout like actions/checkout's, with no credentials in it."""
        self.runs += 1
        checkout = self.folder / f"run-{self.runs}"
        run("git", "clone", "-q", "--single-branch", "-b", branch,
            *([f"--depth={depth}"] if depth else []), self.push_url, checkout)
        run("git", "-C", checkout, "remote", "set-url", "origin", f"{SERVER}/ci/demo.git")
        (self.folder / "event.json").write_text(json.dumps(payload))

        command = ["act", event, "-e", self.folder / "event.json", "--no-cache-server",
                   "-W", f".github/workflows/{workflow}", "-P", "ubuntu-24.04=-self-hosted",
                   "--container-daemon-socket", "-", "-s", f"GITHUB_TOKEN={self.token}"]
        for name, value in {"GITHUB_API_URL": API, "GITHUB_SERVER_URL": SERVER, "GIT_PAGER": "cat",
                            "GITHUB_REPOSITORY": "ci/demo", "GITHUB_RUN_ID": self.runs,
                            "STORE": self.folder / "store"}.items():
            command += ["--env", f"{name}={value}"]
        if hosted:  # GitHub's runners all have one RUNNER_TEMP, and act forces its own
            shutil.rmtree(self.folder / "temp", ignore_errors=True)
            (self.folder / "temp").mkdir()
            (self.folder / "hosted.sh").write_text(f"export RUNNER_TEMP={self.folder}/temp\n")
            command += ["--env", f"BASH_ENV={self.folder}/hosted.sh"]
        for action in ("cache@v6", "upload-artifact@v7", "download-artifact@v8"):
            command += ["--local-repository", f"actions/{action}={STAND_INS / action[:-3]}"]

        job = subprocess.run(command, cwd=checkout, text=True, stdout=subprocess.PIPE,
                             stderr=subprocess.STDOUT, stdin=subprocess.DEVNULL,
                             env={"PATH": os.environ["PATH"], "HOME": str(self.folder / "home"),
                                  "ACT_DISABLE_VERSION_CHECK": "1"})
        print(job.stdout)
        return job
