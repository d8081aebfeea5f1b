"""The job that makes the last checks, and decides which jobs the data call for."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from signpair.chosen import members
from signpair.config import Config, Dataset
from signpair.errors import InputError
from signpair.inputs.log import InputLog
from signpair.jobs.job import Done, Job
from signpair.jobs.plan import Plan, Shard, SourcePlan, read_json, write_json
from signpair.jobs.reading import (
    LOG,
    OpenSource,
    ReadInputs,
    load_labels,
    load_proteins,
    load_taxonomy,
    locator,
    write_log,
)
from signpair.jobs.resources import Needs, Size
from signpair.jobs.runner import tell
from signpair.methods import METHODS
from signpair.reference import limits
from signpair.settings import local_paths
from signpair.sources import SEARCH

if TYPE_CHECKING:
    from signpair.inputs.sequences.records import Record
    from signpair.reference.read import Reference

LONG_ALIGNMENT_MINUTES = 5


@dataclass(frozen=True, kw_only=True)
class MakePlan(Job):
    rule = "plan"
    code = ("inputs", "methods", "model", "sources", "jobs/plan.py", "jobs/shards.py")

    read: ReadInputs
    sources: list[OpenSource]
    config: Config  # with this dataset alone

    def files(self) -> list[Path]:
        return local_paths(self._dataset.queries)

    def needs(self) -> Needs:
        return self.read.needs()

    def run(self, output: Path, threads: int) -> None:
        from signpair.reference.read import Reference

        log, files = InputLog(), self.read.files_made()
        proteins, labels, taxonomy = files
        read = Reference(load_proteins(proteins), load_labels(labels), load_taxonomy(taxonomy))
        sources = [read_json(SourcePlan, job.path / "plan.json") for job in self.sources]
        logs = [Done.of(job.path / LOG) for job in (self.read, *self.sources)]
        self._check_taxa(read)
        plan = Plan(_size(read, self.config.evaluation.test_fraction), *files, logs, sources)
        plan = self._all_terms(plan, read) if self._dataset.all_terms else self._chosen(plan, read)
        self._warn_of_near_copies(read, log)
        if self._dataset.networks:
            plan = replace(plan, independent=self._independent(read, output, log))
        shards = list(self._shards(plan, read, output, log))
        _warn_of_unlearnt_sources(plan.offers, self.config, log)
        tell(*log.concerns())
        write_log(log, output)
        plan = replace(plan, shards=shards, query_log=self.once_finished(output / LOG))
        if self._dataset.all_terms:
            tell(_estimate(plan, read))
        write_json(plan, output / "plan.json")

    @property
    def _dataset(self) -> Dataset:
        return self.config.datasets[0]

    def _check_taxa(self, read: "Reference") -> None:
        from signpair.model.clades import require_taxon
        from signpair.reference.species import several_species, species_of

        if self._dataset.query_taxon:
            require_taxon(read.taxonomy, self._dataset.query_taxon)
        if self.config.evaluation.split == "species":
            several_species(species_of(read.proteins, read.taxonomy)[read.labels.labelled()])

    def _warn_of_near_copies(self, read: "Reference", log: InputLog) -> None:
        from signpair.evaluation.near_copies import check_split

        check_split(
            read.proteins, read.labels, self.config.evaluation, self._dataset.all_terms, log
        )

    def _independent(self, read: "Reference", output: Path, log: InputLog) -> Done | None:
        from signpair import archive
        from signpair.evaluation.independent import independent_labels

        given = self._dataset, self.config.evaluation, self.config.limits
        if labels := independent_labels(read.labels, *given, locator(self.config.limits), log):
            archive.save(labels, output / "independent.zip")
            return self.once_finished(output / "independent.zip")
        return None

    def _chosen(self, plan: Plan, read: "Reference") -> Plan:
        from signpair.chosen.splits import draw_splits

        config, evaluation, offers = self.config, self.config.evaluation, plan.offers
        chosen = members.choose_members(offers, config.features)
        evaluated = members.choose_evaluated(offers, config.features, config.methods)
        if fault := limits.excess_for_learning(plan.size.training, evaluated, config.limits):
            raise InputError(f"Dataset {self._dataset.name!r} {fault}")
        family_source = members.family_source(offers) if evaluation.split == "homology" else None
        if evaluation.split == "random":  # name the categories to be skipped before the alignment
            draw_splits(read.labels, evaluation, tried := InputLog())
            tell(*tried.concerns())
        _suggest_lanes(config, plan)
        repeats = evaluation.repeats if any(g.test is None for g in read.labels.groups) else 1
        return replace(
            plan, evaluated=evaluated, members=chosen, repeats=repeats, family_source=family_source
        )

    def _all_terms(self, plan: Plan, read: "Reference") -> Plan:
        import numpy as np

        from signpair.all_terms.samples import FITTING, some_of_each

        everyone = np.ones(len(read.proteins), bool)
        sample = some_of_each(read.labels, everyone, FITTING, self.config.evaluation.seed)
        residues = int(read.proteins.lengths[sample].sum())
        shards = math.ceil(residues / plan.source(SEARCH).shard_residues)
        family_source = SEARCH if self.config.evaluation.split == "homology" else None
        return replace(
            plan, sample_residues=residues, sample_shards=shards, family_source=family_source
        )

    def _shards(
        self, plan: Plan, read: "Reference", output: Path, log: InputLog
    ) -> Iterator[Shard]:
        from signpair.jobs.shards import write_shards

        residues = min(source.shard_residues for source in plan.sources)
        if self._dataset.all_terms:  # or else the dataset's search of itself serves
            yield from write_shards(self._unlabelled(read, log), residues, self, output, own=True)
        yield from write_shards(self._queries(log), residues, self, output, own=False)

    def _unlabelled(self, read: "Reference", log: InputLog) -> Iterator["Record"]:
        import numpy as np

        from signpair.inputs.sequences.records import Record

        proteins, everyone = read.proteins, np.arange(len(read.proteins))
        lacking = everyone[~np.all([group.has(everyone) for group in read.labels.groups], axis=0)]
        if len(lacking) > self.config.limits.unlabelled:
            reason = "proteins that lack an aspect get no predictions, being over limits.unlabelled"
            log.add(self._dataset.name, "warning", reason, len(lacking))
            return
        for n in lacking.tolist():
            text = proteins.ids[n], proteins.descriptions[n], proteins.sequence(n)
            yield Record(*text, line=0, taxon=0 if proteins.taxa is None else int(proteins.taxa[n]))

    def _queries(self, log: InputLog) -> Iterator["Record"]:
        from signpair.inputs.sequences.fasta import stream_fasta

        dataset, most, count = self._dataset, self.config.limits.queries, 0
        for file in map(locator(self.config.limits).logging_to(log), dataset.queries):
            before, code = count, dataset.genetic_code
            for record in stream_fasta(file, log, translate=dataset.translate, genetic_code=code):
                if (count := count + 1) > most:
                    raise file.error(
                        f"takes the queries past the limit of {most:,}. Raise `limits.queries`, or "
                        "use `signpair predict`, which has none."
                    )
                yield record
            log.add(file, "read", "queries", count - before)


def _size(read: "Reference", test_fraction: float) -> Size:
    proteins, labels, _ = read
    training = max(
        len(group.labelled) * (1 - (test_fraction if group.test is None else group.test.mean()))
        for group in labels.groups
    )
    labelled = max(len(group.labelled) for group in labels.groups)
    sizes = len(proteins), len(proteins.residues), labelled, round(training), len(labels.terms)
    return Size(*sizes, labels.positive.nnz)


def _estimate(plan: Plan, read: "Reference") -> str:
    """Two samples are fitted on, and a smaller one is tested. Only labelled proteins are hit."""
    lengths = read.proteins.lengths[read.labels.labelled()]
    residues = 2.6 * plan.sample_residues + sum(shard.residues for shard in plan.shards)
    residues += lengths.sum() * bool(plan.family_source)
    return limits.search_estimate(
        round(residues / lengths.mean()), len(lengths), int(lengths.sum())
    )


def _suggest_lanes(config: Config, plan: Plan) -> None:
    minutes = plan.size.residues**2 / 2 / limits.CELLS_PER_SECOND / 60
    aligns = any(offer.kind == "smith_waterman" for offer in plan.offers)
    if aligns and config.alignment.engine == "auto" and minutes > LONG_ALIGNMENT_MINUTES:
        tell(
            f"Aligning all pairs takes up to {minutes:,.0f} core-minutes. `alignment: {{engine: "
            "lanes}` gives the same scores several times as fast, and keeps the finished blocks."
        )


def _warn_of_unlearnt_sources(
    offers: list[members.Capabilities], config: Config, log: InputLog
) -> None:
    if any(METHODS[name].learns_kernel for name in config.methods or () if name in METHODS):
        unfit = [offer.name for offer in offers if not offer.meets("self_scores")]
        reason = "sources without a positive diagonal, which kernel learning leaves out"
        log.add("sources", "warning", reason, len(unfit), unfit)
