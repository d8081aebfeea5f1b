"""This module streams a remote file over HTTP or FTP, from an offset if it has not changed."""

import ftplib
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import partial
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import requests
import urllib3

from signpair.version import __version__

USER_AGENT = f"signpair/{__version__}"
TIMEOUT = 60  # A server may be silent for so many seconds.
CHUNK_BYTES = 2**16
NETWORK_ERRORS = (OSError, EOFError, ValueError, ftplib.Error, urllib3.exceptions.HTTPError)


class Transfer(NamedTuple):
    start: int  # This is 0 if the file has changed or the server cannot resume.
    size: int | None  # This is the size of the whole file.
    version: str  # It changes with the file, and is empty if the server does not say.
    chunks: Iterator[bytes]
    gzipped: bool = False  # Some servers also say this of a stored .gz file.


def open_transfer(url: str, offset: int, version: str) -> AbstractContextManager[Transfer]:
    scheme = urlsplit(url).scheme
    if scheme in ("http", "https"):
        return _http(url, offset, version)
    return _ftp(url, offset, version) if scheme == "ftp" else _whole(url)


def is_final(error: Exception) -> bool:
    """Return True if trying again would not help."""
    if isinstance(error, requests.HTTPError) and error.response is not None:
        status = error.response.status_code
        return status < 500 and status not in (408, 429)
    return isinstance(error, ftplib.error_perm | ValueError)


def describe(error: Exception, url: str) -> str:
    """Describe an error without the address's query, which may hold a token."""
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"{error.response.status_code} {error.response.reason}"
    return (str(error) or "the connection was closed").replace(f"?{urlsplit(url).query}", "")


@contextmanager
def _http(url: str, offset: int, version: str) -> Iterator[Transfer]:
    reply = _get(url, {"Range": f"bytes={offset}-", "If-Range": version} if offset else {})
    span = re.fullmatch(rf"bytes {offset}-\d+/(\d+)", reply.headers.get("Content-Range", ""))
    # Some servers honour Range and overlook If-Range, so the version is compared here too.
    resumed = reply.status_code == HTTPStatus.PARTIAL_CONTENT and _version(reply) == version
    if offset and reply.status_code in (206, 416) and not (resumed and span):
        reply.close()
        reply, resumed = _get(url, {}), False
    with reply:
        reply.raise_for_status()
        start, size = (offset, span[1]) if resumed and span else (0, _length(reply))
        chunks = reply.raw.stream(CHUNK_BYTES, decode_content=False)
        yield Transfer(start, int(size) if size else None, _version(reply), chunks, _gzipped(reply))


def _get(url: str, headers: dict[str, str]) -> requests.Response:
    """Request the file uncompressed, since offsets and checksums refer to it as it is stored."""
    headers = {"Accept-Encoding": "identity", "User-Agent": USER_AGENT, **headers}
    return requests.get(url, headers=headers, stream=True, timeout=TIMEOUT)


def _length(reply: requests.Response) -> str:
    return "" if "Transfer-Encoding" in reply.headers else reply.headers.get("Content-Length", "")


def _gzipped(reply: requests.Response) -> bool:
    return reply.headers.get("Content-Encoding", "").lower() in ("gzip", "x-gzip")


def _version(reply: requests.Response) -> str:
    """Return a tag that changes whenever the bytes do, or empty text.

    A weak ETag does not promise the same bytes, and nor does the date of a file that is compressed
    anew for each request.
    """
    if (tag := reply.headers.get("ETag", "")) and not tag.startswith("W/"):
        return tag
    return "" if _gzipped(reply) else reply.headers.get("Last-Modified", "")


@contextmanager
def _ftp(url: str, offset: int, version: str) -> Iterator[Transfer]:
    address = urlsplit(url)
    path, size, current = unquote(address.path), None, ""
    with closing(ftplib.FTP(timeout=TIMEOUT)) as ftp:
        ftp.connect(address.hostname or "", address.port or ftplib.FTP_PORT)
        ftp.login(unquote(address.username or ""), unquote(address.password or ""))
        ftp.voidcmd("TYPE I")
        with suppress(ftplib.error_perm):  # A server may lack any of these commands.
            size = ftp.size(path)
            ftp.sendcmd("REST 0")
            current = f"{size} {ftp.voidcmd(f'MDTM {path}')}"
        start = offset if current == version else 0
        with ftp.transfercmd(f"RETR {path}", start or None) as data:
            yield Transfer(start, size, current, iter(partial(data.recv, CHUNK_BYTES), b""))
        ftp.voidresp()


@contextmanager
def _whole(url: str) -> Iterator[Transfer]:
    """Let Pooch download other kinds of address, such as doi:. These cannot resume."""
    # Pooch is slow to import, and seldom needed.
    from pooch.downloaders import DOIDownloader, choose_downloader

    with TemporaryDirectory() as folder:
        downloader = choose_downloader(url)
        if isinstance(downloader, DOIDownloader):
            downloader = DOIDownloader(headers={"User-Agent": USER_AGENT})
        downloader(url, str(file := Path(folder) / "download"), None)
        with file.open("rb") as stream:
            yield Transfer(0, None, "", iter(partial(stream.read, CHUNK_BYTES), b""))
