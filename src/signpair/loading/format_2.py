"""Model format 2, rearranged as format 3.

Format 2 did not store the constants that decide its predictions. They are written out here, as
they were in signpair 0.2.0, and must never change.
"""

from typing import Any

import numpy as np

Json = dict[str, Any]

_HIT_VOTERS: list[Json] = [
    {"kind": "broad_vote", "guess_weight": 15, "least_bits": 8},
    {"kind": "close_vote", "guess_weight": 0.2, "least_bits": 18},
    {"kind": "best_vote", "guess_weight": 1, "least_bits": 18, "unit_bits": 25, "power": 4},
]
_NEIGHBOURS = {"kind": "neighbours", "guess_weight": 20, "nearest": 100, "sharpness": 3}
_PARTNERS = {"kind": "partners", "guess_weight": 1}
_METHODS: dict[str, Json] = {
    "vote": {"noise_floor": 2, "prior_weight": 5},
    "partner_vote": {"prior_weight": 1},
    "capped_logistic": {"cap": 2},
}
_SOURCES: dict[str, Json] = {
    "composition": {
        "sharpness": 3,
        "emphasis": np.repeat(np.array([1, 0.4, 1.5, 1], np.float32), [20, 60, 1, 8]),
    },
    "embeddings": {"sharpness": 3},
}
_CLADE_RULE = {
    "least_proteins": 1000,
    "least_share": 0.1,
    "least_expected": 10,
    "stray_share": 0.02,
    "eukaryotic": [
        *("GO:0043227", "GO:0005634", "GO:0005739", "GO:0009536", "GO:0012505", "GO:0005929"),
        *("GO:0005819", "GO:0000278", "GO:0051321", "GO:0006997", "GO:0007005", "GO:0140053"),
        *("GO:0032543", "GO:0006839", "GO:0051169", "GO:0048193", "GO:0006366", "GO:0006357"),
    ],
    "organelles": [
        *("GO:0043226", "GO:0043229", "GO:0044422", "GO:0044446", "GO:0043228", "GO:0043232"),
        *("GO:0031974", "GO:0043233", "GO:0070013", "GO:0031090", "GO:0031967"),
    ],
}


def from_format_2(old: Json) -> Json:
    classifier = old["classifier"]
    return old | {
        "sources": [_source(source) for source in old["sources"]],
        "classifier": _all_terms(classifier) if "combiners" in classifier else _chosen(classifier),
        "clade_rule": _CLADE_RULE,
    }


def _source(old: Json) -> Json:
    return old | {"fields": old["fields"] | _SOURCES.get(old["fields"]["kind"], {})}


def _all_terms(old: Json) -> Json:
    """A combiner's weights were an array, in the order in which the voters are listed here."""
    voters = [
        *(voter | {"source": "search"} for voter in _HIT_VOTERS),
        *(_NEIGHBOURS | neighbourhood for neighbourhood in old["neighbourhoods"]),
        *(_PARTNERS | {"source": network} for network in old["networks"]),
    ]
    members = ["frequency", "head", *(f"{voter['source']}.{voter['kind']}" for voter in voters)]

    def named(combiner: Json) -> Json:
        return combiner | {"weights": dict(zip(members, combiner["weights"].tolist(), strict=True))}

    return {
        "kind": "all_terms",
        "pseudocount": 0.1,
        "expansions": old["expansions"],
        "intercept_scale": 1000,
        "heads": [head | {"floor": 0.3} for head in old["heads"]],
        "voters": [voter | {"trust": 0.85} for voter in voters],
        "combiners": [named(combiner) for combiner in old["combiners"]],
        "network_combiners": [case | {"linked": named(case["linked"])} for case in old["by_case"]],
    }


def _chosen(old: Json) -> Json:
    return {
        "kind": "chosen",
        "members": [_member(member) for member in old["members"]],
        "ensembles": [_ensemble(ensemble) for ensemble in old["ensembles"]],
        "network_ensembles": [[_ensemble(case) for case in cases] for cases in old["by_case"]],
    }


def _member(old: Json) -> Json:
    _, _, method = old["key"]
    constants = _METHODS.get(method, {})
    return old | {"predictors": [predictor | constants for predictor in old["predictors"]]}


def _ensemble(old: Json) -> Json:
    calibration = old.get("calibration")
    return old | {"calibration": calibration and calibration | {"bend": 1.5}}
