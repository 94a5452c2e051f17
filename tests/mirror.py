"""A server on the loopback address, and made-up zips of the shared task for it to serve."""

import io
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

from crac.corpus.formats.conllu import format_conllu
from crac.corpus.zeros import without_empty_nodes
from tests import tiny


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def task_zips(treebanks=("en_gum", "es_ancora")):
    """The zips of 2026 by name. Spanish has zeros, and the blind files have no empty nodes."""
    zips = {}
    for kind, split, seeds in [
        ("gold", "train", range(4)),
        ("gold", "minidev", [10, 11]),
        ("input_blind", "minidev", [10, 11]),
        ("input_blind", "minitest", [20]),
    ]:
        members = {}
        for treebank in treebanks:
            documents = [tiny.story(seed, zeros=treebank.startswith("es_")) for seed in seeds]
            if kind != "gold":
                documents = [without_empty_nodes(d).with_entities(()) for d in documents]
            members[f"{treebank}-corefud-{split}.conllu"] = format_conllu(documents)
            members[f"{treebank}-corefud-{split}.json"] = "[]"
        zips[f"unc-{kind}-{split}.zip"] = zipped(members)
    return zips


@contextmanager
def serving(answers, monkeypatch):
    """Yield the address of `answers`, by path. `moved` redirects, and `cut` breaks off."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = answers.get(self.path[1:], b"")
            self.send_response(302 if self.path == "/moved" else 200 if body else 404)
            self.send_header("Location", "/release")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[:20] if self.path == "/cut" else body)

        def log_message(self, *_):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{http.server_port}"
        finally:
            http.shutdown()
