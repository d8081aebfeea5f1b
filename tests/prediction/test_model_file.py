import json
import pickle
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signpair.errors import InputError
from signpair.prediction.model_file import MANIFEST, load_model, save_model
from trained import (
    ALIGNED_MEMBERS,
    FORMAT_1,
    KERNEL_MEMBER,
    READY_MEMBER,
    assert_kept_predictions,
    train,
)

MODEL = FORMAT_1 / "model.signpair"


def saved(model, path):
    save_model(model, path)
    return path.read_bytes()


def edited(path, edit):
    with zipfile.ZipFile(MODEL) as old, zipfile.ZipFile(path, "w") as new:
        manifest = json.loads(old.read(MANIFEST))
        edit(manifest)
        new.writestr(MANIFEST, json.dumps(manifest))
        for name in old.namelist()[1:]:
            new.writestr(name, old.read(name))
    return path


def test_format_1_gives_the_predictions_that_it_always_gave(tmp_path):
    assert_kept_predictions(FORMAT_1, tmp_path, atol=1e-5)


@pytest.mark.parametrize(
    ("members", "share"),
    [(ALIGNED_MEMBERS, False), ([READY_MEMBER], False), ([KERNEL_MEMBER, READY_MEMBER], True)],
)
def test_a_model_survives_saving(tmp_path, members, share):
    dataset, path = train(tmp_path, members, share), tmp_path / "model"
    content, loaded = saved(dataset.model, path), load_model(path)
    assert loaded.settings == {"precision": 0.9}
    assert replace(dataset, model=loaded).write(tmp_path / "a") == dataset.write(tmp_path / "b")
    assert saved(loaded, tmp_path / "again") == content


def test_the_file_holds_open_formats_and_no_date(dataset, tmp_path):
    save_model(dataset.model, path := tmp_path / "model")
    with zipfile.ZipFile(path) as archive:
        assert {entry.date_time for entry in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}
        manifest = json.loads(archive.read(MANIFEST), parse_constant=pytest.fail)
        arrays = [
            np.load(archive.open(name), allow_pickle=False) for name in archive.namelist()[1:]
        ]
    assert manifest["sequences"] == dataset.proteins.sequences[:56]
    assert {array.dtype.kind for array in arrays} == set("bif")


@given(size=st.integers(100, MODEL.stat().st_size - 1))
def test_a_cut_off_file_is_refused(tmp_path_factory, size):
    path = tmp_path_factory.mktemp("cut") / "model"
    path.write_bytes(MODEL.read_bytes()[:size])
    with pytest.raises(InputError, match="cut off or damaged"):
        load_model(path)


@given(place=st.integers(-1500, MODEL.stat().st_size - 1), bits=st.integers(1, 255))
def test_an_altered_byte_is_refused_or_changes_nothing(tmp_path_factory, place, bits):
    path, content = tmp_path_factory.mktemp("altered") / "model", bytearray(MODEL.read_bytes())
    content[place] ^= bits
    path.write_bytes(content)
    try:
        model = load_model(path)
    except InputError:
        return
    assert saved(model, path) == saved(load_model(MODEL), path)


def test_other_files_are_not_taken_for_models(tmp_path):
    np.savez(tmp_path / "arrays.npz", weights=np.ones(3))
    (tmp_path / "pickle").write_bytes(pickle.dumps({"weights": [1]}))
    (tmp_path / "empty").touch()
    for path in [*tmp_path.iterdir(), FORMAT_1 / "queries.fasta"]:
        with pytest.raises(InputError, match="is not a signpair model"):
            load_model(path)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda m: m.update(format_version=2, panels=None), "format version 2.*Upgrade"),
        (lambda m: m["sources"][0].update(kind="profile"), "source of kind 'profile'.*Upgrade"),
        (lambda m: m["panels"][0]["members"][0].update(kind="tree"), "kind 'tree'.*Upgrade"),
        (lambda m: m["panels"][0]["members"][0].update(features="rank"), "map 'rank'.*Upgrade"),
        (lambda m: m["panels"][0]["categories"].pop(), "damaged"),
        (lambda m: m.pop("ids"), "damaged"),
    ],
)
def test_a_newer_or_inconsistent_model_is_refused(tmp_path, edit, message):
    with pytest.raises(InputError, match=message):
        load_model(edited(tmp_path / "model", edit))
