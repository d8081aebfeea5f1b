"""Retuning a constant changes new models, and no saved one."""

from importlib import import_module
from pathlib import Path

import pandas as pd
import pytest

from linked import Linked
from signpair import archive, load_model
from species import VIBRIO

HERE = Path(__file__).parent
KEPT = sorted(HERE.glob("format_[12]/**/model.signpair"))
MODULES = [
    *(f"all_terms.voters.{name}" for name in ("best", "broad", "close", "neighbours", "partners")),
    *("all_terms.aspect", "all_terms.fit", "all_terms.head", "data.vectors", "model.clades"),
    *("methods.capped", "methods.partners", "methods.vote", "chosen.ensemble"),
    *("sources.composition", "sources.embeddings"),
]


def retune(monkeypatch):
    """Change every constant that is a real number, and the few of other types."""
    for module in (import_module(f"signpair.{name}") for name in MODULES):
        for name, value in vars(module).items():
            if name.isupper() and isinstance(value, float):
                monkeypatch.setattr(module, name, 0.6 * value)
    monkeypatch.setattr("signpair.all_terms.voters.neighbours.NEAREST", 3)
    monkeypatch.setattr("signpair.model.clades.LEAST_EXPECTED", 10**6)
    monkeypatch.setattr("signpair.model.clades.ADDED_CONSTRAINTS", ())
    monkeypatch.setattr("signpair.model.clades.go_constraints", tuple)
    monkeypatch.setattr("signpair.model.clades.ORGANELLES", ("GO:0016020",))
    composition = import_module("signpair.sources.composition")
    monkeypatch.setattr(composition, "EMPHASIS", composition.EMPHASIS[::-1].copy())


def predictions(model, queries):
    return model.predict(queries, min_probability=0, taxon=VIBRIO if model.taxonomy else None)


@pytest.mark.parametrize("path", KEPT, ids=lambda path: path.parent.name)
def test_retuning_changes_no_model_of_an_earlier_format_nor_its_copy(path, tmp_path, monkeypatch):
    queries = path.with_name("queries.fasta")
    expected = predictions(load_model(path), queries)
    load_model(path).save(tmp_path / "format_3")
    retune(monkeypatch)
    for file in (path, tmp_path / "format_3"):
        pd.testing.assert_frame_equal(predictions(load_model(file), queries), expected)


def test_retuning_changes_no_saved_neighbours(tmp_path, monkeypatch):
    """Predicting would need the language model, so the fields are compared instead."""
    path = HERE.parent / "embeddings/format_2/model.signpair"
    archive.save(load_model(path), tmp_path / "before")
    retune(monkeypatch)
    archive.save(load_model(path), tmp_path / "after")
    assert (tmp_path / "after").read_bytes() == (tmp_path / "before").read_bytes()


def test_retuning_changes_a_new_model_and_not_a_saved_one(tmp_path, monkeypatch):
    study = Linked(tmp_path, orphans=30)
    queries = dict(list(study.sequences.items())[::10])
    study.train("all").save(tmp_path / "model")
    expected = predictions(load_model(tmp_path / "model"), queries)
    retune(monkeypatch)
    pd.testing.assert_frame_equal(predictions(load_model(tmp_path / "model"), queries), expected)
    assert (predictions(study.train("all"), queries).log_odds != expected.log_odds).all()
