import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from crac.corpus.files.download import download
from crac.errors import InputError


def zipped(name, content="words"):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


RELEASE = zipped("CorefUD-1.1-public/data/xx_a-corefud-train.conllu")
ANSWERS = {
    "/release": RELEASE,
    "/cut": RELEASE,
    "/item": zipped("CorefUD-1.1-public.zip", RELEASE),
    "/newer": zipped("CorefUD-1.2-public/data/xx_a-corefud-train.conllu"),
    "/blind": zipped("xx_a-corefud-test.conllu"),
    "/corrupt": RELEASE.replace(b"words", b"wards"),
    "/page": b"<html>Please agree to the licence</html>",
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = ANSWERS.get(self.path, b"")
        self.send_response(302 if self.path == "/moved" else 200 if body else 404)
        self.send_header("Location", "/release")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:20] if self.path == "/cut" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{http.server_port}"
        http.shutdown()


def test_a_release_is_fetched_once(server, tmp_path):
    path = download(
        "1.1", tmp_path, url=f"{server}/moved", sha256=hashlib.sha256(RELEASE).hexdigest()
    )
    assert (path.name, path.read_bytes()) == ("CorefUD-1.1-public.zip", RELEASE)
    assert download("1.1", tmp_path, url=f"{server}/absent") == path
    assert download("1.1", tmp_path, url=f"{server}/item", force=True).read_bytes() != RELEASE


def test_the_blind_set_and_its_checksum(server, tmp_path):
    with pytest.raises(InputError, match="has SHA-256"):
        download("test-blind", tmp_path, url=f"{server}/blind", sha256="0" * 64)
    assert download("test-blind", tmp_path, url=f"{server}/blind").read_bytes() == ANSWERS["/blind"]


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("/absent", "answered 404"),
        ("/page", "is not a whole zip"),
        ("/cut", "the download failed"),
        ("/corrupt", "damaged"),
        ("/blind", "has no files named <treebank>-corefud-train"),
        ("/newer", "is CorefUD 1.2, not 1.1"),
    ],
)
def test_a_wrong_answer_leaves_nothing(server, tmp_path, path, message):
    with pytest.raises(InputError, match=message):
        download("1.1", tmp_path, url=server + path)
    assert list(tmp_path.iterdir()) == []
