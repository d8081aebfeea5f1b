"""The jobs that draw the splits, and train on each: to be tested, or for the saved model."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from signpair.config import slug
from signpair.errors import InputError
from signpair.inputs.log import InputLog
from signpair.jobs.comparing import Compared, load_source
from signpair.jobs.job import Done, Job
from signpair.jobs.reading import load_labels, load_proteins, load_taxonomy, write_log
from signpair.jobs.resources import Needs, Size
from signpair.jobs.runner import tell
from signpair.methods import METHODS, MethodKey
from signpair.methods.options import Options
from signpair.reference.limits import DECOMPOSITION_FLOPS, FLOPS
from signpair.settings import PredictionSettings, SolverSettings, SplitSettings

if TYPE_CHECKING:
    from signpair.arrays import Ints
    from signpair.chosen.evaluate.protocol import Tested
    from signpair.chosen.splits import Splits
    from signpair.chosen.steps import Trained

PASSES_PER_FIT = 2000  # over the training matrix: a cautious figure for one category's whole search
CELLS_READ_PER_SECOND = 2e9

_TRAINING = (
    *("methods", "solvers", "sources", "jit.py", "chosen"),
    *("evaluation", "model/regression.py", "voting.py"),
)


@dataclass(frozen=True, kw_only=True)
class DrawSplits(Job):
    """Those that all methods share."""

    rule = "split"
    code = ("chosen", "evaluation/families.py", "reference/species.py", "sources")

    labels: Done
    settings: SplitSettings
    families: Compared | None  # for a split by homology
    taxa: tuple[Done, Done | None] | None  # the proteins and the taxonomy, for one by species
    size: Size = field(compare=False)
    prefix: str = field(
        default="", compare=False
    )  # of the jobs' names, if a dataset has two trials

    @property
    def name(self) -> str:
        return f"{self.prefix}split"

    def needs(self) -> Needs:
        return self.size.pass_over_matrix()

    def run(self, output: Path, threads: int) -> None:
        from signpair import archive
        from signpair.chosen.splits import Splits, draw_splits

        labels, log = load_labels(self.labels), InputLog()
        try:
            splits = draw_splits(labels, self.settings, log, lambda p: self._families(p, log))
        except InputError:
            if not self.prefix:
                raise
            splits = Splits(labels.select([]), [], [])  # the second trial is not worth a run's end
        finally:
            if (
                self.families or self.taxa
            ) and not self.prefix:  # planning has already tried a random split
                tell(*log.concerns())
        archive.save(splits, output / "splits.zip")
        write_log(log, output)

    def load(self) -> "Splits":
        from signpair import archive
        from signpair.chosen.splits import Splits

        return archive.load(Splits, self.path / "splits.zip")

    def _families(self, proteins: "Ints", log: InputLog) -> "Ints":
        from signpair.reference.species import species_of

        if self.families:
            return self.families.families(proteins, self.settings.homology_threshold, log)
        if self.taxa:
            return species_of(load_proteins(self.taxa[0]), load_taxonomy(self.taxa[1]))[proteins]
        return proteins


@dataclass(frozen=True, kw_only=True)
class FitMethod(Job):
    """One method on one split, for every term and lambda."""

    rule = "fit"
    code = _TRAINING

    method: MethodKey
    options: Options
    splits: DrawSplits
    sources: list[Compared]  # several only for a method that combines them

    def needs_for(self, training: int) -> Needs:
        size, method, cells = self.splits.size, METHODS[self.method.method], training**2
        seconds = size.categories * PASSES_PER_FIT * cells / CELLS_READ_PER_SECOND
        if not method.matrices:
            return Needs(4.4 * cells + 400 * size.categories * size.labelled + 2e8, seconds)
        decompositions = (self.splits.settings.folds + 1) * len(self.sources)
        if method.learns_kernel:
            steps = self.options.kernel_learning.steps
            decompositions *= size.categories * len(self.options.grid) * steps
        seconds += decompositions * DECOMPOSITION_FLOPS * training**3 / FLOPS
        return Needs(8 * method.matrices * len(self.sources) * cells + 1e9, seconds)

    def named(self, split: object) -> str:
        source, features, method = self.method
        return f"{self.splits.prefix}{slug(source)}.{features}.{method}.{split}"


@dataclass(frozen=True, kw_only=True)
class EvaluateMethod(FitMethod):
    repeat: int  # counted from 1

    @property
    def name(self) -> str:
        return self.named(self.repeat)

    def needs(self) -> Needs:
        return self.needs_for(self.splits.size.training)

    def run(self, output: Path, threads: int) -> None:
        from signpair import archive
        from signpair.chosen.evaluate.protocol import evaluate_method
        from signpair.chosen.fit import side_by_side

        against = side_by_side([source.similarities() for source in self.sources])
        tested = {
            str(group): evaluate_method(self.options, against, split, labels)
            for group, split, labels in self.splits.load().in_repeat(self.repeat)
        }
        archive.save(tested, output / "tested.zip")


@dataclass(frozen=True, kw_only=True)
class TrainMember(FitMethod):
    """On all labelled proteins, for the saved model."""

    @property
    def name(self) -> str:
        return self.named("model")

    def needs(self) -> Needs:
        return self.needs_for(self.splits.size.labelled)

    def run(self, output: Path, threads: int) -> None:
        from signpair import archive
        from signpair.chosen.steps import train_member

        found, splits = self.sources[0].similarities(), self.splits.load()
        archive.save(train_member(self.method, self.options, found, splits), output / "member.zip")

    def load(self) -> "Trained":
        from signpair import archive
        from signpair.chosen.fit import Fit
        from signpair.chosen.per_term import member_from

        member, fits = archive.load(tuple[dict[str, object], list[Fit]], self.path / "member.zip")
        return member_from(member), fits


@dataclass(frozen=True, kw_only=True)
class EvaluateEnsemble(Job):
    """The ensemble on one split, from its members' out-of-fold scores."""

    rule = "combine"
    code = _TRAINING

    repeat: int
    splits: DrawSplits
    members: list[EvaluateMethod]
    share: bool
    solver: SolverSettings

    @property
    def name(self) -> str:
        return f"{self.splits.prefix}ensemble.{self.repeat}"

    def needs(self) -> Needs:
        return self.splits.size.pass_over_predictions()

    def run(self, output: Path, threads: int) -> None:
        from signpair import archive
        from signpair.chosen.ensemble import fit_ensembles
        from signpair.chosen.evaluate.protocol import evaluate_ensemble
        from signpair.chosen.network_status import of_networks

        members, tested = [load_tested(job) for job in self.members], {}
        networks = of_networks([job.method for job in self.members])
        for group, _, labels in self.splits.load().in_repeat(self.repeat):
            own = [member[group] for member in members]
            fits = [member.fit for member in own]
            ensembles = fit_ensembles(fits, networks, labels, self.share, self.solver)
            tested[str(group)] = evaluate_ensemble(ensembles, own, networks)
        archive.save(tested, output / "tested.zip")


@dataclass(frozen=True, kw_only=True)
class SaveModel(Job):
    """Fit the ensemble on the final members, and pack everything into one file."""

    rule = "save_model"
    code = (
        *_TRAINING,
        "version.py",
        "model/file.py",
        "model/model.py",
        "chosen",
    )

    splits: DrawSplits
    sources: list[Compared]
    members: list[TrainMember]
    prediction: PredictionSettings
    solver: SolverSettings
    evaluation: SplitSettings
    taxonomy: Done | None

    def needs(self) -> Needs:
        return self.splits.size.pass_over_predictions()

    def run(self, output: Path, threads: int) -> None:
        from signpair.chosen.model_table import HEADER, model_rows
        from signpair.chosen.steps import assemble
        from signpair.tsv import write_rows

        sources = {each.name: load_source(each.source) for each in self.sources}
        found = {each.name: sources[each.name].recall(each.path) for each in self.sources}
        trained = [job.load() for job in self.members]
        sections = self.prediction, self.solver, self.evaluation
        model = assemble(self.splits.load(), sources, found, trained, *sections)
        replace(model, taxonomy=load_taxonomy(self.taxonomy)).save(output / "model.signpair")
        rows = model_rows(model, [fits for _, fits in trained], self.solver.tol)
        write_rows(HEADER, rows, output / "model.tsv")


def load_tested(job: EvaluateMethod | EvaluateEnsemble) -> "dict[int, Tested]":
    """By group. One with the user's own split has only the first repeat."""
    from signpair import archive
    from signpair.chosen.evaluate.protocol import Tested

    return archive.load(dict[int, Tested], job.path / "tested.zip")
