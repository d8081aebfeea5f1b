"""Writes a genome's page, which needs no other file and no network."""

from collections.abc import Sequence

from signpair.data.annotation import Annotation
from signpair.data.kinds import EC
from signpair.data.ontology import Ontology
from signpair.files import StrPath, write_text
from signpair.genome.report.overview import charts
from signpair.genome.report.packing import PackedGenome
from signpair.genome.report.terms import called_terms
from signpair.genome.summary import Summary
from signpair.report.rendering import environment_of
from signpair.report.wording import aspect_name, capitalised


def write_report(
    path: StrPath, summary: Summary, annotations: Sequence[Annotation], ontology: Ontology
) -> None:
    """`ontology` is the model's. It says which terms lie below which."""
    terms = called_terms(annotations, ontology)
    overview = charts(annotations, terms)
    packed = PackedGenome(terms, [chart.aspect for chart in overview], summary.precision)
    for annotation in annotations:
        packed.add(annotation)
    template = environment_of("signpair.genome.report").get_template("report.html.j2")
    page = template.render(
        summary=summary,
        charts=overview,
        aspects=[_described(chart.aspect, is_go=chart.is_go) for chart in overview],
        packed=packed,
    )
    write_text(path, page)


def _described(aspect: str, *, is_go: bool) -> dict[str, str]:
    """An aspect's `kind` is the column of a saved table that lists its calls."""
    kind = "go" if is_go else "ec" if aspect == EC else "other"
    return {"kind": kind, "title": capitalised(aspect_name(aspect))}
