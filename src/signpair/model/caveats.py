"""The notes on a protein that is not whole, and on a call whose hits say less than it seems to."""

from collections.abc import Sequence

from signpair.arrays import Bools
from signpair.data.kinds import kinds_of
from signpair.data.labels import Term
from signpair.data.notes import Note
from signpair.data.ontology import Ontology
from signpair.data.similarities import Range
from signpair.errors import listed
from signpair.model.homologues import WHOLE, Homologues
from signpair.model.results import Prediction

CATALYTIC_ACTIVITY = "GO:0003824"


def protein_notes(
    length: int, is_partial: bool, regions: Sequence[Range], homologues: Homologues | None
) -> tuple[Note, ...]:
    """Say in what way a protein is not a whole one of a single family."""
    notes = [Note("partial")] if is_partial else []
    if regions:
        notes.append(Note("regions", listed([f"{first}-{last}" for first, last in regions])))
    elif homologues and not is_partial and not homologues.any_whole():
        best = homologues.best(~homologues.are_fragments)
        if best and length < WHOLE * (hit := homologues.hit(best[0])).length:
            notes.append(Note("fragment", f"{hit.hit_coverage:.0%}"))
    return tuple(notes)


def call_notes(
    call: Prediction,
    homologues: Homologues,
    have_term: Bools,
    ontology: Ontology,
    of_protein: Sequence[Note],
) -> tuple[Note, ...]:
    """Say if a call has no hit behind it, or is an activity and has no whole hit behind it."""
    if (hit := call.best_hit) is None:
        return (Note("unsupported"),)
    is_said = any(note.kind in ("fragment", "partial") for note in of_protein)
    if is_said or hit.hit_coverage >= WHOLE or not _is_activity(call.term, ontology):
        return ()
    if homologues.any_whole(have_term):
        return ()
    return (Note("rests_on_part", f"{hit.hit_coverage:.0%}"),)


def _is_activity(term: Term, ontology: Ontology) -> bool:
    """In GO, only catalysis surely needs a certain domain. Any other kind of label may."""
    if kinds_of([term]) != ["go"]:
        return True
    return CATALYTIC_ACTIVITY in {term.id, *ontology.ancestors(term.id)}
