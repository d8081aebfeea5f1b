import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from signpair.errors import InputError
from signpair.inputs.downloads.locator import Locator
from signpair.settings import Download

CONTENT = b">P1\nMKV\n>P2\nWHE\n"
SHA256 = hashlib.sha256(CONTENT).hexdigest()


def local_path(file, downloads):
    return Locator(downloads)(Download(**file) if isinstance(file, dict) else str(file)).path


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, body = self.server.replies.pop(0)
        self.send_response(status)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def serve(monkeypatch):
    """A loopback server that gives the replies in turn."""
    monkeypatch.setattr("signpair.inputs.downloads.download.time.sleep", lambda _: None)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()

        def source(*replies):
            server.replies = list(replies)
            return {"url": f"http://127.0.0.1:{server.server_port}/a.fa", "sha256": SHA256}

        yield source
        server.shutdown()


def test_a_download_is_cached_by_its_checksum(serve, tmp_path):
    source = serve((200, CONTENT))
    path = local_path(source, tmp_path / "cache")
    assert path.read_bytes() == CONTENT
    mirror = {"url": source["url"] + "?mirror", "sha256": SHA256.upper()}
    assert local_path(mirror, tmp_path / "cache") == path


def test_failures_are_retried_and_a_damaged_copy_is_replaced(serve, tmp_path):
    (tmp_path / SHA256).write_text("damaged")
    source = serve((503, CONTENT), (200, CONTENT[:5]), (200, CONTENT))
    assert local_path(source, tmp_path).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((200, CONTENT.lower()), f"checksum {hashlib.sha256(CONTENT.lower()).hexdigest()}, not"),
        ((200, CONTENT[:5]), "download"),
        ((404, CONTENT), "download failed.*404"),
    ],
)
def test_a_failed_download_leaves_nothing(serve, tmp_path, reply, message):
    with pytest.raises(InputError, match=f"a.fa: .*{message}"):
        local_path(serve(*[reply] * 3), tmp_path)
    assert not list(tmp_path.iterdir())


def test_the_log_names_a_download_by_its_address_without_the_secrets(serve, read, log):
    source = serve((200, CONTENT))
    private = source["url"].replace("//", "//me:password@") + "?token=1"
    read("P1\ta\nP2\tb\n", sequences=source | {"url": private})
    assert log.entries[0].file == source["url"]


def test_an_address_needs_a_checksum(serve, tmp_path):
    url = serve()["url"]
    with pytest.raises(InputError, match="Write it as"):
        local_path(url, tmp_path)
    with pytest.raises(InputError, match="64 digits"):
        local_path({"url": url, "sha256": "../x"}, tmp_path)


def test_a_missing_file_gets_the_nearest_name(write, tmp_path):
    path = write("", "proteins.fasta")
    assert local_path(str(path), tmp_path) == path
    with pytest.raises(InputError, match=r"no such file. Did you mean 'proteins\.fasta'"):
        local_path(tmp_path / "protein.fasta", tmp_path)
