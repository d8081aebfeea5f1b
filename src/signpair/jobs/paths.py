"""Names each work file after a digest of all that decides its content.

A digest covers a job's settings, the content of the user's files that it reads, our code, and the
paths of the work files that it reads, which hold digests in turn. Each file is written whole or not
at all. So a work file that exists is right, whatever was killed, edited or copied since, and
whatever Snakemake has on record. When a rule gets a new input or parameter, add it here too.
"""

from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, get_args

from signpair.chosen.members import options_for, possible_evaluated, possible_members
from signpair.config import Config, Dataset, GenomeSettings, folder_names, part_of, slug
from signpair.digests import code_digest, digest, workflow_digest
from signpair.genome.given import GivenGenome, by_name
from signpair.jobs import shards
from signpair.jobs.checksums import checksums
from signpair.jobs.folders import CACHES, CHECKED, RESULTS, STAGED, WORK
from signpair.methods import ALL_SOURCES, ENSEMBLE, NO_FEATURES, MethodKey
from signpair.settings import (
    Download,
    File,
    ReferenceSettings,
    SplitSettings,
    each_file,
    local_paths,
)
from signpair.sources import SEARCH, SOURCES, SourceSettings

# With networks, a second trial uses only the labels that are independent of their experiments.
Trial = Literal["main", "independent"]
# A sample is drawn for the saved model, or for one side of the evaluation.
Purpose = Literal["model", "training", "test"]

UNLABELLED = "unlabelled"  # This stands for the dataset's own proteins among the files of queries.
SUMMARIES = (
    *("repeats", "roc", "roc_by_lambda", "ttest"),
    *("summary", "roc_curves", "calibration", "reliability"),
)
ALL_TERMS_TABLES = ("aspects", "precision_recall", "reliability", "held_out")
COMPARING_PACKAGES = ("align", "data", "inputs", "jobs", "reference", "sources")


def paths_by_dataset(config: Config) -> dict[str, "DatasetPaths"]:
    """Return the paths of each dataset, by the name of its folder in results/."""
    names = folder_names(config, lambda name: (RESULTS / name).is_dir())
    return {names[d.name]: DatasetPaths(config, d, names[d.name]) for d in config.datasets}


class DatasetPaths:
    """The methods return the folders of one dataset's jobs, in the order of the workflow."""

    def __init__(self, config: Config, dataset: Dataset, name: str) -> None:
        self.config = config.model_copy(update={"datasets": [dataset]})
        self.dataset = dataset
        self.name = name
        self.sources = {slug(source.name): source for source in dataset.sources}
        self.queries = {_query_name(file): file for file in dataset.queries}
        self.genomes = by_name([_given(genome) for genome in dataset.genomes])
        of_genomes = [path for genome in self.genomes.values() for path in genome.paths]
        self.checksums = checksums([*_user_files(dataset), *of_genomes])
        self.in_use: dict[str, Path] = {}  # Every folder that has been named so far, by digest.

    def _folder(self, rule: str, job: str, *decided_by: object) -> Path:
        code = workflow_digest(reports=rule in ("report_page", "annotate"))
        key = digest([rule, job, code, decided_by])
        return self.in_use.setdefault(key, WORK / self.name / rule / f"{job}.{key}")

    def checksums_of(self, paths: Sequence[Path]) -> dict[str, str]:
        """Return the checksums of some of the user's files. A missing file is left out."""
        return {name: self.checksums[name] for name in map(str, paths) if name in self.checksums}

    # Reading: rules/inputs.smk

    @cached_property
    def reading_checksums(self) -> dict[str, str]:
        matrices = [path for matrix in self.dataset.matrices for path in matrix.paths()]
        return self.checksums_of([*self.dataset.paths(), *matrices])

    @property
    def folds(self) -> int:
        """The inner folds decide which categories are large enough. All terms have none."""
        return 0 if self.dataset.all_terms else self.config.evaluation.folds

    @cached_property
    def reading(self) -> Path:
        settings = part_of(self.dataset, ReferenceSettings), self.dataset.matrices
        files = self.reading_checksums
        return self._folder("read_inputs", "read_inputs", settings, self.folds, files)

    @cached_property
    def independent(self) -> Path:
        limits = self.config.limits.model_dump(exclude={"kernel_learning", "queries", "unlabelled"})
        return self._folder("read_independent", "read_independent", self.reading, limits)

    @cached_property
    def independent_labels(self) -> list[Path]:
        """This lists the file of independent labels, or nothing if the dataset has no network."""
        return [self.labels("independent")] if self.dataset.networks else []

    def labels(self, trial: Trial) -> Path:
        return (self.reading if trial == "main" else self.independent) / "labels.zip"

    def source_checksums(self, source: str) -> dict[str, str]:
        return self.checksums_of(self.sources[source].paths())

    def downloads(self, source: str) -> list[Download]:
        return [value for _, value in self.sources[source] if isinstance(value, Download)]

    def finished_downloads(self, source: str) -> list[Path]:
        """Return the flag of a source's downloads, which are checked whenever it is imported."""
        if not self.downloads(source):
            return []
        return [self._folder("download", source, self.reading, self.sources[source]) / "done"]

    def opening(self, source: str) -> Path:
        settings, kind = self.sources[source], SOURCES[self.sources[source].kind]
        rule = "find_model" if kind.rule == "embed" else "open_source"
        rule = "import_matrix" if kind.imported else rule
        files = self.source_checksums(source), self.finished_downloads(source)
        return self._folder(rule, source, self.reading, settings, files, self._scoring(settings))

    def source_files(self, sources: Collection[str]) -> list[Path]:
        return [self.opening(source) / "source.zip" for source in sources]

    def _scoring(self, source: SourceSettings) -> list[object]:
        """Return the settings that decide a source's scores. All aligners give the same ones."""
        alignment = self.config.alignment.model_dump(exclude={"engine"})
        kind = SOURCES[source.kind]
        if kind.imported or kind.rule == "embed":
            return []
        return [alignment] if kind.rule == "align" else [alignment, self.config.search]

    def query_checksums(self, queries: str) -> dict[str, str]:
        return self.checksums_of(local_paths(self.queries[queries]))

    def query_shards(self, queries: str) -> int:
        if queries == UNLABELLED:
            return shards.unlabelled_shards(self.dataset, self.config.limits.unlabelled)
        return shards.query_shards(self.dataset, self.queries[queries])

    def query_reading(self, queries: str) -> Path:
        batch = shards.query_batch(self.dataset)
        if queries == UNLABELLED:
            limit = self.config.limits.unlabelled
            return self._folder("list_unlabelled", queries, self.reading, limit, batch)
        file = self.queries[queries], self.query_checksums(queries)
        translation = self.dataset.translate, self.dataset.genetic_code
        return self._folder("read_queries", queries, file, translation, batch)

    @cached_property
    def query_sets(self) -> list[str]:
        """This names all that is searched for predictions, in the order of predictions.tsv."""
        files = [_query_name(file) for file in self.dataset.queries]
        return [UNLABELLED, *files] if self.dataset.all_terms else files

    @cached_property
    def query_totals(self) -> list[Path]:
        return [self.query_reading(name) / "totals.json" for name in self.query_sets]

    @cached_property
    def plan(self) -> Path:
        inputs = self.source_files(self.sources), self.query_totals
        return self._folder("plan", "plan", self.config, inputs)

    def checked(self, folder: Path) -> Path:
        """Return the flag that lets a job start, once all the datasets have their plans."""
        return CHECKED / folder.suffix.removeprefix(".")

    @cached_property
    def check_flags(self) -> list[Path]:
        """These flags hold back the splits and the samples' searches until the checks pass."""
        if self.dataset.all_terms:
            return [self.checked(self.sample_search(purpose)) for purpose in get_args(Purpose)]
        trials: list[Trial] = ["main", "independent"] if self.dataset.networks else ["main"]
        return [self.checked(self.splits(trial)) for trial in trials]

    # Comparing the proteins: rules/similarity.smk

    def comparison(self, source: str) -> str:
        """Return the digest of a source's comparison of the dataset with itself.

        It holds no name of a dataset or a file, and for chosen categories no label. So datasets
        with the same sequences share their alignment, and a new category realigns nothing.
        """
        dataset, settings = self.dataset, self.sources[source]
        if dataset.all_terms:  # Only the labelled proteins are compared.
            return digest([self.opening(source), shards.comparison_shards(dataset, settings)])
        files = [*each_file(dataset.sequences)]
        for matrix in dataset.matrices:  # A matrix narrows the dataset to its own proteins.
            files += each_file(matrix.matrix, matrix.ids)
        paths = [*local_paths(files), *(p for matrix in dataset.matrices for p in matrix.paths())]
        proteins = [
            [self.checksums.get(str(path)) for path in paths],
            [file if isinstance(file, Download) else None for file in files],
            [dataset.translate, dataset.genetic_code],
        ]
        scoring = settings.model_dump(exclude={"name"}), settings.kind, self._scoring(settings)
        weights, count = self.source_checksums(source), shards.comparison_shards(dataset, settings)
        return digest([code_digest(*COMPARING_PACKAGES), proteins, scoring, weights, count])

    def compared_source(self, comparison: str) -> str:
        return next(name for name in self.sources if self.comparison(name) == comparison)

    def staged(self, source: str) -> Path:
        return STAGED / self.comparison(source)

    def finished_shards(self, source: str) -> list[Path]:
        """Return the flag that each shard of a comparison leaves once its parts are cached."""
        settings = self.sources[source]
        folder = CACHES[SOURCES[settings.kind].rule] / self.comparison(source)
        count = shards.comparison_shards(self.dataset, settings)
        return [folder / f"{shard}-of-{count}.done" for shard in range(1, count + 1)]

    def scores(self, source: str) -> Path:
        """Return the folder that holds a source's scores of the dataset against itself."""
        if SOURCES[self.sources[source].kind].imported:
            return self.opening(source) / "scores"
        return self._folder("merge", source, self.comparison(source)) / "scores"

    def score_folders(self, sources: Collection[str]) -> list[Path]:
        return [self.scores(source) for source in sources]

    def _compared(self, sources: Collection[str]) -> list[Path]:
        return self.source_files(sources) + self.score_folders(sources)

    @cached_property
    def homology_sources(self) -> list[str]:
        """These sources may define the families of a homology split. Other splits need none."""
        if self.config.evaluation.split != "homology":
            return []
        return [name for name, source in self.sources.items() if SOURCES[source.kind].homology]

    # Chosen categories: rules/chosen.smk

    def splits(self, trial: Trial) -> Path:
        settings = part_of(self.config.evaluation, SplitSettings)
        families = self._compared(self.homology_sources)
        return self._folder("split", trial, self.labels(trial), settings, families)

    @cached_property
    def members(self) -> list[MethodKey]:
        return possible_members(self.dataset.sources, self.config.features)

    @cached_property
    def evaluated(self) -> list[MethodKey]:
        return possible_evaluated(self.dataset.sources, self.config.features, self.config.methods)

    def method_key(self, wildcards: Any) -> MethodKey:
        """Return the key of a fit. In the wildcards, the source's name is a slug."""
        is_all = wildcards.source == ALL_SOURCES
        source = ALL_SOURCES if is_all else self.sources[wildcards.source].name
        return MethodKey(source, wildcards.features, wildcards.method)

    def fit_sources(self, source: str) -> list[str]:
        return list(self.sources) if source == ALL_SOURCES else [source]

    @cached_property
    def repeat_shards(self) -> list[str]:
        return shards.repeat_shards(self.dataset, self.config.evaluation.repeats)

    def fit(self, key: MethodKey, repeats: str, trial: Trial = "main") -> Path:
        """`repeats` is a range such as "1-5", or "model" for the fit on all labelled proteins."""
        source = slug(key.source)
        job = f"{source}.{key.features}.{key.method}.{repeats}.{trial}"
        options = options_for(key, self.config), self.configured_features(key.features)
        inputs = self.splits(trial), self._compared(self.fit_sources(source))
        return self._folder("fit", job, key, options, inputs)

    def configured_features(self, features: str) -> list[str] | None:
        """Return a fit's feature map if the user chose it, and None if it is a default."""
        return [features] if self.config.features and features != NO_FEATURES else None

    def member_fits(self, repeats: str, trial: Trial = "main") -> list[Path]:
        return [self.fit(key, repeats, trial) / "fit.zip" for key in self.members]

    def ensemble(self, repeats: str, trial: Trial = "main") -> Path:
        settings = self.config.prediction.share, self.config.solver
        members = self.member_fits(repeats, trial)
        return self._folder("combine", f"{repeats}.{trial}", members, settings)

    def ensemble_fits(self, trial: Trial = "main") -> list[Path]:
        """Return the ensemble's fits on every repeat, or on the first if `methods` lacks it."""
        ranges = self.repeat_shards if ENSEMBLE in self.evaluated else ["1-1"]
        return [self.ensemble(repeats, trial) / "fit.zip" for repeats in ranges]

    def tested_fits(self, methods: Literal["methods", "ensemble"]) -> list[Path]:
        """Return the fits of all the methods that are evaluated, or of the ensemble alone."""
        if methods == "ensemble":
            return self.ensemble_fits()
        return [
            (self.ensemble(repeats) if key == ENSEMBLE else self.fit(key, repeats)) / "fit.zip"
            for key in self.evaluated
            for repeats in self.repeat_shards
        ]

    @cached_property
    def evalue_sources(self) -> list[str]:
        """These sources may tell which test proteins have a significant hit."""
        kinds = {name: SOURCES[source.kind] for name, source in self.sources.items()}
        return [name for name, kind in kinds.items() if "evalues" in kind.properties]

    def summaries(self, methods: Literal["methods", "ensemble"] = "methods") -> Path:
        settings = self.config.prediction.precision, self.config.solver.tol
        inputs = self.tested_fits(methods), self._compared(self.evalue_sources)
        return self._folder("summarise", methods, inputs, settings)

    @cached_property
    def held_out(self) -> Path:
        return self._folder("held_out", "held_out", self.ensemble_fits())

    @cached_property
    def networks(self) -> Path:
        fits = self.ensemble_fits("main"), self.ensemble_fits("independent")
        return self._folder("weigh_networks", "networks", fits)

    # All terms: rules/all_terms.smk

    def sample(self, purpose: Purpose) -> Path:
        """The saved model's sample depends on no setting of the evaluation but the seed."""
        if purpose == "test":
            settings = part_of(self.config.evaluation, SplitSettings)
            families = self._compared(self.homology_sources)
            return self._folder("draw_test_sample", purpose, self.reading, settings, families)
        inputs = self.reading, self.held_out_from(purpose)
        return self._folder("draw_sample", purpose, inputs, self.config.evaluation.seed)

    def held_out_from(self, purpose: Purpose) -> list[Path]:
        """Return the test sample, whose proteins the evaluation's fit must not see."""
        return [self.sample("test") / "sample.zip"] if purpose == "training" else []

    def sample_search(self, purpose: Purpose) -> Path:
        return self._folder("search_sample", purpose, self.sample(purpose), self.opening(SEARCH))

    @cached_property
    def feature_sources(self) -> list[str]:
        """This lists every source but the search. The fit needs them for the whole reference."""
        return [name for name in self.sources if name != SEARCH]

    @cached_property
    def all_terms_evaluation(self) -> Path:
        searches = self.sample_search("training"), self.sample_search("test")
        inputs = searches, self._compared(self.feature_sources), self.independent_labels
        return self._folder(
            "evaluate_all_terms", "evaluation", inputs, self.config.prediction.precision
        )

    # The model and its predictions: rules/predict.smk

    @cached_property
    def fitted_model(self) -> Path:
        """This model has no precision yet, so that a new precision repeats no search."""
        if self.dataset.all_terms:
            inputs = self.sample_search("model"), self._compared(self.feature_sources)
            return self._folder("fit_all_terms", "model", inputs)
        fits, sources = self.final_members, self._compared(self.sources)
        settings = self.config.prediction.share, self.config.solver, self.config.evaluation
        return self._folder("assemble_model", "model", fits, sources, settings)

    @cached_property
    def final_members(self) -> list[Path]:
        return [] if self.dataset.all_terms else self.member_fits("model")

    @cached_property
    def saved_model(self) -> Path:
        precision = self.config.prediction.precision
        return self._folder("save_model", "save_model", self.fitted_model, precision)

    def query_search(self, queries: str, shard: int) -> Path:
        inputs = self.fitted_model, self.query_reading(queries), self.query_shards(queries)
        return self._folder("search_queries", f"{queries}.{shard}", inputs)

    def query_taxon(self, queries: str) -> int | None:
        return None if queries == UNLABELLED else self.dataset.query_taxon

    def prediction(self, queries: str, shard: int) -> Path:
        inputs = self.saved_model, self.query_search(queries, shard)
        return self._folder("predict", f"{queries}.{shard}", inputs, self.query_taxon(queries))

    def _predictions(self, query_sets: Sequence[str]) -> list[Path]:
        return [
            self.prediction(queries, shard)
            for queries in query_sets
            for shard in range(1, self.query_shards(queries) + 1)
        ]

    @cached_property
    def unlabelled_predictions(self) -> list[Path]:
        if self.dataset.all_terms:
            return self._predictions([UNLABELLED])
        return [self._folder("predict_unlabelled", UNLABELLED, self.saved_model)]

    @cached_property
    def query_predictions(self) -> list[Path]:
        return self._predictions([name for name in self.query_sets if name != UNLABELLED])

    @cached_property
    def predictions(self) -> list[Path]:
        return self.unlabelled_predictions + self.query_predictions

    @cached_property
    def gathering(self) -> Path:
        return self._folder("gather", "gather", self.unlabelled_predictions, self.query_predictions)

    # Genomes: rules/genomes.smk

    @cached_property
    def genome_names(self) -> dict[str, str]:
        """This gives each genome's name by its wildcard, which is safe in any path."""
        return {f"{slug(name)}.{digest(name)[:6]}": name for name in self.genomes}

    def genome(self, wildcard: str) -> GivenGenome:
        return self.genomes[self.genome_names[wildcard]]

    def genome_checksums(self, wildcard: str) -> dict[str, str]:
        return self.checksums_of(self.genome(wildcard).paths)

    def annotation(self, wildcard: str) -> Path:
        genome = repr(self.genome(wildcard)), self.genome_checksums(wildcard)
        return self._folder("annotate", wildcard, self.saved_model, genome)

    @cached_property
    def annotations(self) -> list[Path]:
        return [self.annotation(wildcard) for wildcard in self.genome_names]

    @cached_property
    def genome_gathering(self) -> Path:
        return self._folder("gather_genomes", "genomes", self.annotations)

    # The account of the inputs, and the report: rules/report.smk

    @cached_property
    def input_logs(self) -> list[Path]:
        folders = [self.reading, *map(self.opening, self.sources)]
        folders.append(self.sample("test") if self.dataset.all_terms else self.splits("main"))
        folders.append(self.plan)
        if self.dataset.networks:
            folders.append(self.independent)
        folders += map(self.query_reading, self.query_sets)
        return [folder / "log.json" for folder in folders]

    @cached_property
    def account(self) -> Path:
        return self._folder("account", "account", self.input_logs)

    @cached_property
    def tables(self) -> dict[str, Path]:
        """This gives the work file of each table by the table's name."""
        if self.dataset.all_terms:
            folders = dict.fromkeys(ALL_TERMS_TABLES, self.all_terms_evaluation)
        else:
            folders = dict.fromkeys(SUMMARIES, self.summaries()) | {"held_out": self.held_out}
        if self.dataset.networks:
            folders["networks"] = folders["held_out"] if self.dataset.all_terms else self.networks
        folders |= {"inputs": self.account, "model": self.saved_model}
        return {name: folder / f"{name}.tsv" for name, folder in folders.items()}

    @cached_property
    def report_tables(self) -> dict[str, Path]:
        """The report leads with the ensemble's calls, even where `methods` leaves it out."""
        if self.dataset.all_terms or ENSEMBLE in self.evaluated:
            return self.tables
        names = "calibration", "reliability"
        return self.tables | {name: self.summaries("ensemble") / f"{name}.tsv" for name in names}

    @cached_property
    def reported_labels(self) -> Path:
        """With chosen categories, the splits hold the labels of those that could be tested."""
        return self.labels("main") if self.dataset.all_terms else self.splits("main") / "splits.zip"

    @cached_property
    def report(self) -> Path:
        inputs = self.report_tables, self.gathering, self.checksums
        return self._folder("report_page", "report_page", self.config, inputs)


def _user_files(dataset: Dataset) -> list[Path]:
    of_sources = [path for source in dataset.sources for path in source.paths()]
    return [*dataset.paths(), *of_sources, *local_paths(dataset.queries)]


def _given(genome: GenomeSettings) -> GivenGenome:
    path, *gff = local_paths(genome.path, genome.gff)
    return GivenGenome(path, gff[0] if gff else None, genome.taxon, genome.genetic_code)


def _query_name(file: File) -> str:
    """Name a file of queries after its file name. The digest tells two of that name apart."""
    address = file.url if isinstance(file, Download) else file
    name = slug(address.partition("?")[0].rpartition("/")[2])
    return f"queries.{name}.{digest(file)[:6]}"
