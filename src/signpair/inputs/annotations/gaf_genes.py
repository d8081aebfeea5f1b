"""This module matches the genes of a GAF to the proteins, by accession, symbol or synonym."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from signpair.data.headers import is_uniprot_accession
from signpair.data.taxonomy import UNKNOWN
from signpair.inputs.annotations.context import Context
from signpair.inputs.ids.index import NO_MATCH, Match, MatchKind
from signpair.inputs.ids.joining import (
    MIN_SHARE_IN_COMMON,
    check_overlap,
    log_joined,
    log_unknown,
    without_displaced,
)
from signpair.inputs.log import Action
from signpair.inputs.taxa.assignment import STRAINS_ADVICE
from signpair.inputs.text.file import InputFile

ID_COLUMNS = (1, 2, 10)
FIELDS = ACCESSION, SYMBOL, SYNONYMS = range(len(ID_COLUMNS))
OTHER_SPECIES = "genes whose name fits only a protein of another taxon"
_SERIAL_NUMBER = re.compile(r"\d{5}")


class GafGene(NamedTuple):
    """A GAF identifies a gene by the cells of ID_COLUMNS and by its taxon."""

    accession: str
    symbol: str
    synonyms: str
    taxon: int

    def names(self, field: int) -> list[str]:
        return [name.strip() for name in str(self[field]).split("|")]

    def is_unique(self, field: int) -> bool:
        """Return True if no other species could use this name. Some accessions are symbols."""
        name = self.accession
        return field == ACCESSION and bool(
            is_uniprot_accession(name) or _SERIAL_NUMBER.search(name)
        )


Matches = dict[GafGene, Match]


def certain_taxa(
    genes: Iterable[GafGene], field: int, context: Context
) -> Iterator[tuple[int, int]]:
    """Yield the proteins whose taxon the genes make certain, each with that taxon.

    That takes a unique accession, or the exact id of a protein that has no taxon yet.
    """
    index, taxa = context.index, context.taxa
    for gene in genes:
        if _mapped(gene, context):
            continue
        if gene.is_unique(field):
            if (protein := index.find(gene.accession)) is not None:
                yield protein, gene.taxon
        else:
            protein = index.exact(gene.names(field)[0])
            if protein is not None and taxa.by_protein[protein] == UNKNOWN:
                yield protein, gene.taxon


class GeneMatcher:
    """A matcher serves one file. `earlier_taxa` are the taxa known before any GAF was read."""

    def __init__(self, file: InputFile, context: Context, earlier_taxa: Sequence[int]) -> None:
        self._file, self._context, self._earlier_taxa = file, context, earlier_taxa
        self._index, self._taxa, self._log = context.index, context.taxa, context.log
        self._by_species: dict[str, dict[int, list[int]]] = {}
        self._use_header_symbols = False

    def match_all(self, genes: list[GafGene]) -> Matches:
        """Match on the column that reaches most proteins, and use the others for the rest."""
        mapped = {gene: match for gene in genes if (match := _mapped(gene, self._context))}
        unmapped = [gene for gene in genes if gene not in mapped]
        by_field = self._match_fields(unmapped)
        fields = sorted(FIELDS, key=lambda field: -len(_reached(by_field[field])))
        joined = {gene: match for gene, match in mapped.items() if match.proteins}
        named = [(gene.symbol, match) for gene, match in joined.items()]
        by_name: Matches = {}  # Another species may use these genes' names too.
        for field in fields:
            is_main = field == fields[0]
            taken = set() if is_main else _reached(joined)
            pairs = by_field[field].items()
            new = {
                gene: match
                for gene, match in pairs
                if gene not in joined and taken.isdisjoint(match.proteins)
            }
            reason = f"genes joined on column {ID_COLUMNS[field] + 1}"
            self._log.add(self._file, "read", reason, len(new))
            named += [self._for_log(gene, field, match, is_main) for gene, match in new.items()]
            by_name |= {gene: match for gene, match in new.items() if not gene.is_unique(field)}
            joined |= new
        left_out = [gene for gene in unmapped if gene not in joined]
        ambiguous = self._log_left_out(left_out, fields[0], len(joined))
        log_joined(self._file, named, ambiguous, self._index, self._log)
        self._warn_of_mixed_species(by_name)
        shown = dict.fromkeys(" / ".join(filter(None, gene[:3])) for gene in genes)
        same_origin = self._index.count_same_origin(reached := _reached(joined))
        check_overlap(self._file, shown, len(reached), self._index, self._log, same_origin)
        return joined

    def _match_fields(self, genes: list[GafGene]) -> list[Matches]:
        """Match on each field. The FASTA headers' symbols are used only where the ids fail."""
        by_field = [self._match_field(field, genes) for field in FIELDS]
        most = max(map(len, by_field))
        if most < MIN_SHARE_IN_COMMON * min(len(genes), len(self._index)):
            self._use_header_symbols = True
            if len(by_symbol := self._match_field(SYMBOL, genes)) > 2 * most or not most:
                by_field[SYMBOL] = by_symbol
            else:
                self._use_header_symbols = False
        return [_without_taken_proteins(matches, by_field[:SYNONYMS]) for matches in by_field]

    def _match_field(self, field: int, genes: list[GafGene]) -> Matches:
        """Match on the first name in a field, or else on a later one.

        Genes often share synonyms, so a later name counts only if no other gene claims its protein.
        """
        first = {g: m for g in genes if (m := self._match(g, field, g.names(field)[0])).proteins}
        later = {}
        for gene in genes:
            if gene not in first:
                candidates = {
                    self._match(gene, field, name).proteins for name in gene.names(field)[1:]
                }
                if candidates := candidates - {()}:
                    later[gene] = candidates
        claims = {
            (g.accession, p)
            for g, candidates in later.items()
            for proteins in candidates
            for p in proteins
        }
        claimants = Counter(protein for _, protein in claims)
        unrivalled = {
            gene: Match(proteins, MatchKind.SYNONYM)
            for gene, candidates in later.items()
            for proteins in candidates
            if len(candidates) == 1 and all(claimants[protein] == 1 for protein in proteins)
        }
        return without_displaced(first | unrivalled)

    def _match(self, gene: GafGene, field: int, name: str) -> Match:
        match = self._index.match(name, symbols=self._use_header_symbols and field == SYMBOL)
        if match.proteins and gene.taxon and not gene.is_unique(field):
            match = Match(self._of_species(name, match, gene.taxon), match.kind)
        return match if self._index.is_clear(match) else NO_MATCH

    def _of_species(self, name: str, match: Match, taxon: int) -> tuple[int, ...]:
        """Return the matched proteins that may be of the gene's species."""
        taxa = self._taxa
        if match.kind is not MatchKind.SYMBOL or len(match.proteins) == 1:
            return tuple(p for p in match.proteins if taxa.agree(taxon, taxa.by_protein[p]))
        if name not in self._by_species:  # A thousand species may share a symbol.
            self._by_species[name] = defaultdict(list)
            for protein in match.proteins:
                species = taxa.by_protein[protein] and taxa.species_of(taxa.by_protein[protein])
                self._by_species[name][species].append(protein)
        by_species = self._by_species[name]
        return tuple(by_species.get(taxa.species_of(taxon)) or by_species.get(UNKNOWN, ()))

    def _for_log(self, gene: GafGene, field: int, match: Match, is_main: bool) -> tuple[str, Match]:
        """Return the name and the kind of match to log.

        A synonym is doubtful, unless it is a serial number or the file's usual way to give ids.
        """
        name, *later = gene.names(field)
        if match.kind is MatchKind.SYNONYM:
            name = next(n for n in later if self._match(gene, field, n).proteins)
        if field == SYNONYMS and _SERIAL_NUMBER.search(name):
            return name, match._replace(kind=MatchKind.ID)
        if match.kind is MatchKind.SYNONYM or (field == SYNONYMS and not is_main):
            return gene.symbol, match._replace(kind=MatchKind.SYNONYM)
        return name, match

    def _log_left_out(self, genes: list[GafGene], field: int, joined: int) -> list[str]:
        """Log why each gene has no protein, and return the names that match several."""
        foreign, ambiguous = [], []
        for gene in genes:
            symbols = self._use_header_symbols and field == SYMBOL
            match = self._index.match(name := gene.names(field)[0], symbols=symbols)
            if example := self._of_another_taxon(gene, joined):
                foreign.append(example)
            elif not match.proteins:
                log_unknown(self._file, gene.symbol, self._log)
            elif not self._index.is_clear(match):
                ambiguous.append(name)
            else:
                reason = "genes whose name only resembles the protein of another gene"
                self._log.add(self._file, "skipped", reason, examples=[name])
        if foreign and not joined:
            raise self._file.error(f"has only {OTHER_SPECIES}: {foreign[0]}. {STRAINS_ADVICE}")
        # Species share many symbols, so these are of note only where little else is joined.
        action: Action = "warning" if len(foreign) > joined else "skipped"
        self._log.add(self._file, action, OTHER_SPECIES, len(foreign), foreign)
        return ambiguous

    def _of_another_taxon(self, gene: GafGene, joined: int) -> str:
        """Return an example for the log, if only its taxon kept the gene from a protein."""
        taxa = self._taxa
        for field in FIELDS:
            for name in gene.names(field):
                symbols = field == SYMBOL and (self._use_header_symbols or not joined)
                proteins = self._index.match(name, symbols=symbols).proteins
                if proteins and not any(
                    taxa.agree(gene.taxon, taxa.by_protein[p]) for p in proteins
                ):
                    other = taxa.by_protein[proteins[0]]
                    return f"{name} is of {gene.taxon} here and of {other} among the proteins"
        return ""

    def _warn_of_mixed_species(self, by_name: Matches) -> None:
        """Warn if proteins of unknown taxon are matched by name to genes of several species."""
        unsure = [
            g for g, m in by_name.items() if g.taxon and not self._earlier_taxa[m.proteins[0]]
        ]
        for usual, _ in Counter(gene.taxon for gene in unsure).most_common(1):
            odd = [
                f"{g.symbol} of {g.taxon}" for g in unsure if not self._taxa.agree(g.taxon, usual)
            ]
            reason = (
                f"genes joined by name alone, though most are of taxon {usual}. "
                "Give the proteins' `taxa`, or a `taxonomy` if these are strains"
            )
            self._log.add(self._file, "warning", reason, len(odd), odd)


def _mapped(gene: GafGene, context: Context) -> Match | None:
    return context.index.mapped(gene.accession) or context.index.mapped(gene.symbol)


def _reached(matches: Matches) -> set[int]:
    return {protein for match in matches.values() for protein in match.proteins}


def _without_taken_proteins(matches: Matches, rivals: list[Matches]) -> Matches:
    """Drop each loose match whose protein has another gene's accession or symbol."""
    loose = {p for match in matches.values() if match.kind.is_loose for p in match.proteins}
    if not loose:
        return matches
    owners = defaultdict(set)
    for gene, match in (pair for rival in rivals for pair in rival.items()):
        if not match.kind.is_loose:
            for protein in loose.intersection(match.proteins):
                owners[protein].add(gene.accession)
    return {
        gene: match
        for gene, match in matches.items()
        if not match.kind.is_loose
        or all(p not in owners or gene.accession in owners[p] for p in match.proteins)
    }
