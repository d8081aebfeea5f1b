"""This module reads the files of one dataset, and returns its proteins and their labels."""

import gc
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, cached_property, reduce
from pathlib import Path

from signpair.data.headers import header_taxon
from signpair.data.kinds import EC
from signpair.data.labels import Labels
from signpair.data.proteins import Proteins
from signpair.data.taxonomy import UNKNOWN, Taxonomy
from signpair.inputs.annotations.context import Context
from signpair.inputs.annotations.read import read_annotations
from signpair.inputs.downloads.locator import Locator
from signpair.inputs.ids.genes import GeneIndex
from signpair.inputs.ids.id_map import gene_index
from signpair.inputs.ids.index import IdIndex
from signpair.inputs.labels.annotations import Annotations
from signpair.inputs.labels.categories import (
    all_labels,
    as_labels,
    chosen_categories,
    common_categories,
)
from signpair.inputs.labels.enzymes import as_enzymes
from signpair.inputs.labels.names import read_names
from signpair.inputs.labels.ontology import Obo, read_ontology
from signpair.inputs.labels.vocabulary import Vocabulary
from signpair.inputs.log import InputLog
from signpair.inputs.matrices.formats import ReadyMatrix
from signpair.inputs.matrices.matrix import covered_proteins
from signpair.inputs.sequences import uniprot
from signpair.inputs.sequences.fasta import read_fasta
from signpair.inputs.sequences.records import merge_proteins, usable_proteins
from signpair.inputs.splits import apply_splits
from signpair.inputs.taxa.assignment import Taxa, read_taxa
from signpair.inputs.taxa.taxonomy import read_taxonomy
from signpair.inputs.text.file import InputFile
from signpair.settings import Files, ReferenceSettings, each_file


@contextmanager
def _garbage_collection_paused() -> Iterator[None]:
    """Pause the collector, which would search the millions of new objects over and over."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class DatasetReader:
    """A dataset is read in two steps, so that one that is too large is refused after the first.

    `without` lists evidence codes to leave out, whatever the settings accept.
    """

    def __init__(
        self,
        settings: ReferenceSettings,
        locate: Locator,
        log: InputLog,
        without: tuple[str, ...] = (),
    ) -> None:
        self._settings, self._log, self._without = settings, log, without
        self._locate = cache(locate.logging_to(log))
        self._flat_files: dict[Path, list[uniprot.UniProtEntry]] = {}
        self._file_of: dict[str, str] = {}  # If there are several files, each id has its own here.

    @_garbage_collection_paused()
    def proteins(self, matrices: Sequence[ReadyMatrix]) -> Proteins:
        """Return the proteins that every ready matrix covers. The scores are not checked here."""
        for file in self._settings.files():  # A missing file should be found before a long read.
            self._locate(file)
        if self._settings.sequences:
            proteins = self._merged_sequences(self._files(self._settings.sequences))
        else:
            ids = matrices[0].row_ids()
            proteins = Proteins.of([""] * len(ids), ids)
        for matrix in matrices:
            proteins = covered_proteins(matrix, proteins, self._log)
        return proteins

    @_garbage_collection_paused()
    def labelled(self, proteins: Proteins, min_positives: int) -> tuple[Proteins, Labels]:
        """Return the proteins, now with their taxa, and their labels."""
        files = [self._file_of.get(name) for name in proteins.ids]
        id_map = self._locate(self._settings.id_map) if self._settings.id_map else None
        index = gene_index(proteins, id_map, self._log, files)
        taxa = self._taxa(proteins, index)
        index.origins = [taxon or file for taxon, file in zip(taxa.by_protein, files, strict=True)]
        annotations = self._annotations(index, taxa)
        if self._settings.all_terms:
            labels = self._all_labels(annotations, proteins)
        else:
            labels = self._categories(annotations, index, min_positives)
        return replace(proteins, taxa=taxa.finish()), labels

    @cached_property
    def taxonomy(self) -> Taxonomy | None:
        file = self._settings.taxonomy
        return read_taxonomy(self._locate(file), self._log) if file else None

    def _files(self, files: Files | None) -> list[InputFile]:
        return [self._locate(file) for file in each_file(files)]

    def _flat_file(self, file: InputFile) -> list[uniprot.UniProtEntry]:
        """Read a flat file only once, since it often gives both sequences and annotations."""
        if (path := file.path.resolve()) not in self._flat_files:
            self._flat_files[path] = uniprot.read_entries(file)
        return self._flat_files[path]

    def _sequences(self, file: InputFile) -> Proteins:
        settings, log = self._settings, self._log
        if file.path.is_file() and uniprot.is_flat_file(file):  # A pipe can be read only once.
            return usable_proteins(file, uniprot.records_of(file, self._flat_file(file), log), log)
        code = settings.genetic_code
        return read_fasta(file, log, translate=settings.translate, genetic_code=code)

    def _merged_sequences(self, files: list[InputFile]) -> Proteins:
        if len(files) == 1:
            return self._sequences(files[0])
        parts = ((file, self._sequences(file)) for file in files)
        proteins, self._file_of = merge_proteins(parts, self._log)
        return proteins

    def _taxa(self, proteins: Proteins, index: IdIndex) -> Taxa:
        taxa = Taxa(proteins.ids, lambda: self.taxonomy, self._log)
        for file in self._files(self._settings.taxa):
            taxa.add(file, read_taxa(file, index, self._log).items())
        in_headers = (header_taxon(text) or UNKNOWN for text in proteins.descriptions)
        taxa.add("sequences", enumerate(in_headers))
        return taxa

    @cached_property
    def _ontology(self) -> Obo | None:
        file = self._settings.ontology
        return read_ontology(self._locate(file), self._log) if file else None

    @cached_property
    def _annotation_files(self) -> InputFile:
        """Messages about the labels name all the files at once."""
        files = self._files(self._settings.annotations)
        return replace(files[0], name=" + ".join(map(str, files)))

    def _annotations(self, index: GeneIndex, taxa: Taxa) -> Annotations:
        settings, log = self._settings, self._log
        files = self._files(settings.annotations)
        context = Context(
            settings, index, taxa, self._ontology, self._flat_file, log, self._without
        )
        annotations = read_annotations(files, context)
        self._flat_files.clear()
        if settings.names:
            kinds = [annotations, *annotations.other_kinds.values()]
            written = [label for kind in kinds for label in kind.members]
            names = read_names(self._locate(settings.names), written, log)
            for kind in kinds:
                kind.names |= names
        return annotations

    def _all_labels(self, annotations: Annotations, proteins: Proteins) -> Labels:
        """Return the labels of the main kind, which is usually GO, and then those of the others."""
        file, log, size = self._annotation_files, self._log, len(proteins)
        kinds = []
        if annotations.members or not annotations.other_kinds:
            kinds.append(all_labels(Vocabulary(file, annotations, self._ontology, log), size, log))
        others = {
            aspect: self._labels_of_kind(aspect, of_kind, proteins)
            for aspect, of_kind in sorted(annotations.other_kinds.items())
        }
        kinds += self._learnable(others)
        # If nothing can be learnt, the caller refuses the dataset and names its labels.
        labels = reduce(Labels.beside, kinds or others.values())
        key, count = Counter(term.key for term in labels.terms).most_common(1)[0]
        if count > 1:
            raise file.error(f"{key} is a label of two kinds. Give one kind a prefix of its own.")
        return replace(labels, updated=annotations.updated)

    def _labels_of_kind(self, aspect: str, annotations: Annotations, proteins: Proteins) -> Labels:
        file, log = self._annotation_files, self._log
        labels = all_labels(Vocabulary(file, annotations, None, log, aspect), len(proteins), log)
        if aspect != EC:
            return labels
        enzymes = set[int]().union(*annotations.members.values())
        log.add(file, "read", "proteins with an EC number", len(enzymes))
        return as_enzymes(labels, annotations, proteins.descriptions, self._ontology)

    def _learnable(self, by_aspect: Mapping[str, Labels]) -> list[Labels]:
        """Leave out each kind whose labelled proteins all have the same labels."""
        kept = []
        for aspect, labels in by_aspect.items():
            if (labels.counts < len(labels.labelled())).any():
                kept.append(labels)
                continue
            reason = (
                f"labels of the aspect `{aspect}` are left out: all its proteins have the same "
                "ones, so any query would get them too. Add proteins with other labels"
            )
            keys = [term.key for term in labels.terms]
            self._log.add(self._annotation_files, "warning", reason, len(keys), keys)
        return kept

    def _categories(self, annotations: Annotations, index: IdIndex, min_positives: int) -> Labels:
        settings, log = self._settings, self._log
        vocabulary = Vocabulary(self._annotation_files, annotations, self._ontology, log)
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
