"""Downloads, against servers on the loopback address."""

import errno
import gzip
import hashlib
import os
import pty
import random
import subprocess
import sys
import termios
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import yaml
from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.handlers import FTPHandler
from pyftpdlib.ioloop import IOLoop
from pyftpdlib.servers import FTPServer

from references import (
    CYCLE,
    K12,
    KINASE,
    MITOSIS,
    OLD_COLI,
    TAXDUMP,
    flat_entry,
    tar_gz,
    terms_by_protein,
    warnings_in,
)
from signpair import __version__
from signpair.config import check_config
from signpair.errors import InputError
from signpair.inputs.downloads import download, transfers
from signpair.inputs.downloads.locator import Locator
from signpair.inputs.taxa.taxonomy import read_taxonomy
from signpair.reference.read import read_reference
from signpair.settings import Download

OLD, NEW = (random.Random(seed).randbytes(400_000) for seed in (1, 2))
IN_A_JOB = """
import io, sys
from pathlib import Path
from signpair.inputs.downloads.download import download
sys.stderr = io.StringIO()
download(sys.argv[1], None, Path(sys.argv[2]), "data")
"""


def sha256(content):
    return hashlib.sha256(content).hexdigest()


class Handler(BaseHTTPRequestHandler):
    """Serves ranges as RFC 9110 has them. `server.cuts` are the sizes of its next replies."""

    def do_GET(self):
        server, asked = self.server, self.headers
        content = server.files[self.path.rpartition("/")[2]]
        version = server.version.format(sha256(content))
        unchanged = asked["If-Range"] == version or server.quirk == "overlooks If-Range"
        ranged = asked["Range"] and unchanged and server.quirk != "no ranges"
        start = int(asked["Range"][len("bytes=") : -1]) if ranged else 0
        server.starts.append(start)
        server.user_agent = asked["User-Agent"]
        self.send_response(416 if start >= len(content) > 0 else 206 if ranged else 200)
        if ranged:
            self.send_header("Content-Range", f"bytes {start}-{len(content) - 1}/{len(content)}")
        self.send_header(server.version_header, version)
        if server.quirk == "says gzip":
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(content[start:])))
        self.end_headers()
        self.wfile.write(content[start:][: server.cuts.pop(0) if server.cuts else None])
        server.may_close.wait()

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(download, "PAUSES", (0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        http.files, http.cuts, http.starts, http.quirk = {"data": OLD}, [], [], None
        http.version_header, http.version, http.may_close = "ETag", '"{}"', threading.Event()
        http.host = f"127.0.0.1:{http.server_port}"
        http.url = f"http://{http.host}/data"
        http.may_close.set()
        threading.Thread(target=http.serve_forever, args=[0.01]).start()
        yield http
        http.may_close.set()
        http.shutdown()


@pytest.fixture
def kept(tmp_path):
    return tmp_path / "downloads"


@pytest.fixture
def fetch(kept, log):
    return lambda url, **pin: Locator(kept, log=log)(Download(url=url, **pin)).path.read_bytes()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_the_first_download_is_kept_and_can_be_pinned_or_refreshed(server, fetch, log):
    assert fetch(server.url) == OLD
    server.files["data"] = NEW
    assert fetch(server.url) == fetch(server.url, sha256=sha256(OLD)) == OLD
    assert [str(e) for e in log.entries] == [
        f"{server.url}: download with sha256 {sha256(OLD)} (1)"
    ]
    assert server.starts == [0]
    assert fetch(f"{server.url}#2027") == NEW


def test_a_file_named_by_its_checksum_is_found_as_the_release_left_it(server, fetch, kept):
    kept.mkdir()
    (kept / sha256(NEW)).write_bytes(NEW)
    assert (fetch(server.url, sha256=sha256(NEW)), server.starts) == (NEW, [])


@pytest.mark.parametrize("header", ["ETag", "Last-Modified"])
def test_cuts_are_resumed_for_as_long_as_each_gets_further(server, fetch, kept, header):
    server.version_header, server.cuts = header, [50_001] * 5
    assert fetch(server.url) == OLD
    assert server.starts == list(range(0, 250_001, 50_000))
    assert sorted(path.suffix for path in kept.iterdir()) == ["", ".sha256"]


@pytest.mark.parametrize("quirk", [None, "overlooks If-Range", "no ranges"])
@pytest.mark.parametrize("content", [OLD, NEW, NEW[:100]], ids=["same", "changed", "shrunk"])
def test_a_later_run_resumes_only_the_same_file(server, fetch, kept, quirk, content):
    server.quirk, server.cuts = quirk, [1000, 1, 1]
    with pytest.raises(InputError, match=r"data: the download failed.*Run again to resume"):
        fetch(server.url)
    assert sorted(path.suffix for path in kept.iterdir()) == [".partial", ".version"]
    server.files["data"] = content
    assert fetch(server.url) == content
    assert server.starts[-1] == (999 if content == OLD and quirk != "no ranges" else 0)


def test_a_weak_version_is_not_trusted(server, fetch):
    server.version, server.cuts = 'W/"{}"', [1000]
    assert (fetch(server.url), server.starts) == (OLD, [0, 0])


def test_a_killed_job_shows_its_progress_and_is_resumed(server, fetch, kept):
    server.cuts = [300_000]
    server.may_close.clear()
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with subprocess.Popen(
        [sys.executable, "-c", IN_A_JOB, server.url, kept], stderr=terminal
    ) as job:
        wait_until(lambda: any(p.stat().st_size > 200_000 for p in kept.glob("[!.]*.partial")))
        job.kill()
    shown = os.read(screen, 4096).decode()
    os.close(screen)
    os.close(terminal)
    assert "Downloading data (400kB)" in shown
    assert "/400k [" in shown
    server.may_close.set()
    assert fetch(server.url) == OLD
    assert server.starts[-1] >= 200_000


def test_jobs_that_want_one_file_download_it_once(server, fetch, kept, monkeypatch):
    monkeypatch.setattr(download, "_tell", (told := []).append)
    server.cuts = [1000]
    server.may_close.clear()
    with ThreadPoolExecutor(3) as pool:
        results = pool.map(fetch, [server.url] * 3)
        wait_until(lambda: sum("Waiting" in line for line in told) == 2)
        server.may_close.set()
        assert list(results) == [OLD] * 3
    assert server.starts == [0, 999]
    assert len(list(kept.iterdir())) == 2


def test_without_locks_jobs_keep_apart(server, fetch, kept, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", refuse)
    server.cuts = [1000] * 3
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(fetch, [server.url] * 3)) == [OLD] * 3
    assert len(list(kept.iterdir())) == 2


@pytest.mark.parametrize(("content", "fault"), [(b"<html>Back soon", "a web page"), (b"", "empty")])
def test_an_outage_is_not_kept(server, fetch, kept, content, fault):
    server.files["data"] = content
    with pytest.raises(InputError, match=f"the download is {fault}"):
        fetch(server.url)
    assert not list(kept.iterdir())


PACKED = gzip.compress(OLD, 1, mtime=0)


@pytest.mark.parametrize("pinned", [False, True])
@pytest.mark.parametrize("header", ["ETag", "Last-Modified"])
@pytest.mark.parametrize(
    ("name", "sent", "stored"),
    [
        ("a.npy", PACKED, OLD),
        ("a.gz", PACKED, PACKED),
        ("a.gz", gzip.compress(PACKED, 1), PACKED),
        ("a.npy", OLD, OLD),
    ],
    ids=["packed on the way", "stored packed", "both", "neither"],
)
def test_a_content_encoding_gives_the_stored_file(
    server, fetch, kept, name, sent, stored, header, pinned
):
    server.quirk, server.files, server.cuts = "says gzip", {name: sent}, [1000]
    server.version_header = header
    pin = {"sha256": sha256(stored)} if pinned else {}
    assert fetch(f"http://{server.host}/{name}", **pin) == stored
    assert server.starts == [0, 999 if header == "ETag" else 0]
    assert [path.name for path in kept.iterdir() if path.suffix != ".sha256"] == [sha256(stored)]


@pytest.mark.parametrize(
    ("sent", "fault"),
    [(gzip.compress(b"<html>"), "a web page"), (PACKED[:999], "damaged"), (PACKED, "unpacked_gb")],
    ids=["outage", "cut", "too large"],
)
def test_what_was_packed_on_the_way_is_checked_unpacked(server, kept, sent, fault):
    server.quirk, server.files["data"] = "says gzip", sent
    with pytest.raises(InputError, match=fault):
        Locator(kept, 100_000)(Download(url=server.url))
    assert not list(kept.iterdir())


@pytest.mark.parametrize("way", ["plain", "says gzip", "no locks", "left by the release"])
def test_the_users_group_can_read_a_download(server, fetch, kept, monkeypatch, request, way):
    usual = os.umask(0o027)
    request.addfinalizer(lambda: os.umask(usual))
    if way == "says gzip":
        server.quirk, server.files["data"] = way, PACKED
    elif way == "no locks":
        monkeypatch.setattr(download, "_lock", lambda *_: False)
    elif way == "left by the release":
        fetch(server.url)
        (kept / sha256(OLD)).chmod(0o600)
    fetch(server.url)
    assert {path.stat().st_mode & 0o777 for path in kept.iterdir()} == {0o640}


def test_a_full_disk_is_named_and_not_retried(server, fetch, kept, monkeypatch):
    def refuse(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", refuse)
    with pytest.raises(OSError, match=f"No space.*{kept}"):
        fetch(server.url)
    assert server.starts == [0]


@pytest.fixture
def outages():
    """What the FTP server does in place of its next transfers: a reply, or None to hang up."""
    return []


@pytest.fixture
def ftp(tmp_path, outages):
    """Its address, and the offsets that it was asked for."""
    (folder := tmp_path / "ftp").mkdir()
    (folder / "data").write_bytes(OLD)
    starts, stop = [], threading.Event()

    class Recording(FTPHandler):
        authorizer = DummyAuthorizer()
        authorizer.add_anonymous(str(folder))

        def ftp_RETR(self, file):
            starts.append(self._restart_position)
            if outages:
                return self.respond(reply) if (reply := outages.pop(0)) else self.close()
            return super().ftp_RETR(file)

    def serve():
        while not stop.is_set():
            server.serve_forever(0.01, blocking=False, handle_exit=False)

    with FTPServer(("127.0.0.1", 0), Recording, IOLoop()) as server:
        (thread := threading.Thread(target=serve)).start()
        yield f"ftp://127.0.0.1:{server.address[1]}/data", starts
        stop.set()
        thread.join()


def test_ftp_is_retried_when_the_server_is_busy_or_hangs_up(ftp, outages, fetch):
    outages += ["421 Too many users", None]
    assert (fetch(ftp[0]), ftp[1]) == (OLD, [0, 0, 0])


@pytest.mark.parametrize("content", [OLD, NEW[:-1]], ids=["same", "changed"])
def test_ftp_resumes_only_the_same_file(ftp, fetch, tmp_path, monkeypatch, content):
    (url, starts), whole = ftp, transfers.Transfer

    def cut(start, size, version, chunks):
        monkeypatch.setattr(transfers, "Transfer", whole)
        head = b"".join(chunks)[:1000]
        if content != OLD:
            (tmp_path / "ftp/data").write_bytes(content)
        return whole(start, size, version, iter([head]))

    monkeypatch.setattr(transfers, "Transfer", cut)
    assert fetch(url) == content
    assert starts == [0, 999 if content == OLD else 0]
    with pytest.raises(InputError, match="550"):
        fetch(f"{url}.gz")


def test_the_swissprot_config_is_read_from_its_three_downloads(server, kept, obo, log):
    flat = flat_entry("P00001", [(MITOSIS, "IDA"), (KINASE, "IEA")]) + flat_entry("P00002")
    flat += flat_entry("P00003", [(CYCLE, "IDA")])
    server.files = {
        "uniprot_sprot.dat.gz": gzip.compress(flat.encode()),
        "go-basic.obo": obo.read_bytes(),
        "taxdump.tar.gz": tar_gz(TAXDUMP),
    }
    given = yaml.safe_load((Path(__file__).parents[2] / "config/swissprot.yaml").read_text())
    for file in given["datasets"][0].values():
        if isinstance(file, dict) and "url" in file:
            file["url"] = f"http://{server.host}{urlsplit(file['url']).path}"
    config, locate = check_config(given), Locator(kept, log=log)
    (dataset,) = config.datasets
    proteins, labels, _ = read_reference(dataset, [], 5, config.limits, locate, log)
    assert list(terms_by_protein(proteins, labels).values()) == [
        {CYCLE, MITOSIS, KINASE},
        set(),
        {CYCLE},
    ]
    assert proteins.taxa.tolist() == [K12] * 3
    recorded = {entry.reason.split()[-1] for entry in log.entries if "sha256" in entry.reason}
    assert recorded == set(map(sha256, server.files.values()))
    assert read_taxonomy(locate(dataset.taxonomy), log).lineage(OLD_COLI) == [1, 2, 562]
    assert (server.starts, warnings_in(log)) == ([0, 0, 0], [])


def test_signpair_names_itself_to_the_server(server, fetch):
    fetch(server.url)
    assert server.user_agent == f"signpair/{__version__}"
