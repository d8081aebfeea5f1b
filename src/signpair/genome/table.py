"""The table of a genome's proteins: NAME.tsv, and what `Model.annotate` returns."""

from collections.abc import Iterable, Iterator, Sequence

from signpair.data.annotation import Annotation, Call

COLUMNS = (
    *("protein", "locus", "product", "product_probability", "gene"),
    *("ec", "ec_probabilities", "go", "go_names", "go_probabilities"),
    *("best_hit", "best_hit_name", "identity", "coverage", "hit_coverage", "evalue"),
    *("note", "given_product", "go_by_experiment"),
)
OTHER_COLUMNS = ("other", "other_names", "other_probabilities")  # These hold labels such as KO.
NUMBER_COLUMNS = ("product_probability", "identity", "coverage", "hit_coverage", "evalue")


def columns(has_other_labels: bool) -> tuple[str, ...]:
    return COLUMNS + OTHER_COLUMNS if has_other_labels else COLUMNS


def rows(annotations: Iterable[Annotation], has_other_labels: bool) -> Iterator[list[object]]:
    """Yield each protein's cells, in the order of `columns`."""
    for annotation in annotations:
        probability, ec = annotation.product_probability, annotation.ec
        cells = [
            *(annotation.protein, annotation.locus, annotation.product),
            None if probability is None else round(probability, 3),
            *(annotation.gene, _ids(ec), _probabilities(ec), *_call_cells(annotation.go)),
            *_hit_cells(annotation),
            *(annotation.note, annotation.given_product, _by_experiment(annotation.go)),
        ]
        yield [*cells, *_call_cells(annotation.other)] if has_other_labels else cells


def _call_cells(calls: Sequence[Call]) -> tuple[str, str, str]:
    names = "; ".join(call.name.replace("; ", ", ") for call in calls)
    return _ids(calls), names, _probabilities(calls)


def _ids(calls: Sequence[Call]) -> str:
    return "; ".join(call.id for call in calls)


def _probabilities(calls: Sequence[Call]) -> str:
    return "; ".join(f"{call.probability:.3f}" for call in calls)


def _by_experiment(calls: Sequence[Call]) -> str:
    answers = [call.by_experiment for call in calls]
    return "" if None in answers else "; ".join(str(answer).lower() for answer in answers)


def _hit_cells(annotation: Annotation) -> tuple[object, ...]:
    if not annotation.hits:
        return "", "", None, None, None, None
    hit = annotation.hits[0]
    coverage = _share(hit.query_range, annotation.length)
    hit_coverage = _share(hit.hit_range, hit.hit_length)
    evalue = float(f"{hit.evalue:.2g}")
    return hit.id, hit.name, round(hit.identity, 3), coverage, hit_coverage, evalue


def _share(span: tuple[int, int], length: int) -> float:
    start, end = span
    return round((end - start + 1) / length, 3)
