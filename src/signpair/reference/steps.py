"""The steps that both jobs take after `read_reference`: open each source, and compare.

A source compares the reference with itself in parts. The parts are files in a cache, so that
memory stays flat and finished work survives a kill.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from signpair.align.engines import fastest_engine
from signpair.align.scoring import Scoring
from signpair.arrays import Bools
from signpair.config import Config
from signpair.data.kinds import KINDS, OTHER
from signpair.data.labels import Labels
from signpair.data.similarities import Similarities
from signpair.files import atomic_write
from signpair.inputs.downloads.locator import Locator
from signpair.inputs.log import InputLog
from signpair.progress import progress, say
from signpair.reference.data import Reference
from signpair.sources import SourceSettings
from signpair.sources.search import Search
from signpair.sources.source import Context, Part, Source, source_class
from signpair.threads import map_in_order

CROWDED_OUT = 0.75  # a smaller share of the reference needs a list of hits to itself


def open_source(
    settings: SourceSettings,
    reference: Reference,
    config: Config,
    locate: Locator,
    log: InputLog,
    matrix_path: Path | None = None,
    *,
    labelled_only: bool = False,
) -> Source:
    """Check a source's settings and files. An imported source writes to `matrix_path`.

    With all terms, a source always keeps only the labelled proteins, since no other is ever hit.
    """
    (dataset,), proteins = config.datasets, reference.proteins
    labelled_only = labelled_only or dataset.all_terms
    context = Context(
        reference=proteins.take(reference.labels.labelled()) if labelled_only else proteins,
        alignment=config.alignment,
        locate=locate,
        log=log,
        matrix_path=matrix_path,
        search=config.search,
        all_terms=dataset.all_terms,
        everyone=proteins,
        id_map=dataset.id_map,
    )
    source = source_class(settings.kind).open(settings, context)
    if not dataset.all_terms:
        return source
    labels = reference.labels
    if isinstance(source, Search):
        return replace(source, first_part=_crowded_out(labels))
    # A protein of the second tier alone only ever votes as a hit.
    return source.only_for(np.isin(labels.labelled(), labels.labelled(second_tier=False)))


def _crowded_out(labels: Labels) -> Bools | None:
    """Mark the labelled proteins that have the main kind of label, if many others lack it.

    Few entries of Swiss-Prot have GO terms by experiment. The rest, which are there for their EC
    numbers, would fill a query's list of hits.
    """
    main = [g for g in labels.groups if labels.terms[g.terms[0]].aspect not in (*KINDS, OTHER)]
    everyone = labels.labelled()
    has_main = np.any([group.has(everyone) for group in main or labels.groups], axis=0)
    return np.asarray(has_main) if has_main.mean() < CROWDED_OUT else None


def compute_parts(
    source: Source, parts: Sequence[Part], engine: str, cache: Path, threads: int = 1
) -> None:
    """Compute those of the parts that the cache lacks."""
    paths = _part_paths(source, cache)
    missing = [part for part in parts if not paths[part].exists()]

    def compute(part: Part) -> None:
        scores = source.compute(part, engine, cache)
        with atomic_write(paths[part]) as stream:
            np.save(stream, scores)

    list(progress(map_in_order(compute, missing, threads), "Comparing", "blocks", len(missing)))


def merge_parts(source: Source, cache: Path, path: Path) -> None:
    """Join all the parts of a source into the file that `Source.recall` opens."""
    source.merge(_part_paths(source, cache), path)


def compare(sources: Mapping[str, Source], threads: int, scratch: Path) -> dict[str, Similarities]:
    """Compute and merge the parts of each source, in one process."""
    similarities = {}
    for number, (name, source) in enumerate(sources.items()):
        path = scores_path(scratch, number)
        if parts := source.parts():
            say(f"Comparing {len(source.reference):,} labelled proteins by {name}")
            compute_parts(source, parts, fastest_engine(Scoring()), scratch, threads)
            merge_parts(source, scratch, path)
        similarities[name] = source.recall(path)
    return similarities


def scores_path(scratch: Path, number: int) -> Path:
    """Return the file in which `compare` keeps a source's scores, or finds an imported source's."""
    return scratch / f"scores.{number}.npy"


def _part_paths(source: Source, cache: Path) -> dict[Part, Path]:
    folder = cache / source.key()
    return {(start, stop): folder / f"{start}-{stop}.npy" for start, stop in source.parts()}
