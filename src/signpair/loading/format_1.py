"""Model format 1, rearranged as format 2. Its words are kept to this file.

A "panel" is a group of terms, with its own copy of the list of members.
"""

import zipfile
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from signpair.archive import read_array
from signpair.arrays import check_array
from signpair.data.proteins import Proteins
from signpair.errors import require
from signpair.methods import NO_FEATURES

Json = dict[str, Any]
Read = Callable[[str], NDArray[Any]]

_METHODS = {"pairwise_svm": "sign_constrained", "kernel": "kernel_logistic"}


def from_format_1(old: Json, file: zipfile.ZipFile) -> Json:
    read, panels, ids = partial(read_array, file), old["panels"], old["ids"]
    sequences = [""] * len(ids) if old["sequences"] is None else old["sequences"]
    require(len(sequences) == len(ids), "the ids do not match the sequences")
    require(all(isinstance(name, str) and name for name in ids), "an id is not text")
    require(isinstance(ids, list) and isinstance(sequences, list), "the proteins are not listed")
    voters = {m["source"] for m in panels[0]["members"] if m["kind"] == "vote"}
    return {
        "reference": Proteins.of(sequences, ids),
        "labels": _labels(panels, len(ids), read),
        "sources": [_source(s, s["name"] in voters, read) for s in old["sources"]],
        "classifier": {
            "members": [_member(panels, n, read) for n in range(len(panels[0]["members"]))],
            "ensembles": [_ensemble(panel, read) for panel in panels],
            "by_case": [[] for _ in panels],
        },
        "precision": panels[0]["floor"],
        "settings": old["settings"],
        "taxonomy": None,
    }


def _labels(panels: list[Json], n_proteins: int, read: Read) -> Json:
    terms: list[Json] = []
    groups, columns = [], []
    for panel in panels:
        labelled, categories = read(panel["training"]), panel["categories"]
        require(labelled.max() < n_proteins, "the labelled proteins do not match the ids")
        check_array(labels := read(panel["labels"]), "b", len(categories), len(labelled))
        columns.append(positive := np.zeros((n_proteins, len(categories)), bool))
        positive[labelled] = labels.T
        groups.append({"terms": len(terms) + np.arange(len(categories)), "labelled": labelled})
        terms += [
            {"key": c["key"], "name": c["name"], "id": c.get("term", c["key"])} for c in categories
        ]
    return {
        "terms": terms,
        "positive": sparse.csr_array(np.hstack(columns)),
        "groups": groups,
        "ontology": {"names": {}, "aspects": {}, "parents": {}},
    }


def _source(old: Json, has_vote: bool, read: Read) -> Json:
    fields = {"kind": old["kind"]}
    match old["kind"]:
        case "alignment":
            kind = "smith_waterman" if old["scoring"].get("local", True) else "needleman_wunsch"
            fields = {"kind": kind, "scoring": old["scoring"], "constants": old["statistics"]}
        case "embeddings":
            fields |= old["recipe"] | {"dtype": "float32", "vectors": read(old["vectors"])}
        case "matrix":  # which stood for hits too, and kept nothing of what the scores offer
            offers = ["non_negative", "self_scores"] + (["evalues"] if has_vote else [])
            fields = {"kind": "hits" if has_vote else "matrix", "name": old["name"]}
            fields["offers"] = offers
    return {"name": old["name"], "fields": fields}


def _member(panels: list[Json], number: int, read: Read) -> Json:
    copies = [panel["members"][number] for panel in panels]
    keys = {
        (m["source"], m.get("features", NO_FEATURES), _METHODS.get(m["kind"], m["kind"]))
        for m in copies
    }
    require(len(keys) == 1, "the categories have different members")
    predictors = [_predictor(m, panel, read) for m, panel in zip(copies, panels, strict=True)]
    return {"key": keys.pop(), "predictors": predictors}


def _predictor(old: Json, panel: Json, read: Read) -> Json:
    match old["kind"]:
        case "pairwise_svm":
            means = read(old["column_means"])
            feature_map = {"name": old["features"], "column_means": means, "scale": old["scale"]}
            return {"feature_map": feature_map, "weights": read(old["weights"])}
        case "kernel":
            return {"weights": read(old["weights"]), "intercepts": read(old["intercepts"])}
    return {"labels": read(panel["labels"])}


def _ensemble(panel: Json, read: Read) -> Json:
    def column(key: str) -> NDArray[Any]:
        return np.array([category[key] for category in panel["categories"]], dtype=float)

    sharing = panel["sharing"] and {key: read(name) for key, name in panel["sharing"].items()}
    return {
        "weights": column("weights"),
        "intercepts": column("intercept"),
        "gaps": column("gap"),
        "sharing": sharing,
    }
