"""Candidates for the search from DIAMOND, which must be installed."""

import atexit
import shutil
import subprocess
import tempfile
import weakref
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import numpy as np

from signpair.align.hits import Allowed, Candidates
from signpair.align.prepared import prepared
from signpair.arrays import Ints
from signpair.data.proteins import Proteins
from signpair.errors import InputError

# Whether a pair is found must depend on that pair alone. So every target is reported, E-values are
# for a database of a fixed size, and the algorithm is not chosen by the number of queries.
SEARCH = "--more-sensitive --max-target-seqs 0 --evalue 1 --dbsize 10000000 --algo 0"
BLOCK_SIZE = 0.4  # billions of residues at a time, which bounds DIAMOND's memory


def diamond_candidates(
    queries: Proteins,
    reference: Proteins,
    _hits: int,
    allowed: Allowed,
    threads: int,
    report: Callable[[float], None],
) -> list[Candidates]:
    """Return all that DIAMOND finds for each query, with its scores as the priorities."""
    candidates = []
    for row, (columns, scores) in enumerate(prepared(reference, Database).search(queries, threads)):
        kept = allowed.of(row, columns)
        candidates.append(Candidates(columns[kept], scores[kept]))
    report(1)
    return candidates


class Database:
    """A reference in DIAMOND's format, in a temporary folder that goes when this object does."""

    def __init__(self, reference: Proteins) -> None:
        find_diamond()
        self._folder = Path(tempfile.mkdtemp(prefix="signpair-diamond-"))
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        fasta = _write_fasta(reference, self._folder)
        _run(f"makedb --in {fasta.name} --db reference --threads 1", self._folder)
        fasta.unlink()

    def search(self, queries: Proteins, threads: int) -> list[tuple[Ints, Ints]]:
        """For each query, the columns of its hits and DIAMOND's scores for them."""
        with tempfile.TemporaryDirectory(dir=self._folder) as name:
            folder = Path(name)
            files = f"--query {_write_fasta(queries, folder).name} --db ../reference --out hits"
            output = "--outfmt 6 qseqid sseqid score"
            resources = f"--threads {threads} --block-size {BLOCK_SIZE} --tmpdir ."
            _run(f"blastp {files} {SEARCH} {output} {resources}", folder)
            table = np.fromfile(folder / "hits", np.int32, sep=" ").reshape(-1, 3)
        rows, columns, scores = table[np.argsort(table[:, 0], kind="stable")].T
        bounds = np.searchsorted(rows, np.arange(len(queries) + 1))
        return [(columns[start:stop], scores[start:stop]) for start, stop in pairwise(bounds)]


def _write_fasta(proteins: Proteins, folder: Path) -> Path:
    """Each is named by its position, and ends in X so that DIAMOND never takes it for DNA."""
    path = folder / "proteins.fasta"
    with path.open("w") as stream:
        for position in np.flatnonzero(proteins.lengths).tolist():
            stream.write(f">{position}\n{proteins.sequence(position)}X\n")
    return path


def find_diamond() -> Path:
    if not (program := shutil.which("diamond")):
        raise InputError(
            "The search's engine is diamond, but no program of that name is on the PATH. Install "
            "DIAMOND (Debian calls it diamond-aligner), or use the engine seeds."
        )
    return Path(program).absolute()


def _run(arguments: str, folder: Path) -> None:
    command = [str(find_diamond()), *arguments.split(), "--quiet"]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:

        @atexit.register  # A signal unwinds only the main thread, and this may be another.
        def end() -> None:
            process.kill()
            process.wait()

        try:
            said = process.communicate()[1].decode(errors="replace").strip()
        finally:
            end()
            atexit.unregister(end)
    if process.returncode:
        raise InputError(
            f"DIAMOND failed with status {process.returncode}: {said[-500:]}\n"
            f"It needs version 2.1 or later, a few GB of memory, and room in {folder.parent}."
        )
