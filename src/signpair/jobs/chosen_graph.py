"""The jobs of a dataset with chosen categories: the paper's experiment, and the saved model."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from signpair.chosen.members import options_for
from signpair.config import part_of, slug
from signpair.jobs.comparing import Compared, Merge
from signpair.jobs.fitting import (
    DrawSplits,
    EvaluateEnsemble,
    EvaluateMethod,
    SaveModel,
    TrainMember,
)
from signpair.jobs.graph import HELD_OUT, NETWORKS, Graph
from signpair.jobs.job import Job
from signpair.jobs.predicting import Predict, PredictUnlabelled
from signpair.jobs.reporting import ReportChosen
from signpair.jobs.results import SUMMARIES, HeldOut, Summarise, WeighNetworks
from signpair.methods import ALL_SOURCES, ENSEMBLE, MethodKey
from signpair.registry import Property
from signpair.settings import SplitSettings


class ChosenGraph(Graph):
    @property
    def tables(self) -> list[str]:
        dense = (s.name for s in self.dataset.sources if s not in self.dataset.networks)
        matrices = [f"similarity/{slug(name)}.npy" for name in dense]
        names = [f"tables/{name}.tsv" for name in (*SUMMARIES, "inputs")]
        names += [HELD_OUT] * (ENSEMBLE.method in (self.config.methods or [ENSEMBLE.method]))
        names += [NETWORKS] * bool(self.dataset.networks)
        return [*names, "similarity/ids.txt", *matrices]

    def table_makers(self) -> dict[str, Job]:
        own: dict[str, Job] = {HELD_OUT: self.held_out, "similarity/ids.txt": self.reading}
        if self.dataset.networks:
            own[NETWORKS] = self.networks
        return dict.fromkeys(self.tables, self.summaries) | own

    def matrices(self) -> Iterator[tuple[str, tuple[Job, Path]]]:
        for opening, each in zip(self.planning.sources, self.compared.values(), strict=True):
            maker = each.matrix if isinstance(each.matrix, Merge) else opening
            if (name := f"similarity/{slug(each.name)}.npy") in self.tables:
                yield name, (maker, each.path)

    def _offering(self, need: Property) -> Iterator[Compared]:
        offers = (source.offer for source in self.plan.sources)
        return (self.compared[offer.name] for offer in offers if offer.meets(need))

    # Evaluating

    @cached_property
    def splits(self) -> DrawSplits:
        plan, family_source = self.plan, self.plan.family_source
        by_species = self.config.evaluation.split == "species"
        return DrawSplits(
            dataset=self.folder,
            labels=self.plan.labels,
            settings=part_of(self.config.evaluation, SplitSettings),
            families=self.compared[family_source] if family_source else None,
            taxa=(plan.proteins, plan.taxonomy) if by_species else None,
            size=self.plan.size,
        )

    @cached_property
    def summaries(self) -> Summarise:
        runs = [
            (
                key,
                self._ensemble(self.splits, repeat)
                if key == ENSEMBLE
                else self._method(key, self.splits, repeat),
            )
            for key in self.plan.evaluated
            for repeat in range(1, self.plan.repeats + 1)
        ]
        return Summarise(
            dataset=self.folder,
            splits=self.splits,
            runs=runs,
            proteins=self.plan.proteins,
            precision=self.config.prediction.precision,
            searched=next(self._offering("evalues"), None),
            tol=self.config.solver.tol,
        )

    @cached_property
    def held_out(self) -> HeldOut:
        """If `methods` leaves the ensemble out, it is still tested on the first split."""
        repeats = self.plan.repeats if ENSEMBLE in self.plan.evaluated else 1
        runs = [self._ensemble(self.splits, repeat) for repeat in range(1, repeats + 1)]
        proteins = self.plan.proteins
        return HeldOut(dataset=self.folder, splits=self.splits, runs=runs, proteins=proteins)

    @cached_property
    def networks(self) -> WeighNetworks:
        """With the independent labels everything is trained again, since they leak both ways."""
        trials, repeats = [self.splits], range(1, len(self.held_out.runs) + 1)
        if labels := self.plan.independent:
            trials.append(replace(self.splits, labels=labels, prefix="independent."))
        runs = [(splits, [self._ensemble(splits, n) for n in repeats]) for splits in trials]
        return WeighNetworks(dataset=self.folder, trials=runs)

    def _method(self, key: MethodKey, splits: DrawSplits, repeat: int) -> EvaluateMethod:
        together = key.source == ALL_SOURCES
        return EvaluateMethod(
            dataset=self.folder,
            method=key,
            options=options_for(key, self.config),
            splits=splits,
            sources=[*self._offering("self_scores")] if together else [self.compared[key.source]],
            repeat=repeat,
        )

    def _ensemble(self, splits: DrawSplits, repeat: int) -> EvaluateEnsemble:
        return EvaluateEnsemble(
            dataset=self.folder,
            repeat=repeat,
            splits=splits,
            members=[self._method(key, splits, repeat) for key in self.plan.members],
            share=self.config.prediction.share,
            solver=self.config.solver,
        )

    # Training, predicting and reporting

    @cached_property
    def model(self) -> SaveModel:
        return SaveModel(
            dataset=self.folder,
            splits=self.splits,
            sources=list(self.compared.values()),
            members=[self._member(key) for key in self.plan.members],
            prediction=self.config.prediction,
            solver=self.config.solver,
            evaluation=self.config.evaluation,
            taxonomy=self.plan.taxonomy,
        )

    def _member(self, key: MethodKey) -> TrainMember:
        return TrainMember(
            dataset=self.folder,
            method=key,
            options=options_for(key, self.config),
            splits=self.splits,
            sources=[self.compared[key.source]],
        )

    def unlabelled(self) -> list[Predict]:
        sources = list(self.compared.values())
        return [PredictUnlabelled(dataset=self.folder, model=self.model, sources=sources)]

    @cached_property
    def report(self) -> ReportChosen:
        networks = [self.networks] * bool(self.dataset.networks)
        return ReportChosen(
            dataset=self.folder,
            tables=[self.summaries, self.held_out, self.account, self.model, *networks],
            account=self.account,
            predictions=self.predictions,
            proteins=self.plan.proteins,
            config=self.config,
            size=self.plan.size,
            summaries=self.summaries,
            held_out=self.held_out,
        )
