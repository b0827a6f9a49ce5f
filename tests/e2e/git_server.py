"""git's own HTTP server program on loopback, behind basic authentication."""
import base64
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKEN = "ghs_" + "k7.Q-w2Z" * 65


class GitServer:
    def __init__(self, folder, env):
        self.folder, self.env = folder, env
        self.read_only = False
        self.logins = []  # of every request that had one
        self.before_push = None  # called with the pack on its way, as a rival's move
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.git = self
        self.origin = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def read_body(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def answer(self, status, headers=(), body=b""):
        self.send_response(status)
        for name, value in [*headers, ("Content-Length", len(body))]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def serve(self):
        git = self.server.git
        body = self.read_body()
        login = base64.b64decode(self.headers.get("Authorization", "").partition(" ")[2]).decode()
        git.logins += [login] if login else []
        if login not in (f"x-access-token:{TOKEN}", "user:password"):
            return self.answer(401, [("WWW-Authenticate", 'Basic realm="git"')])
        if git.read_only and "receive-pack" in self.path:
            return self.answer(403)
        if git.before_push and self.path.endswith("/git-receive-pack"):
            git.before_push()

        path, _, query = self.path.partition("?")
        output = subprocess.run(["git", "http-backend"], input=body, capture_output=True, env={
            **git.env, "GIT_PROJECT_ROOT": str(git.folder), "GIT_HTTP_EXPORT_ALL": "1",
            "REMOTE_USER": "ci", "REQUEST_METHOD": self.command, "PATH_INFO": path,
            "QUERY_STRING": query, "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", "")}).stdout
        head, _, content = output.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return self.answer(int(headers.pop("Status", "200")[:3]), headers.items(), content)

    do_GET = do_POST = serve
