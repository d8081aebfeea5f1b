"""The jobs of a dataset with `categories: all`: draw samples, search them, and fit or test."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from signpair.inputs.log import InputLog
from signpair.jobs.comparing import Compared, load_source
from signpair.jobs.job import Done, Job
from signpair.jobs.reading import load_labels, load_taxonomy, write_log
from signpair.jobs.resources import Needs, Size
from signpair.jobs.runner import tell
from signpair.settings import SplitSettings
from signpair.sources import SEARCH

if TYPE_CHECKING:
    from signpair.align.hits import Hits
    from signpair.all_terms.evaluate.held_out_sample import Scored
    from signpair.all_terms.samples import Sample
    from signpair.all_terms.training_data import TrainingData
    from signpair.arrays import Ints
    from signpair.data.proteins import Proteins

TABLES = ("aspects", "precision_recall", "reliability", "held_out")

_FITTING = ("align", "model", "solvers", "sources", "jit.py")


@dataclass(frozen=True)
class Known:
    """The files of the labelled proteins."""

    labels: Done
    taxonomy: Done | None
    search: Done
    described: list[Compared]  # by the other sources
    size: Size = field(compare=False)

    def training_data(self) -> "TrainingData":
        from signpair.all_terms.training_data import TrainingData

        sources = {SEARCH: load_source(self.search)}
        sources |= {each.name: load_source(each.source) for each in self.described}
        found = {each.name: sources[each.name].recall(each.path) for each in self.described}
        labels = load_labels(self.labels).without_unlabelled()
        return TrainingData(labels, load_taxonomy(self.taxonomy), sources, found)


@dataclass(frozen=True, kw_only=True)
class DrawSample(Job):
    """For the saved model, or for one side of the evaluation."""

    rule = "split"
    code = ("all_terms", "evaluation/families.py", "reference/species.py", "sources")

    purpose: Literal["model", "training", "test"]
    known: Known
    settings: SplitSettings
    families: Compared | None  # the search of everyone, if the split is by homology

    @property
    def name(self) -> str:
        return self.purpose

    def needs(self) -> Needs:
        size = self.known.size
        return size.holding_reference().plus(size.pass_over_matrix() if self.families else Needs())

    def run(self, output: Path, threads: int) -> None:
        import numpy as np

        from signpair import archive
        from signpair.all_terms.samples import fitting_sample, held_out_sample
        from signpair.reference.species import species_of

        proteins, log = load_source(self.known.search).reference, InputLog()
        labels = load_labels(self.known.labels).without_unlabelled()
        species = species_of(proteins, load_taxonomy(self.known.taxonomy))
        training = np.ones(len(proteins), bool)
        if self.purpose != "model":
            sample = held_out_sample(self._families(proteins, species, log), labels, self.settings)
            training = sample.training
            self._log_held_out(species[~training], log)
        if self.purpose != "test":
            sample = fitting_sample(proteins, species, labels, training, self.settings.seed)
        else:
            tell(*log.concerns())
        archive.save(sample, output / "sample.zip")
        write_log(log, output)

    def load(self) -> "Sample":
        from signpair import archive
        from signpair.all_terms.samples import Sample

        return archive.load(Sample, self.path / "sample.zip")

    def _families(self, proteins: "Proteins", species: "Ints", log: InputLog) -> "Ints":
        import numpy as np

        everyone = np.arange(len(proteins))
        if self.families:
            return self.families.families(everyone, self.settings.homology_threshold, log)
        return species if self.settings.split == "species" else everyone

    def _log_held_out(self, species: "Ints", log: InputLog) -> None:
        from collections import Counter

        log.add("evaluation", "read", "labelled proteins held out", len(species))
        if self.settings.split == "species":
            taxa = [f"taxon {taxon}" for taxon, _ in Counter(species.tolist()).most_common()]
            log.add("evaluation", "read", "species held out", len(taxa), taxa)


@dataclass(frozen=True, kw_only=True)
class SearchSample(Job):
    """One shard of a sample, against the proteins that it may meet."""

    rule = "search_sample"
    code = ("align", "sources", "all_terms")

    sample: DrawSample
    shard: int
    shards: int
    search_needs: Needs = field(compare=False)

    @property
    def name(self) -> str:
        return f"{self.sample.name}.{self.shard + 1}"

    def needs(self) -> Needs:
        return self.sample.known.size.holding_reference().plus(self.search_needs)

    def run(self, output: Path, threads: int) -> None:
        from signpair import archive
        from signpair.all_terms.steps import search_shard
        from signpair.sources.search import Search

        source = load_source(self.sample.known.search)
        assert isinstance(source, Search)
        hits = search_shard(source, self.sample.load(), self.shard, self.shards)
        archive.save(hits, output / "hits.zip")


@dataclass(frozen=True)
class SearchedSample:
    sample: DrawSample
    shards: list[SearchSample]

    def load(self) -> "tuple[Sample, list[Hits]]":
        from signpair import archive
        from signpair.align.hits import Hits

        hits = [archive.load(Hits, job.path / "hits.zip") for job in self.shards]
        return self.sample.load(), hits


@dataclass(frozen=True, kw_only=True)
class FitAllTerms(Job):
    """The saved model."""

    rule = "save_model"
    code = (*_FITTING, "version.py", "all_terms")

    known: Known
    searched: SearchedSample
    precision: float

    def needs(self) -> Needs:
        return self.known.size.fitting_all_terms()

    def run(self, output: Path, threads: int) -> None:
        from signpair.all_terms.model_table import COMBINER_HEADER, combiner_rows
        from signpair.tsv import write_rows

        training_data, seed = self.known.training_data(), self.searched.sample.settings.seed
        classifier = training_data.fit(*self.searched.load())
        training_data.model(classifier, self.precision, seed).save(output / "model.signpair")
        write_rows(
            COMBINER_HEADER, combiner_rows(classifier, training_data.labels), output / "model.tsv"
        )


@dataclass(frozen=True, kw_only=True)
class EvaluateAllTerms(Job):
    """Fit without the held-out proteins, and measure on a sample of them."""

    rule = "summarise"
    code = (*_FITTING, "evaluation")

    known: Known
    training: SearchedSample
    test: SearchedSample
    precision: float
    independent: Done | None  # other labels, with which a model with networks is tested too

    def needs(self) -> Needs:
        return self.known.size.fitting_all_terms()

    def run(self, output: Path, threads: int) -> None:
        from signpair.all_terms.evaluate import aspect_tables
        from signpair.tsv import write_rows

        training_data = self.known.training_data()
        trials = [self._tested(training_data)]
        for name in TABLES:
            header, rows_of = aspect_tables.TABLES[name]
            own = (row for scored in trials[0] for row in rows_of(scored, self.precision))
            write_rows(header, own, output / f"{name}.tsv")
        if self.independent:
            kept = load_labels(self.known.labels).labelled()
            labels = load_labels(self.independent).without_unlabelled(kept)
            trials.append(self._tested(replace(training_data, labels=labels)))
        if rows := [*aspect_tables.network_rows(trials, self.precision)]:
            write_rows(aspect_tables.NETWORK_HEADER, rows, output / "networks.tsv")

    def _tested(self, training_data: "TrainingData") -> "list[Scored]":
        from signpair.all_terms.evaluate.held_out_sample import score_sample

        classifier = training_data.fit(*self.training.load())
        return list(score_sample(training_data, classifier, *self.test.load()))
