"""The reader of any annotation format gets an `AnnotationFile` and a `Context`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from signpair.inputs.ids.genes import GeneIndex
from signpair.inputs.labels.codes import canonical
from signpair.inputs.labels.evidence import EvidenceFilter
from signpair.inputs.labels.ontology import Obo
from signpair.inputs.log import InputLog
from signpair.inputs.sequences import uniprot
from signpair.inputs.taxa.assignment import Taxa
from signpair.inputs.text.delimiters import IdTest
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.table import Row, Table, read_table, warn_of_comments
from signpair.inputs.text.workbook import is_workbook
from signpair.settings import Columns, ReferenceSettings, each_file


@dataclass(frozen=True)
class Context:
    """The context holds what is known about the dataset before its annotations are read."""

    settings: ReferenceSettings
    index: GeneIndex
    taxa: Taxa
    ontology: Obo | None
    flat_file_entries: Callable[[InputFile], list[uniprot.UniProtEntry]]
    log: InputLog
    without: tuple[str, ...] = ()  # These evidence codes are left out, whatever the settings say.

    @property
    def evidence(self) -> str | list[str]:
        return self.settings.evidence or "experimental"

    def evidence_filter(self) -> EvidenceFilter:
        """Return a new filter, since each one keeps the counts of one file."""
        return EvidenceFilter(self.evidence, self.without, self.settings.all_terms)

    @property
    def categories(self) -> set[str]:
        """Return the labels that the config lists, including those within merged categories."""
        labels = []
        if isinstance(self.settings.categories, list):
            for category in self.settings.categories:
                labels += [category] if isinstance(category, str) else category.terms
        return set(map(canonical, labels))

    @property
    def takes_ec_column(self) -> bool:
        """Return True if a table's EC numbers are read beside the ontology's terms."""
        return bool(self.settings.all_terms and self.ontology and not self.settings.columns.label)

    @property
    def columns_are_given(self) -> bool:
        """Return True if `columns` is set, and there is only one file that it can be meant for."""
        is_alone = len(list(each_file(self.settings.annotations))) == 1
        return is_alone and self.settings.columns != Columns()


@dataclass(frozen=True)
class AnnotationFile:
    """The start of an annotation file is read once, for all the formats that look at it."""

    file: InputFile
    is_id: IdTest

    @cached_property
    def is_text(self) -> bool:
        return not is_workbook(self.file)

    @cached_property
    def table(self) -> Table:
        """Read the file as a table without quoting, as GAF and the output of tools are written."""
        return read_table(self.file, self.is_id, literal=True)

    def has_row(self, fits: Callable[[Row], bool]) -> bool:
        """Return True if any of the first rows fits a format.

        One row is enough, so that broken rows are reported and not read as some other table.
        """
        return any(map(fits, self.table.sample))

    def rows(
        self,
        fits: Callable[[Row], bool],
        needs: str,
        log: InputLog,
        mark: str = "GO:0",
        end: str = "",
    ) -> Iterator[Row]:
        """Yield the rows of data, which must all fit. `needs` tells the user what a row needs.

        Titles above the data are skipped. A row that holds `mark` is never a title, and a row that
        starts with `end` ends the data.
        """
        started = False
        for row in self.table.rows:
            if end and row.cells[0].startswith(end):
                break
            if fits(row):
                started = True
                yield row
            elif started or any(mark in cell or self.is_id(cell) for cell in row.cells):
                raise broken_row(self.file, row, needs)
            else:
                log.add(self.file, "skipped", "lines above the data", examples=[row.cells[0]])
        warn_of_comments(self.table, self.is_id, log)


def broken_row(file: InputFile, row: Row, needs: str) -> Exception:
    start = " | ".join(row.cells)[:80]
    return file.error(f"{needs}, but this one starts {start!r}. Mend or remove the row.", row.line)
