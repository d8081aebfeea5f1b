"""From the result of predicting one protein to its annotation."""

from collections.abc import Iterable, Mapping

from signpair.data.annotation import AlignedHit, Annotation, Call
from signpair.data.genome import GenomeProtein
from signpair.data.kinds import with_dashes
from signpair.data.notes import Note
from signpair.model.results import Hit, Prediction, Result
from signpair.naming.namer import Naming


def annotation_of(protein: GenomeProtein, result: Result, kinds: Mapping[str, str]) -> Annotation:
    """`kinds` says by a term's key whether it is "go", "ec" or "other"."""
    calls: dict[str, list[Call]] = {"go": [], "ec": [], "other": []}
    for prediction in sorted(result.predictions, key=lambda row: -(row.probability or 0)):
        if prediction.call:
            kind = kinds[prediction.term.key]
            calls[kind].append(_call(prediction, kind))
    name = result.name or Naming()
    return Annotation(
        protein=protein.record.id,
        locus=protein.locus,
        length=len(protein.record.sequence),
        given_product=protein.given_product,
        product=name.product,
        product_probability=name.product_probability,
        gene=name.gene,
        ec=calls["ec"],
        go=calls["go"],
        other=calls["other"],
        hits=[_aligned_hit(hit) for hit in result.hits],
        note=_note(protein, result, [*calls["ec"], *calls["go"], *calls["other"]]),
    )


def _call(prediction: Prediction, kind: str) -> Call:
    term = prediction.term
    code = term.id or term.key
    return Call(
        id=with_dashes(code) if kind == "ec" else code,
        name=term.name,
        aspect=term.aspect or kind,
        probability=prediction.probability or 0,
        supporters=prediction.supporters,
        note=prediction.note,
        by_experiment=prediction.by_experiment,
    )


def _aligned_hit(hit: Hit) -> AlignedHit:
    return AlignedHit(
        hit.id, hit.name, hit.evalue, hit.identity, hit.query_range, hit.hit_range, hit.length
    )


def _note(protein: GenomeProtein, result: Result, calls: Iterable[Call]) -> str:
    """Give the protein's note, and then each of the calls' notes once, after its terms."""
    terms: dict[str, list[str]] = {}
    for call in calls:
        if call.note:
            terms.setdefault(call.note, []).append(call.id)
    of_calls = [f"{', '.join(ids)}: {note}" for note, ids in terms.items()]
    # That a gene is a pseudogene also explains why its protein could not be read.
    is_unread_pseudogene = protein.record.is_pseudo and protein.record.problem
    own = str(Note("pseudogene")) if is_unread_pseudogene else result.note
    return "; ".join(filter(None, [own, *of_calls]))
