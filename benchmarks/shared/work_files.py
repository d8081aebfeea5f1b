"""Read what the workflow does not publish. No other benchmark knows where those files are."""

from pathlib import Path

import numpy as np
import pandas as pd

from signpair import archive
from signpair.chosen.evaluate.protocol import TestedSplit
from signpair.chosen.splits import Splits
from signpair.data.proteins import Proteins
from signpair.jobs.shards import repeats_in


def load_proteins(results: Path) -> Proteins:
    return archive.load(Proteins, _work_file(results, "read_inputs/read_inputs", "proteins.zip"))


def load_splits(results: Path) -> Splits:
    return archive.load(Splits, _work_file(results, "split/main", "splits.zip"))


def out_of_fold_scores(results: Path, fit: str) -> np.ndarray:
    """Return the first split's (n_terms, n_training) scores. `fit` is SOURCE.FEATURES.METHOD."""
    tested = archive.load(list[TestedSplit], _work_file(results, f"fit/{fit}.1-*.main", "fit.zip"))
    return tested[0].by_group[0].fit.out_of_fold


def embedding_cache(results: Path) -> Path:
    return results.parent / ".embeddings"


def job_costs(results: Path) -> pd.DataFrame:
    """Sum Snakemake's own measurements of the jobs, by rule."""
    files = {"align": _alignment_timings(results)}
    for path in sorted(results.glob("logs/**/*.benchmark.tsv")):
        files.setdefault(path.relative_to(results).parts[1], []).append(path)
    return _summed({(rule,): paths for rule, paths in files.items()}, ["rule"])


def all_job_costs(results: Path) -> pd.DataFrame:
    """Do the same for a whole folder `results/`, by the folder of the logs and by rule."""
    files = {}
    for path in sorted(results.rglob("*.benchmark.tsv")):
        folder = path.relative_to(results).parts[0]
        files.setdefault((folder, "" if folder[0] == "." else path.parent.name), []).append(path)
    return _summed(files, ["folder", "rule"])


def fit_seconds(results: Path, fit: str) -> float:
    """Return the mean time of one split. `fit` is SOURCE.FEATURES.METHOD."""
    timings = results.glob(f"logs/fit/{fit}.[1-9]*.benchmark.tsv")
    seconds = {path.name.split(".")[-5]: _seconds(path) for path in timings}
    return sum(seconds.values()) / sum(len(repeats_in(shard)) for shard in seconds)


def similarity_seconds(results: Path) -> float:
    """Sum the time of every alignment, embedding and search that the working folder holds."""
    return sum(_seconds(path) for path in results.parent.glob(".*/*/logs/*.benchmark.tsv"))


def alignment_wall_seconds(results: Path) -> float:
    """Return the time from the start of the first block to the end of the last."""
    ends = {path: path.stat().st_mtime for path in _alignment_timings(results)}
    return max(ends.values()) - min(end - _seconds(path) for path, end in ends.items())


def _summed(files: dict[tuple[str, ...], list[Path]], keys: list[str]) -> pd.DataFrame:
    jobs = pd.concat(
        pd.read_csv(path, sep="\t").assign(**dict(zip(keys, group, strict=True)))
        for group, paths in files.items()
        for path in paths
    )
    return jobs.groupby(keys, sort=False).agg(
        jobs=("s", "size"), seconds=("s", "sum"), peak_mb=("max_rss", "max")
    )


def _work_file(results: Path, job: str, name: str) -> Path:
    """Find a job's file. A finished run keeps only the folder with the latest digest."""
    (path,) = results.parent.glob(f".work/{results.name}/{job}.*/{name}")
    return path


def _alignment_timings(results: Path) -> list[Path]:
    return sorted(results.parent.glob(".alignments/*/logs/*.benchmark.tsv"))


def _seconds(timing: Path) -> float:
    return pd.read_csv(timing, sep="\t").s[0]
