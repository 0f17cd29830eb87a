"""As much of the Hugging Face Hub as pushing and loading need, in memory and on loopback."""

import base64
import hashlib
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

WRITER, READER = "writing-token", "reading-token"


class Repository:
    def __init__(self, private):
        self.private, self.files, self.commits = private, {}, 0

    @property
    def sha(self):
        return hashlib.sha1(repr((self.commits, sorted(self.files))).encode()).hexdigest()

    def entry(self, path):
        content = self.files[path]
        return {"type": "file", "path": path, "size": len(content), "oid": hashlib.sha1(content).hexdigest()}


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def answer(self, content, status=200, **headers):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        headers |= {} if isinstance(content, bytes) else {"Content_Type": "application/json"}
        for name, value in (headers | {"Content_Length": len(body)}).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def read_body(self):
        if "chunked" not in self.headers.get("Transfer-Encoding", ""):
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        return body

    def route(self):
        path, body = unquote(urlsplit(self.path).path), self.read_body()
        if path == "/api/validate-yaml":
            return self.answer({})
        writes = re.search("/(create|preupload/.*|commit/.*)$", path)
        if writes and self.headers.get("Authorization") != f"Bearer {WRITER}":
            return self.answer({"error": "This token is read-only"}, 403)
        if path == "/api/repos/create":
            return self.create(json.loads(body))
        match = re.fullmatch(r"(?:/api)?(?:/(model|dataset)s)?/([^/]+/[^/]+)(?:/([\w-]+)/[^/]+/?(.*))?", path)
        kind, name, action, rest = match.groups() if match else (None,) * 4
        if (repository := self.server.repositories.get((kind or "model", name))) is None:
            return self.answer({"error": "No such repository"}, 404, X_Error_Code="RepoNotFound")
        return getattr(self, (action or "revision").replace("-", "_"))(repository, name, rest, body)

    do_GET = do_HEAD = do_POST = route

    def create(self, request):
        kind, name = request.get("type") or "model", f"{request['organization'] or 'me'}/{request['name']}"
        private = bool(request.get("private")) or request.get("visibility") == "private"
        self.server.repositories.setdefault((kind, name), Repository(private))
        self.answer({"url": f"{self.server.url}/{'datasets/' * (kind == 'dataset')}{name}"})

    def revision(self, repository, name, rest, body):
        siblings = [{"rfilename": path} for path in repository.files]
        self.answer({"id": name, "sha": repository.sha, "private": repository.private, "siblings": siblings})

    def tree(self, repository, name, rest, body):
        if rest:
            return self.answer({"error": "No such folder"}, 404, X_Error_Code="EntryNotFound")
        return self.answer([repository.entry(path) for path in repository.files])

    def paths_info(self, repository, name, rest, body):
        paths = parse_qs(body.decode()).get("paths", [])
        self.answer([repository.entry(path) for path in paths if path in repository.files])

    def resolve(self, repository, name, rest, body):
        if rest not in repository.files:
            return self.answer(
                {"error": "No such file"}, 404, X_Error_Code="EntryNotFound", X_Repo_Commit=repository.sha
            )
        content = repository.files[rest]
        if wanted := re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", "")):
            return self.answer(content[int(wanted[1]) : int(wanted[2]) + 1], 206)
        return self.answer(content, X_Repo_Commit=repository.sha, ETag=f'"{repository.entry(rest)["oid"]}"')

    def preupload(self, repository, name, rest, body):
        files = json.loads(body)["files"]
        self.answer({"files": [{"path": f["path"], "uploadMode": "regular", "shouldIgnore": False} for f in files]})

    def commit(self, repository, name, rest, body):
        if name.endswith("/full"):
            return self.answer({"error": "The storage quota is used up"}, 400)
        for change in map(json.loads, body.splitlines()):
            if change["key"] == "file":
                repository.files[change["value"]["path"]] = base64.b64decode(change["value"]["content"])
            elif change["key"] == "deletedFile":
                del repository.files[change["value"]["path"]]
        repository.commits += 1
        return self.answer(
            {"commitUrl": f"{self.server.url}/{name}/commit/{repository.sha}", "commitOid": repository.sha}
        )


@contextmanager
def local_hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.repositories, server.url = {}, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()
