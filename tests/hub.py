"""The Hugging Face hub on the loopback address, for the real client to talk to."""

import hashlib
import json
import re
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest.mock import Mock
from urllib.parse import unquote, urlparse

_ROUTES = (
    r"/api/models/(?P<name>[^/]+/[^/]+)/revision/(?P<revision>[^/]+)(?P<file>)",
    r"/(?P<name>[^/]+/[^/]+)/resolve/(?P<revision>[^/]+)/(?P<file>.+)",
)


class Hub:
    def __init__(self, cache):
        self.cache = cache
        self.repositories = {}
        self.conversions = {}
        """The numbers of the pull requests that the conversion bot has opened."""
        self.requests = []
        self.fetched = []
        """The files that were sent whole."""
        self.faults = {}
        """By how a request's path ends: 429, `drop` before the answer, or `cut` in its middle."""

    def upload(self, name, folder, branch="main"):
        """Return the new commit."""
        paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
        commit = hashlib.sha1(repr(files).encode()).hexdigest()
        self.repositories.setdefault(name, {}).update(
            dict.fromkeys([branch, commit], (commit, files))
        )
        return commit

    def answer(self, path):
        """The status, headers and body."""
        if match := re.fullmatch(r"/api/models/(.+)/discussions", path):
            opened = {"title": "", "status": "open", "isPullRequest": True}
            opened |= {
                "createdAt": "2024-01-01T00:00:00.000Z",
                "repo": {"name": match[1], "type": "model"},
            }
            found = [opened | {"num": number} for number in self.conversions.get(match[1], ())]
            page = {"discussions": found, "count": len(found), "start": 0}
            return 200, {}, json.dumps(page).encode()
        match = next(filter(None, (re.fullmatch(route, path) for route in _ROUTES)), None)
        if not match or match["name"] not in self.repositories:
            return 401, {"X-Error-Code": "RepoNotFound"}, b""
        commit, files = self.repositories[match["name"]].get(unquote(match["revision"]), (0, {}))
        if not commit:
            return 404, {"X-Error-Code": "RevisionNotFound"}, b""
        if not match["file"]:
            siblings = [{"rfilename": name} for name in files]
            listing = {"id": match["name"], "sha": commit, "siblings": siblings}
            return 200, {}, json.dumps(listing).encode()
        if (body := files.get(unquote(match["file"]))) is None:
            return 404, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": commit}, b""
        return 200, {"X-Repo-Commit": commit, "ETag": hashlib.sha256(body).hexdigest()}, body


@contextmanager
def serving_hub(cache, monkeypatch):
    from huggingface_hub import HfApi, constants, file_download, hf_hub_url

    hub = Hub(cache)

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            path = urlparse(self.path).path
            hub.requests.append(f"{self.command} {path}")
            fault = next((fault for end, fault in hub.faults.items() if path.endswith(end)), None)
            if fault == "drop":
                return
            status, headers, body = (429, {}, b"") if fault == 429 else hub.answer(path)
            if start := re.fullmatch(r"bytes=(\d+)-", self.headers.get("Range", "")):
                status, body = 206, body[int(start[1]) :]
            self.send_response(status)
            for key, value in (headers | {"Content-Length": len(body)}).items():
                self.send_header(key, str(value))
            self.end_headers()
            if self.command == "GET":
                if "ETag" in headers and not fault:
                    hub.fetched.append(path.split("/", 5)[5])
                self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

        do_GET = do_HEAD = do_POST = respond

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        address = f"http://127.0.0.1:{http.server_port}"
        settings = {
            "ENDPOINT": address,
            "HUGGINGFACE_CO_URL_TEMPLATE": address + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(cache),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
        }
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)
        template = "HUGGINGFACE_CO_URL_TEMPLATE"  # some versions copy it when they are imported
        monkeypatch.setattr(file_download, template, settings[template], raising=False)
        assert HfApi().endpoint == address and hf_hub_url("a/b", "c").startswith(address)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        # The client waits before it tries again.
        monkeypatch.setattr("huggingface_hub.utils._http.time", Mock(wraps=time, sleep=Mock()))
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield hub
        finally:
            http.shutdown()
