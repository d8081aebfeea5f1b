"""The jobs of a dataset with `categories: all`."""

from dataclasses import replace
from functools import cached_property
from typing import Literal

from signpair.config import part_of
from signpair.jobs.all_terms import (
    TABLES,
    DrawSample,
    EvaluateAllTerms,
    FitAllTerms,
    Known,
    SearchedSample,
    SearchSample,
)
from signpair.jobs.graph import NETWORKS, Graph
from signpair.jobs.job import Job
from signpair.jobs.predicting import Predict
from signpair.jobs.reporting import ReportAllTerms
from signpair.settings import SplitSettings
from signpair.sources import SEARCH


class AllTermsGraph(Graph):
    @property
    def tables(self) -> list[str]:
        networks = [NETWORKS] * bool(self.dataset.networks)
        return [*(f"tables/{name}.tsv" for name in (*TABLES, "inputs")), *networks]

    def table_makers(self) -> dict[str, Job]:
        return dict.fromkeys(self.tables, self.summaries)

    @cached_property
    def summaries(self) -> EvaluateAllTerms:
        return EvaluateAllTerms(
            dataset=self.folder,
            known=self._known,
            training=self._searched("training"),
            test=self._searched("test"),
            independent=self.plan.independent,
            precision=self.config.prediction.precision,
        )

    @cached_property
    def model(self) -> FitAllTerms:
        return FitAllTerms(
            dataset=self.folder,
            known=self._known,
            searched=self._searched("model"),
            precision=self.config.prediction.precision,
        )

    @property
    def splits(self) -> Job:
        return self.summaries.test.sample

    def unlabelled(self) -> list[Predict]:
        return [*self.shard_jobs(own=True)]

    @cached_property
    def report(self) -> ReportAllTerms:
        return ReportAllTerms(
            dataset=self.folder,
            tables=[self.summaries, self.account, self.model],
            account=self.account,
            predictions=self.predictions,
            proteins=self.plan.proteins,
            labels=self.plan.labels,
            config=self.config,
            size=self.plan.size,
        )

    @cached_property
    def _known(self) -> Known:
        plan, described = self.plan, [each for n, each in self.compared.items() if n != SEARCH]
        return Known(plan.labels, plan.taxonomy, plan.source(SEARCH).source, described, plan.size)

    def _searched(self, purpose: Literal["model", "training", "test"]) -> SearchedSample:
        """The saved model's sample depends on no setting of the evaluation but the seed."""
        evaluation, plan, is_final = self.config.evaluation, self.plan, purpose == "model"
        settings = SplitSettings(seed=evaluation.seed) if is_final else evaluation
        sample = DrawSample(
            dataset=self.folder,
            purpose=purpose,
            known=replace(self._known, described=[]),
            settings=part_of(settings, SplitSettings),
            families=self.compared[SEARCH] if plan.family_source and not is_final else None,
        )
        count = plan.sample_shards
        needs = plan.source(SEARCH).needs(plan.sample_residues / count)
        shards = [
            SearchSample(
                dataset=self.folder, sample=sample, shard=n, shards=count, search_needs=needs
            )
            for n in range(count)
        ]
        return SearchedSample(sample, shards)
