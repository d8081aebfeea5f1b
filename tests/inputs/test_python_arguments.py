from pathlib import Path

import pytest
from Bio.Seq import Seq

import signpair
from signpair.errors import InputError
from signpair.inputs.in_memory import queries_file
from signpair.inputs.sequences.fasta import stream_fasta

MODEL = Path(__file__).parents[1] / "prediction/format_2/all_terms/model.signpair"
SEQUENCE = "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG"


@pytest.fixture(scope="module")
def model():
    return signpair.load_model(MODEL)


@pytest.mark.parametrize("sequence", [SEQUENCE[:8], SEQUENCE, SEQUENCE * 9], ids=len)
@pytest.mark.parametrize("form", [str, Seq, str.encode, ">query\n{}\n".format, "  1 {}*\n".format])
def test_a_bare_sequence_is_one_query(tmp_path, log, form, sequence):
    (record,) = stream_fasta(queries_file(form(sequence), tmp_path / "queries"), log)
    assert (record.id, record.sequence) == ("query", sequence)


def test_a_bare_sequence_is_predicted_as_a_named_one(model):
    assert model.predict(SEQUENCE.lower()).equals(model.predict({"query": SEQUENCE}))


@pytest.mark.parametrize("name", ["proteins", "my proteins", "PROTEINS.FAA"])
def test_a_missing_file_is_not_taken_for_a_sequence(model, name):
    with pytest.raises(InputError, match=f"{name}: cannot be read"):
        model.predict(name)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("threads", "2"),
        ("threads", None),
        ("threads", 0),
        ("precision", "0.5"),
        ("min_probability", [0.1]),
        ("taxon", [9606]),
        ("ids", None),
        ("engine", 1),
        ("genetic_code", [11]),
    ],
)
def test_a_wrong_option_of_predict_is_named(model, name, value):
    with pytest.raises(InputError, match=f"^{name}: "):
        model.predict(SEQUENCE, **{name: value})


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("sequences", [SEQUENCE], "is a sequence, not a path"),
        ("sequences", None, "or sequences and annotations"),
        ("annotations", 5, "annotations: 5 is not a pair"),
        ("annotations", [("a", "b", "c")], "is not a pair"),
        ("categories", 5, "categories: 5 is of the wrong type"),
        ("evidence", True, "evidence: True is of the wrong type"),
        ("taxa", {"a": 9606}, "taxa: .* Give a path"),
        ("threads", "2", "threads: '2' is of the wrong type"),
    ],
)
def test_a_wrong_argument_of_train_is_named(name, value, message):
    arguments = {"sequences": {"a": SEQUENCE}, "annotations": {"a": "x"}, name: value}
    with pytest.raises(InputError, match=message):
        signpair.train(**arguments)
