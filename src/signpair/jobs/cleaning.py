"""After a successful run, deletes the work that today's config no longer needs.

The caches of the sources stay, since they are costly and other datasets may share them. So do the
fits of a method or a source that was removed, which another config of the dataset may use.
"""

import glob
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from signpair.files import scratch_path
from signpair.jobs.folders import RESULTS, WORK
from signpair.jobs.paths import DatasetPaths

ANY_DIGEST = "[0-9a-f]" * 16


def remove_superseded(paths: DatasetPaths) -> None:
    """Delete the work and logs of earlier settings and queries, and the scrap of killed jobs."""
    work, logs = WORK / paths.name, RESULTS / paths.name / "logs"
    for folder in set(_job_folders(paths)) - set(paths.in_use.values()):
        _remove(folder)
        for log in (logs / folder.parent.name).glob(f"{glob.escape(folder.name)}.*"):
            log.unlink()
    for scrap in [*work.glob("*/.*.partial"), *work.glob("*/*/.*.partial")]:
        _remove(scrap)


def _job_folders(paths: DatasetPaths) -> Iterator[Path]:
    """Yield every version of today's jobs, and the jobs of any file of queries or genome."""
    for folder in paths.in_use.values():
        yield from folder.parent.glob(f"{glob.escape(folder.stem)}.{ANY_DIGEST}")
    for rule in ("read_queries", "search_queries", "predict", "annotate"):
        yield from (WORK / paths.name / rule).glob(f"*.{ANY_DIGEST}")


def _remove(path: Path) -> None:
    """A folder is renamed first, so that neither a kill nor a running job finds half of it."""
    with suppress(OSError):
        if path.is_dir():
            shutil.rmtree(path.rename(scratch_path(path)))
        else:
            path.unlink()
