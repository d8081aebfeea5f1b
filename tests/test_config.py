import re

import pytest
import yaml

from signpair.align.engines import ENGINES
from signpair.align.scoring import MATRICES
from signpair.bundle import ROOT
from signpair.chosen.members import Capabilities, choose_evaluated, choose_members, options_for
from signpair.config import Config, check_config, folder_names, slug
from signpair.errors import InputError
from signpair.methods import ENSEMBLE, FEATURE_MAPS, METHODS, MethodKey
from signpair.reference.limits import excess
from signpair.settings import Limits
from signpair.solvers.registry import SOLVERS
from signpair.sources import SOURCES

ALIGNED = Capabilities("sw", "smith_waterman", ["non_negative", "self_scores", "evalues"])
SIGNED = Capabilities("mine", "matrix", ["self_scores"])


def chosen(offers, features=None, methods=None):
    members = choose_members(offers, features)
    return choose_evaluated(offers, features, methods), members


def grid(config, features):
    return options_for(MethodKey("sw", features, "conventional"), config).grid


def checked(extra="", dataset=""):
    text = f"datasets: [{{name: a, sequences: a.fa, annotations: a.tsv, {dataset}}}]\n{extra}"
    return check_config(yaml.safe_load(text), "mine.yaml")


@pytest.mark.parametrize("path", sorted(ROOT.glob("config/*.yaml")), ids=lambda path: path.name)
def test_the_shipped_configs_are_valid(path):
    assert check_config(yaml.safe_load(path.read_text())).solver.name == "frank_wolfe"


def test_the_schema_offers_what_the_code_has_and_the_readme_explains_every_key():
    schema = Config.model_json_schema()
    keys, sections = schema["properties"], {k: v["properties"] for k, v in schema["$defs"].items()}
    assert sections["AlignmentSettings"]["matrix"]["enum"] == list(MATRICES)
    assert sections["AlignmentSettings"]["engine"]["enum"] == ["auto", *ENGINES]
    assert keys["features"]["anyOf"][0]["items"]["enum"] == list(FEATURE_MAPS)
    assert keys["methods"]["anyOf"][0]["items"]["enum"] == [*METHODS, "ensemble"]
    assert sections["SolverSettings"]["name"]["enum"] == list(SOLVERS)
    # The manual shows these as {key: ...}.
    inline = ("Columns", "Download", "GenomeSettings", "MergedTerms")
    names = [*keys, *(key for name, own in sections.items() if name not in inline for key in own)]
    names += [key for kind in SOURCES.values() for key in kind.settings.model_fields]
    manual = (ROOT / "config/README.md").read_text()
    assert [name for name in names if not re.search(rf"[`.]{name}[`.]", manual)] == []


def test_the_order_of_keys_is_no_change_of_settings():
    config = yaml.safe_load((ROOT / "config/embeddings.yaml").read_text())
    reordered = yaml.safe_load(yaml.safe_dump(config, sort_keys=True))
    assert repr(reordered) != repr(config)
    assert repr(check_config(reordered)) == repr(check_config(config))


def test_what_yaml_makes_of_ordinary_spellings_is_accepted():
    config = checked(
        "solver: {tol: 1e-3}\nalignment: {matrix: blosum62}\nlimits: {proteins: 2e5}\n"
        "evaluation: {lambda_n: {log: [1e-2, 1], cosine: }}\nprediction:",
        "queries: ",
    )
    assert config.solver.model_dump() == {"name": "frank_wolfe", "tol": 0.001, "max_iter": 1000}
    assert config.alignment.matrix == "BLOSUM62"
    assert config.limits.proteins == 200_000
    assert (config.prediction.precision, config.prediction.share) == (0.7, False)
    assert config.datasets[0].queries == []
    assert grid(config, "log") == (1, 0.01)
    assert len(grid(config, "cosine")) == 6


@pytest.mark.parametrize(
    ("extra", "dataset", "message"),
    [
        ("evaluaton: {}", "", "top level: unknown key 'evaluaton'. Did you mean 'evaluation'?"),
        ("", "catagories: [a]", "datasets > entry 1: unknown key 'catagories'. Did you mean 'cat"),
        (
            "",
            "categories: [a, 01]",
            "categories > entry 2: YAML did not read 1 as text. Put it in q",
        ),
        ("", "categories: [{name: a, terms: [10.10]}]", "Put it in quotes"),
        ("", "categories: []", "categories: this is empty"),
        ("", "evidence: experimentl", "Did you mean 'experimental'?"),
        ("methods: [signconstrained]", "", "Did you mean 'sign_constrained'?"),
        ("methods: [vote, vote]", "", "repeats an entry"),
        ("features: log", "", "features: 'log' must be a list"),
        ("solver: {tol: .nan}", "", "solver > tol: 'nan' must be a number"),
        ("evaluation: {folds: 1}", "", "evaluation > folds: 1 must be at least 2"),
        ("evaluation: {lambda_n: [1, 0]}", "", "entry 2: 0 must be above 0"),
        ("evaluation: {lambda_n: 1}", "", "lambda_n: 1 must be a list or keys with values"),
        ("", "ontology: [go.obo]", "ontology: ['go.obo'] must be text or keys with values"),
        ("", "columns: {label: 0}", "columns > label: 0 must be at least 1"),
        ("", "sources: [{name: m, matirx: m}]", "unknown key 'matirx'. Did you mean 'matrix'?"),
        ("", "ontology: {sha256: x}", "'url' is a required property"),
        ("", "sources: [{name: smith_waterman.old, matrix: m.tsv}]", "is reserved"),
        ("", "sources: [{name: All, matrix: m.tsv}]", "is reserved"),
        ("", "sources: [{name: m, matrix: m.tsv}], queries: [q.fa]", "has no scores for them"),
        ("", "sources: [{name: b, hits: b.tsv}], queries: [q.fa]", "has no scores for them"),
        ("", "sources: [needleman]", "Did you mean 'needleman_wunsch'?"),
        (
            "",
            "sources: [{name: m}]",
            "add one of the keys matrix, hits, embeddings, network to 'm'",
        ),
        ("", "sources: [{name: hits}]", "add one of the keys"),
        ("", "sources: [{name: m, matrix: m, hits: h}]", "`hits` does not go with matrix"),
        ("", "sources: [{name: m, hits: h, layers: [1]}]", "`layers` does not go with hits"),
        ("", "sources: [{name: e, embeddings: e, pooling: [avg]}]", "Choose from mean, max"),
        ("datasets: [{name: a, annotations: a}]", "", "add `sequences`"),
        ("datasets: [&d {name: a, sequences: a, annotations: a}, *d]", "", "share a file name"),
    ],
)
def test_faults_name_the_file_the_key_and_the_remedy(extra, dataset, message):
    with pytest.raises(InputError, match=rf"^mine.yaml, .*{re.escape(message)}"):
        checked(extra, dataset)


@pytest.mark.parametrize(
    "name", ["..", "../../x", "a b/c:d", "<script>", "=1", "$(ls)", "-rf", "酵母"]
)
def test_any_name_becomes_a_plain_file_name(name):
    assert re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]*", slug(name))


def named(*names):
    files = {"sequences": "a", "annotations": "a"}
    return check_config({"datasets": [{"name": name, **files} for name in names]})


@pytest.mark.parametrize(
    "folders",
    [
        {"酵母": "酵母", "大腸菌": "大腸菌", "yeast": "yeast"},
        {"../खमीर $(घ)": "खमीर_घ"},
        {"дрожжи 1": "дрожжи_1", "мышь 1": "мышь_1"},
        {"Hefe a\u0308": "Hefe_ä", "Hefe a": "Hefe_a"},
        {"酵" * 100: "酵" * 66},
        {"Études 2": "tudes_2", "酵母 1": "1", "a / b": "a_b", "?": "unnamed"},  # as released
    ],
)
def test_datasets_may_be_named_in_any_script(folders):
    assert folder_names(named(*folders)) == folders


def test_results_that_are_in_the_folder_unnamed_stay_there():
    assert folder_names(named("酵母"), {"unnamed"}.__contains__) == {"酵母": "unnamed"}
    assert folder_names(named("酵母"), {"unnamed", "酵母"}.__contains__) == {"酵母": "酵母"}


@pytest.mark.parametrize(
    "names", [("酵母", "酵母"), ("Мышь", "мышь"), ("й", "\u0438\u0306"), ("?", "!")]
)
def test_names_that_some_file_system_takes_for_one_are_refused(names):
    with pytest.raises(InputError, match="share a file name"):
        named(*names)


def test_defaults_adapt_to_each_source():
    evaluated, members = chosen([ALIGNED, SIGNED])
    assert [v[1:] for v in evaluated if v.source == "mine"] == [
        ("identity", "conventional"),
        ("identity", "sign_constrained"),
    ]
    assert len(evaluated) == 9
    assert evaluated[-1] == ENSEMBLE
    assert [m.features for m in members] == ["log", "cosine", "none", "identity"]


def test_every_source_gives_the_ensemble_members_and_kernel_learning_takes_them_together():
    offers = [
        Capabilities("nw", "needleman_wunsch", ["self_scores"]),
        Capabilities("blast", "hits", ALIGNED.properties),
        Capabilities("esm", "embeddings", ["non_negative", "self_scores"]),
    ]
    evaluated, members = chosen(offers, methods=["rekl", "flip"])
    assert [(v.source, v.method) for v in evaluated] == [
        *((offer.name, "flip") for offer in offers),
        ("all", "rekl"),
    ]
    assert [" ".join(member) for member in members] == [
        "nw cosine sign_constrained",
        "blast log sign_constrained",
        "blast cosine sign_constrained",
        "blast none vote",
        "esm cosine sign_constrained",
        "esm none kernel_logistic",
    ]


@pytest.mark.parametrize(("features", "methods"), [(["log"], None), (None, ["vote"])])
def test_an_explicit_misfit_is_an_error(features, methods):
    with pytest.raises(InputError, match=r"needs .* 'mine' does not have"):
        chosen([SIGNED], features, methods)


def test_limits_give_the_cost_and_the_setting():
    lengths = {"a": 10, "titin": 35_000}
    assert excess(lengths, Limits(proteins=2, sequence_length=35_000)) is None
    assert re.search(r"core-hours.*`limits: {proteins: 2}`", excess(lengths, Limits(proteins=1)))
    assert re.search("titin.*sequence_length: 35000", excess(lengths, Limits(sequence_length=9)))
