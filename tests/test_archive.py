import subprocess
import sys
import tracemalloc
import zipfile

import numpy as np
import pytest

from signpair import archive

WITH_SPARE_MEGABYTES = """
import resource, sys, psutil
from signpair import archive
limit = psutil.Process().memory_info().vms + int(sys.argv[2]) * 10**6
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
try:
    print(len(archive.load(dict, sys.argv[1])))
except MemoryError as error:
    print(error)
"""


@pytest.fixture
def large(tmp_path):
    arrays = {"odd": np.arange(3, dtype=np.uint8), "large": np.arange(4e6).reshape(-1, 8)}
    archive.save(arrays, tmp_path / "large.zip")
    return arrays, tmp_path / "large.zip"


def test_a_large_array_is_mapped_and_the_file_never_changes(large):
    arrays, path = large
    tracemalloc.start()
    found = archive.load(dict, path)["large"]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < found.nbytes / 4
    found[0] = -1
    np.testing.assert_array_equal(archive.load(dict, path)["large"], arrays["large"])


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_an_archive_that_was_zipped_again_still_opens(large, tmp_path, method):
    arrays, path = large
    with (
        zipfile.ZipFile(path) as old,
        zipfile.ZipFile(tmp_path / "new", "w", method, True, 1) as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name))
    found = archive.load(dict, tmp_path / "new")["large"]
    assert found.flags.aligned
    np.testing.assert_array_equal(found, arrays["large"])


def test_a_changed_byte_in_a_mapped_array_is_noticed(large):
    content = bytearray(large[1].read_bytes())
    content[len(content) // 2] ^= 1
    large[1].write_bytes(content)
    with pytest.raises(zipfile.BadZipFile):
        archive.load(dict, large[1])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
@pytest.mark.parametrize(("spare", "expected"), [("100", "4"), ("40", "cannot map 16 MB")])
def test_an_archive_takes_its_own_size_in_address_space(tmp_path, spare, expected):
    archive.save({name: np.zeros(2_000_000) for name in "abcd"}, tmp_path / "four.zip")
    command = [sys.executable, "-c", WITH_SPARE_MEGABYTES, tmp_path / "four.zip", spare]
    assert subprocess.check_output(command, text=True).strip() == expected
