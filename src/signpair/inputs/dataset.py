"""A dataset's files, read and checked: its proteins, and their labels."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from signpair.data.headers import header_taxon
from signpair.data.labels import Labels
from signpair.data.proteins import Proteins
from signpair.data.taxonomy import UNKNOWN, Taxonomy
from signpair.inputs.annotations.context import Context
from signpair.inputs.annotations.read import read_annotations
from signpair.inputs.downloads.locator import Locator
from signpair.inputs.ids.genes import GeneIndex
from signpair.inputs.ids.id_map import gene_index
from signpair.inputs.ids.index import IdIndex
from signpair.inputs.ids.joining import check_overlap, log_spelling
from signpair.inputs.labels.categories import (
    all_labels,
    as_labels,
    chosen_categories,
    common_categories,
)
from signpair.inputs.labels.names import read_names
from signpair.inputs.labels.ontology import read_ontology
from signpair.inputs.labels.vocabulary import Vocabulary
from signpair.inputs.log import InputLog
from signpair.inputs.matrices.formats import ReadyMatrix
from signpair.inputs.matrices.matrix import match_columns
from signpair.inputs.sequences import uniprot
from signpair.inputs.sequences.fasta import read_fasta, usable_proteins
from signpair.inputs.splits import apply_splits
from signpair.inputs.taxa.assignment import Taxa, read_taxa
from signpair.inputs.taxa.taxonomy import read_taxonomy
from signpair.inputs.text.file import InputFile
from signpair.settings import Files, ReferenceSettings, each_file


@contextmanager
def _without_collection() -> Iterator[None]:
    """Reading makes millions of objects that all stay, which Python would search over and over."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class DatasetReader:
    """Reads in two steps, so that a dataset can be refused for its size after the first."""

    def __init__(
        self,
        settings: ReferenceSettings,
        locate: Locator,
        log: InputLog,
        without: tuple[str, ...] = (),
    ) -> None:
        self._without = without  # evidence codes
        self._settings, self._locate, self._log = settings, cache(locate.logging_to(log)), log
        self._entries: dict[Path, list[uniprot.UniProtEntry]] = {}  # of the flat files
        self._file_of: dict[str, str] = {}  # by protein, if there are several files

    @_without_collection()
    def proteins(self, matrices: Sequence[ReadyMatrix]) -> Proteins:
        """Those that every ready matrix covers. A matrix's scores are not checked here."""
        for file in self._settings.files():  # a missing one is better found before a long read
            self._locate(file)
        if self._settings.sequences:
            proteins = self._joined(self._files(self._settings.sequences))
        else:
            ids = matrices[0].row_ids()
            proteins = Proteins.of([""] * len(ids), ids)
        for matrix in matrices:
            proteins = _covered_by(matrix, proteins, self._log)
        return proteins

    @_without_collection()
    def labelled(self, proteins: Proteins, min_positives: int) -> tuple[Proteins, Labels]:
        """The proteins with their taxa, which the annotations may add to, and their labels."""
        files = [self._file_of.get(name) for name in proteins.ids]
        id_map = self._locate(self._settings.id_map) if self._settings.id_map else None
        index = gene_index(proteins, id_map, self._log, files)
        taxa = self._taxa(proteins, index)
        index.origins = [taxon or file for taxon, file in zip(taxa.by_protein, files, strict=True)]
        labels = self._labels(self._vocabulary(index, taxa), index, min_positives)
        return replace(proteins, taxa=taxa.summed_up()), labels

    @cached_property
    def taxonomy(self) -> Taxonomy | None:
        file = self._settings.taxonomy
        return read_taxonomy(self._locate(file), self._log) if file else None

    def _files(self, files: Files | None) -> list[InputFile]:
        return [self._locate(file) for file in each_file(files)]

    def _flat_file(self, file: InputFile) -> list[uniprot.UniProtEntry]:
        """It often gives both the sequences and the annotations, and takes minutes to read."""
        if (path := file.path.resolve()) not in self._entries:
            self._entries[path] = uniprot.read_entries(file)
        return self._entries[path]

    def _sequences(self, file: InputFile) -> Proteins:
        settings, log = self._settings, self._log
        if file.path.is_file() and uniprot.is_flat_file(file):  # a pipe can be read only once
            return usable_proteins(file, uniprot.records_of(file, self._flat_file(file), log), log)
        code = settings.genetic_code
        return read_fasta(file, log, translate=settings.translate, genetic_code=code)

    def _joined(self, files: list[InputFile]) -> Proteins:
        if len(files) == 1:
            return self._sequences(files[0])
        found: dict[str, tuple[str, str]] = {}
        for file in files:
            proteins = self._sequences(file)
            records = zip(proteins.ids, proteins.sequences, proteins.descriptions, strict=True)
            for name, sequence, description in records:
                if name not in found:
                    found[name], self._file_of[name] = (sequence, description), str(file)
                elif found[name][0] == sequence:
                    self._log.add(file, "skipped", "repeat of an earlier record", examples=[name])
                else:
                    fault = f"{name} is also in {self._file_of[name]}, with another sequence"
                    raise file.error(f"{fault}. Remove or rename one.")
        sequences, descriptions = zip(*found.values(), strict=True)
        return Proteins.of(sequences, found, descriptions)

    def _taxa(self, proteins: Proteins, index: IdIndex) -> Taxa:
        taxa = Taxa(proteins.ids, lambda: self.taxonomy, self._log)
        for file in self._files(self._settings.taxa):
            taxa.add(file, read_taxa(file, index, self._log).items())
        taxa.add("sequences", enumerate(header_taxon(d) or UNKNOWN for d in proteins.descriptions))
        return taxa

    def _vocabulary(self, index: GeneIndex, taxa: Taxa) -> Vocabulary:
        settings, locate, log = self._settings, self._locate, self._log
        files = self._files(settings.annotations)
        ontology = read_ontology(locate(settings.ontology), log) if settings.ontology else None
        context = Context(settings, index, taxa, ontology, self._flat_file, log, self._without)
        annotations = read_annotations(files, context)
        self._entries.clear()
        if settings.names:
            annotations.names |= read_names(locate(settings.names), annotations.members, log)
        together = replace(files[0], name=" + ".join(map(str, files)))
        return Vocabulary(together, annotations, ontology, log)

    def _labels(self, vocabulary: Vocabulary, index: IdIndex, min_positives: int) -> Labels:
        settings, log = self._settings, self._log
        if settings.all_terms:
            return all_labels(vocabulary, len(index), log)
        if isinstance(settings.categories, list):
            categories = chosen_categories(
                settings.categories, vocabulary, len(index), lenient=bool(self._without)
            )
        else:
            categories = common_categories(vocabulary, len(index), min_positives, log)
        if settings.splits:
            if vocabulary.annotations.test:
                raise vocabulary.file.error("has its own splits. Remove `splits` from the dataset.")
            categories = apply_splits(self._locate(settings.splits), categories, index, log)
        return as_labels(categories, vocabulary.ontology())


def _covered_by(matrix: ReadyMatrix, proteins: Proteins, log: InputLog) -> Proteins:
    file, column_of = matrix.file, match_columns(matrix, proteins.ids)
    check_overlap(file, matrix.column_ids, len(column_of), IdIndex(proteins.ids), log)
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
    return proteins.take([n for n, name in enumerate(proteins.ids) if name in column_of])
