import json
import pickle
import zipfile
from dataclasses import replace
from functools import reduce
from itertools import product
from operator import getitem

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signpair.errors import InputError
from signpair.loading.load import load_model
from signpair.model.file import DOCUMENT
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
    model.save(path)
    return path.read_bytes()


def edited(path, edit, model=MODEL):
    with zipfile.ZipFile(model) as old, zipfile.ZipFile(path, "w") as new:
        document = json.loads(old.read(DOCUMENT))
        edit(document)
        new.writestr(DOCUMENT, json.dumps(document))
        for name in old.namelist()[1:]:
            new.writestr(name, old.read(name))
    return path


def test_format_1_gives_the_predictions_that_it_always_gave(tmp_path):
    assert_kept_predictions(FORMAT_1, tmp_path, atol=1e-5, precision=0.9)


@pytest.mark.parametrize(
    ("members", "share"),
    [(ALIGNED_MEMBERS, False), ([READY_MEMBER], False), ([KERNEL_MEMBER, READY_MEMBER], True)],
)
def test_a_model_survives_saving(tmp_path, members, share):
    dataset, path = train(members, share), tmp_path / "model"
    content, loaded = saved(dataset.model, path), load_model(path)
    assert loaded.settings == dataset.model.settings
    assert replace(dataset, model=loaded).rows() == dataset.rows()
    assert saved(loaded, tmp_path / "again") == content


def test_the_file_holds_open_formats_and_no_date(dataset, tmp_path):
    dataset.model.save(path := tmp_path / "model")
    with zipfile.ZipFile(path) as archive:
        assert {entry.date_time for entry in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}
        document = json.loads(archive.read(DOCUMENT), parse_constant=pytest.fail)
        arrays = [
            np.load(archive.open(name), allow_pickle=False) for name in archive.namelist()[1:]
        ]
    assert document["reference"]["ids"] == dataset.proteins.ids[:56]
    assert {array.dtype.kind for array in arrays} == set("biuf")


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
        (lambda m: m.update(format_version=4, panels=None), "format version 4.*Upgrade"),
        (lambda m: m["sources"][0].update(kind="profile"), "source of kind 'profile'.*Upgrade"),
        (lambda m: m["panels"][0]["categories"].pop(), "damaged"),
        (lambda m: m.pop("ids"), "damaged"),
        (lambda m: m["ids"].pop(0), r"damaged \(the ids do not match the sequences"),
    ],
)
def test_a_newer_or_inconsistent_model_is_refused(tmp_path, edit, message):
    with pytest.raises(InputError, match=message):
        load_model(edited(tmp_path / "model", edit))


@pytest.mark.parametrize(
    ("key", "message"),
    [(["log", "tree"], "kind 'tree'.*Upgrade"), (["rank", "vote"], "map 'rank'.*Upgrade")],
)
def test_a_later_releases_member_asks_for_an_upgrade(dataset, tmp_path, key, message):
    def edit(document):
        document["classifier"]["members"][0]["key"][1:] = key

    dataset.model.save(tmp_path / "model")
    with pytest.raises(InputError, match=message):
        load_model(edited(tmp_path / "edited", edit, tmp_path / "model"))


def test_a_later_releases_voter_asks_for_an_upgrade(reference, tmp_path):
    def edit(document):
        document["classifier"]["voters"][0]["kind"] = "profile_vote"

    with pytest.raises(InputError, match=r"a voter of kind 'profile_vote'.*Upgrade"):
        load_model(edited(tmp_path / "edited", edit, reference.folder / "model.signpair"))


def places(value, path=()):
    """The path to every value of a document, but only to the ends of a list."""
    if isinstance(value, dict | list):
        keys = value if isinstance(value, dict) else {0, len(value) - 1} if value else ()
        for key in keys:
            yield (*path, key)
            yield from places(value[key], (*path, key))


@pytest.mark.parametrize("version", [1, 3])
def test_an_edited_model_is_refused_or_still_names_the_right_proteins(tmp_path, version):
    original = MODEL
    if version == 3:
        train([*ALIGNED_MEMBERS, KERNEL_MEMBER], True).model.save(original := tmp_path / "model")
    model = load_model(original)
    proteins = dict(zip(model.reference.ids, model.reference.sequences, strict=True))
    with zipfile.ZipFile(original) as archive:
        paths = [p for p in places(json.loads(archive.read(DOCUMENT))) if p[0] != "settings"]
    refused = 0
    for (*above, key), new in product(paths, ["remove", None, -1, []]):

        def edit(document, above=above, key=key, new=new):
            parent = reduce(getitem, above, document)
            parent.pop(key) if new == "remove" else parent.__setitem__(key, new)

        try:
            changed = load_model(edited(tmp_path / "edited", edit, original))
        except InputError:
            refused += 1
            continue
        rows = changed.predict({"query": proteins["P17"]})
        assert rows.probability.between(0, 1).all(), (above, key, new)
        assert set(rows.best_hit) <= {"P17", ""} | {f"P{i}" for i in range(1, 64, 8)}
    assert refused > 3 * len(paths)
