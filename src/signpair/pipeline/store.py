"""Work files that pass from one job to the next.

They are pickles, which only the code that wrote them needs to read: a change to that code reruns
the job. What users keep (matrices, tables, the model) is in open formats.
"""

import pickle
from typing import Any

from signpair.files import StrPath, atomic_write


def save(value: Any, path: StrPath) -> None:
    with atomic_write(path) as stream:
        pickle.dump(value, stream)


def load(path: StrPath) -> Any:
    with open(path, "rb") as stream:  # noqa: PTH123 (Snakemake's paths are strings)
        return pickle.load(stream)
