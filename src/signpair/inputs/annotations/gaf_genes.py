"""Joining the genes of a GAF to the proteins, by accession, symbol or synonym."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from signpair.data.headers import is_uniprot_accession
from signpair.data.taxonomy import UNKNOWN
from signpair.inputs.annotations.context import Context
from signpair.inputs.ids.index import NO_MATCH, How, Match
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
    """The cells of ID_COLUMNS, and the taxon."""

    accession: str
    symbol: str
    synonyms: str
    taxon: int

    def names(self, field: int) -> list[str]:
        return [name.strip() for name in str(self[field]).split("|")]

    def is_unique(self, field: int) -> bool:
        """Whether no other species could use this name. Some files have symbols as accessions."""
        name = self.accession
        return field == ACCESSION and bool(
            is_uniprot_accession(name) or _SERIAL_NUMBER.search(name)
        )


Join = dict[GafGene, Match]


def certain_taxa(
    genes: Iterable[GafGene], field: int, context: Context
) -> Iterator[tuple[int, int]]:
    """Proteins and their taxa: by a unique accession, or by the very id of one without a taxon."""
    index, taxa = context.index, context.taxa
    for gene in genes:
        if _mapped(gene, context):
            continue
        if gene.is_unique(field):
            if (protein := index.find(gene.accession)) is not None:
                yield protein, gene.taxon
        elif (protein := index.exact(gene.names(field)[0])) is not None and not taxa.by_protein[
            protein
        ]:
            yield protein, gene.taxon


class GeneMatcher:
    """For one file. `earlier_taxa` are the proteins' taxa as known before any GAF was heard."""

    def __init__(self, file: InputFile, context: Context, earlier_taxa: Sequence[int]) -> None:
        self._file, self._context, self._earlier_taxa = file, context, earlier_taxa
        self._index, self._taxa, self._log = context.index, context.taxa, context.log
        self._by_species: dict[str, dict[int, list[int]]] = {}
        self._symbols = False  # whether those in the FASTA headers are in use

    def match_all(self, genes: list[GafGene]) -> Join:
        """On the column that reaches most proteins; the others only reach proteins left over."""
        mapped = {gene: match for gene in genes if (match := _mapped(gene, self._context))}
        free = [gene for gene in genes if gene not in mapped]
        joins = self._joins(free)
        fields = sorted(FIELDS, key=lambda field: -len(_reached(joins[field])))
        joined = {gene: match for gene, match in mapped.items() if match.proteins}
        named = [(gene.symbol, match) for gene, match in joined.items()]
        by_name: Join = {}  # those that another species may have too
        for field in fields:
            is_main = field == fields[0]
            taken = set() if is_main else _reached(joined)
            pairs = joins[field].items()
            new = {g: m for g, m in pairs if g not in joined and taken.isdisjoint(m.proteins)}
            reason = f"genes joined on column {ID_COLUMNS[field] + 1}"
            self._log.add(self._file, "read", reason, len(new))
            named += [self._named(gene, field, match, is_main) for gene, match in new.items()]
            by_name |= {gene: match for gene, match in new.items() if not gene.is_unique(field)}
            joined |= new
        ambiguous = self._log_left_out([g for g in free if g not in joined], fields[0], len(joined))
        log_joined(self._file, named, ambiguous, self._index, self._log)
        self._warn_of_mixed_species(by_name)
        shown = dict.fromkeys(" / ".join(filter(None, gene[:3])) for gene in genes)
        peers = self._index.peers(reached := _reached(joined))
        check_overlap(self._file, shown, len(reached), self._index, self._log, peers)
        return joined

    def _joins(self, genes: list[GafGene]) -> list[Join]:
        """One for each field. The symbols in FASTA headers serve only where the ids do not."""
        joins = [self._join_on(field, genes) for field in FIELDS]
        most = max(map(len, joins))
        if most < MIN_SHARE_IN_COMMON * min(len(genes), len(self._index)):
            self._symbols = True
            if len(by_symbol := self._join_on(SYMBOL, genes)) > 2 * most or not most:
                joins[SYMBOL] = by_symbol
            else:
                self._symbols = False
        return [_without_others_proteins(join, joins[:SYNONYMS]) for join in joins]

    def _join_on(self, field: int, genes: list[GafGene]) -> Join:
        """Synonyms are often shared, so a later one counts only if nothing else has its protein."""
        first = {g: m for g in genes if (m := self._match(g, field, g.names(field)[0])).proteins}
        later = {}
        for gene in genes:
            if gene not in first:
                found = {self._match(gene, field, name).proteins for name in gene.names(field)[1:]}
                if found := found - {()}:
                    later[gene] = found
        rivals = {(g.accession, p) for g, found in later.items() for ps in found for p in ps}
        claimants = Counter(protein for _, protein in rivals)
        alone = {
            gene: Match(proteins, How.SYNONYM)
            for gene, found in later.items()
            for proteins in found
            if len(found) == 1 and all(claimants[protein] == 1 for protein in proteins)
        }
        return without_displaced(first | alone)

    def _match(self, gene: GafGene, field: int, name: str) -> Match:
        match = self._index.fitting(name, symbols=self._symbols and field == SYMBOL)
        if match.proteins and gene.taxon and not gene.is_unique(field):
            match = Match(self._of_species(name, match, gene.taxon), match.how)
        return match if self._index.is_clear(match) else NO_MATCH

    def _of_species(self, name: str, match: Match, taxon: int) -> tuple[int, ...]:
        taxa = self._taxa
        if match.how is not How.SYMBOL or len(match.proteins) == 1:
            return tuple(p for p in match.proteins if taxa.agree(taxon, taxa.by_protein[p]))
        if name not in self._by_species:  # a symbol may be that of a thousand species
            self._by_species[name] = defaultdict(list)
            for protein in match.proteins:
                species = taxa.by_protein[protein] and taxa.species_of(taxa.by_protein[protein])
                self._by_species[name][species].append(protein)
        found = self._by_species[name]
        return tuple(found.get(taxa.species_of(taxon)) or found.get(UNKNOWN, ()))

    def _named(self, gene: GafGene, field: int, match: Match, is_main: bool) -> tuple[str, Match]:
        """For the account. A synonym is in doubt unless it is how the file gives its ids."""
        name, *later = gene.names(field)
        if match.how is How.SYNONYM:
            name = next(n for n in later if self._match(gene, field, n).proteins)
        if field == SYNONYMS and _SERIAL_NUMBER.search(name):
            return name, match._replace(how=How.ID)
        if match.how is How.SYNONYM or (field == SYNONYMS and not is_main):
            return gene.symbol, match._replace(how=How.SYNONYM)
        return name, match

    def _log_left_out(self, genes: list[GafGene], field: int, joined: int) -> list[str]:
        """Returns the names that fit several proteins."""
        foreign, ambiguous = [], []
        for gene in genes:
            symbols = self._symbols and field == SYMBOL
            match = self._index.fitting(name := gene.names(field)[0], symbols=symbols)
            if words := self._of_another_taxon(gene, joined):
                foreign.append(words)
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
        """Words for the log, if only its taxon kept the gene from a protein."""
        taxa = self._taxa
        for field in FIELDS:
            for name in gene.names(field):
                symbols = field == SYMBOL and (self._symbols or not joined)
                proteins = self._index.fitting(name, symbols=symbols).proteins
                if proteins and not any(
                    taxa.agree(gene.taxon, taxa.by_protein[p]) for p in proteins
                ):
                    theirs = taxa.by_protein[proteins[0]]
                    return f"{name} is of {gene.taxon} here and of {theirs} among the proteins"
        return ""

    def _warn_of_mixed_species(self, by_name: Join) -> None:
        """Nothing but the name says that these proteins are of the gene's species."""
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


def _reached(join: Join) -> set[int]:
    return {protein for match in join.values() for protein in match.proteins}


def _without_others_proteins(join: Join, rivals: list[Join]) -> Join:
    """A loose match gives way to another gene's own accession or symbol."""
    loose = {p for match in join.values() if match.how.is_loose for p in match.proteins}
    if not loose:
        return join
    owners = defaultdict(set)
    for gene, match in (pair for rival in rivals for pair in rival.items()):
        if not match.how.is_loose:
            for protein in loose.intersection(match.proteins):
                owners[protein].add(gene.accession)
    return {
        gene: match
        for gene, match in join.items()
        if not match.how.is_loose
        or all(p not in owners or gene.accession in owners[p] for p in match.proteins)
    }
