"""What the reader of any format is given."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from signpair.data.ontology import Ontology
from signpair.inputs.ids.genes import GeneIndex
from signpair.inputs.labels.codes import canonical
from signpair.inputs.labels.evidence import EvidenceFilter
from signpair.inputs.log import InputLog
from signpair.inputs.sequences import uniprot
from signpair.inputs.taxa.assignment import Taxa
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.table import KeyTest, Row, Table, read_table, warn_of_comments
from signpair.inputs.text.workbook import is_workbook
from signpair.settings import Columns, ReferenceSettings, each_file


@dataclass(frozen=True)
class Context:
    settings: ReferenceSettings
    index: GeneIndex
    taxa: Taxa
    ontology: Ontology | None
    flat_file_entries: Callable[[InputFile], list[uniprot.UniProtEntry]]
    log: InputLog
    without: tuple[str, ...] = ()  # evidence codes to leave out, whatever the settings accept

    @property
    def evidence(self) -> str | list[str]:
        return self.settings.evidence or "experimental"

    def evidence_filter(self) -> EvidenceFilter:
        """A new one, since each keeps count for one file."""
        return EvidenceFilter(self.evidence, self.without)

    @property
    def categories(self) -> set[str]:
        """The labels that the config lists."""
        listed = given if isinstance(given := self.settings.categories, list) else []
        return {canonical(t) for c in listed for t in ([c] if isinstance(c, str) else c.terms)}

    @property
    def columns_are_given(self) -> bool:
        """Whether `columns` is surely meant for the file at hand, which is the only one."""
        is_alone = len(list(each_file(self.settings.annotations))) == 1
        return is_alone and self.settings.columns != Columns()


@dataclass(frozen=True)
class AnnotationFile:
    """An annotation file, with its start read once for all the formats that look at it."""

    file: InputFile
    is_key: KeyTest

    @cached_property
    def is_text(self) -> bool:
        return not is_workbook(self.file)

    @cached_property
    def table(self) -> Table:
        """GAF and the tables of tools have no quoting."""
        return read_table(self.file, self.is_key, literal=True)

    def has_row(self, fits: Callable[[Row], bool]) -> bool:
        """One row is enough: broken rows must be reported, not read as some other table."""
        return any(map(fits, self.table.sample))

    def rows(
        self,
        fits: Callable[[Row], bool],
        needs: str,
        log: InputLog,
        mark: str = "GO:0",
        end: str = "",
    ) -> Iterator[Row]:
        """Those of the data, which must all fit. `needs` says what that takes.

        A row with `mark` in it is no title, and one that starts with `end` ends the data.
        """
        started = False
        for row in self.table.rows:
            if end and row.cells[0].startswith(end):
                break
            if fits(row):
                started = True
                yield row
            elif started or any(mark in cell or self.is_key(cell) for cell in row.cells):
                raise broken_row(self.file, row, needs)
            else:
                log.add(self.file, "skipped", "lines above the data", examples=[row.cells[0]])
        warn_of_comments(self.table, self.is_key, log)


def broken_row(file: InputFile, row: Row, needs: str) -> Exception:
    start = " | ".join(row.cells)[:80]
    return file.error(f"{needs}, but this one starts {start!r}. Mend or remove the row.", row.line)
