"""One entry of the config's `datasets`, read and checked."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from signpair.inputs import FILE_KEYS
from signpair.inputs.annotations import read_annotations
from signpair.inputs.categories import chosen_categories, common_categories
from signpair.inputs.fasta import read_fasta
from signpair.inputs.fetch import locate
from signpair.inputs.ids import IdIndex, check_overlap, log_spelling
from signpair.inputs.log import InputLog
from signpair.inputs.matrix import match_columns
from signpair.inputs.matrix_formats import ReadyMatrix, open_matrix
from signpair.inputs.names import read_names
from signpair.inputs.ontology import read_ontology
from signpair.inputs.splits import apply_splits
from signpair.inputs.text import InputFile
from signpair.inputs.types import Category, Proteins
from signpair.inputs.vocabulary import Vocabulary


def read_dataset(
    spec: Mapping[str, Any],
    log: InputLog,
    *,
    cache: Path,
    min_positives: int,
    max_unpacked_bytes: int,
) -> tuple[Proteins, list[Category]]:
    """The proteins that every source covers, and the categories over them.

    Of a ready matrix only the ids and the shape are checked here; `copy_matrix` checks the scores.
    """
    files = {
        key: locate(spec[key], cache, max_unpacked_bytes) for key in FILE_KEYS if spec.get(key)
    }
    matrices = [
        open_matrix(source, cache, max_unpacked_bytes)
        for source in spec.get("sources", [])
        if "matrix" in source
    ]
    proteins = _read_proteins(spec, files, matrices, log)
    index = IdIndex(proteins.ids)
    vocabulary = _read_vocabulary(spec, files, index, log)
    if spec.get("categories"):
        categories = chosen_categories(spec["categories"], vocabulary, len(index))
    else:
        categories = common_categories(vocabulary, len(index), min_positives, log)
    if "splits" in files:
        if vocabulary.annotations.test:
            raise vocabulary.file.error("has its own splits. Remove `splits` from the dataset.")
        categories = apply_splits(files["splits"], categories, index, log)
    return proteins, categories


def _read_proteins(
    spec: Mapping[str, Any],
    files: Mapping[str, InputFile],
    matrices: list[ReadyMatrix],
    log: InputLog,
) -> Proteins:
    if "sequences" in files:
        proteins = read_fasta(files["sequences"], log, translate=spec.get("translate", False))
    else:
        ids = matrices[0].row_ids()
        proteins = Proteins(ids, [""] * len(ids), None)
    for matrix in matrices:
        proteins = _covered_by(matrix, proteins, log)
    return proteins


def _covered_by(matrix: ReadyMatrix, proteins: Proteins, log: InputLog) -> Proteins:
    file, column_of = matrix.file, match_columns(matrix, proteins.ids)
    check_overlap(file, matrix.column_ids, len(column_of), proteins.ids, log)
    for name, column in column_of.items():
        log_spelling(file, matrix.column_ids[column], name, log)
    lacking = [name for name in proteins.ids if name not in column_of]
    reason = "proteins that the matrix lacks are skipped in the whole dataset"
    log.add(file, "warning", reason, len(lacking), lacking)
    used = set(column_of.values())
    spare = [name for column, name in enumerate(matrix.column_ids) if column not in used]
    log.add(
        file, "skipped", "rows of the matrix that are not among the proteins", len(spare), spare
    )
    kept = [position for position, name in enumerate(proteins.ids) if name in column_of]
    return Proteins(
        [proteins.ids[position] for position in kept],
        [proteins.descriptions[position] for position in kept],
        proteins.sequences and [proteins.sequences[position] for position in kept],
    )


def _read_vocabulary(
    spec: Mapping[str, Any], files: Mapping[str, InputFile], index: IdIndex, log: InputLog
) -> Vocabulary:
    ontology = read_ontology(files["ontology"], log) if "ontology" in files else None
    annotations = read_annotations(files["annotations"], index, ontology, spec, log)
    if "names" in files:
        annotations.names |= read_names(files["names"], annotations.members, log)
    return Vocabulary(files["annotations"], annotations, ontology, log)
