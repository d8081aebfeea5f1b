import gzip
import io
from itertools import islice
from pathlib import Path

import obonet
import pytest

from signpair.inputs.labels.ontology import read_ontology
from signpair.inputs.text.file import InputFile

BUNDLED = Path(__file__).parents[2] / "resources/go/go.obo.gz"


@pytest.fixture
def ontology_of(write, log):
    return lambda text: read_ontology(InputFile(write(text), "test.obo"), log)


def test_the_start_of_go_agrees_with_obonet(ontology_of):
    with gzip.open(BUNDLED, "rt", encoding="utf-8") as stream:
        text = "".join(islice(stream, 20_000)).rpartition("[Term]")[0]
    ours, graph = ontology_of(text), obonet.read_obo(io.StringIO(text))
    aspects = {term: tags["namespace"] for term, tags in graph.nodes(data=True) if tags}
    assert ours.aspects == aspects
    assert ours.names == {term: graph.nodes[term]["name"] for term in aspects}
    links = {
        (child, parent)
        for child, parent, relation in graph.edges(keys=True)
        if relation in ("is_a", "part_of") and aspects[child] == aspects.get(parent)
    }
    assert len(links) > 100
    assert {(child, parent) for child in aspects for parent in ours.parents[child]} == links


@pytest.mark.parametrize("trailer", ["  ! top", ' {note="a ! b"}', '\t{source="x"}  ! top'])
def test_modifiers_and_comments_are_no_part_of_a_value(ontology_of, trailer):
    text = f"[Term]\nid: A:0\n[Term]\nid: A:1\nname: x{{2}} y!{trailer}\nis_a: A:0{trailer}\n"
    ontology = ontology_of(text)
    assert (ontology.names["A:1"], ontology.parents["A:1"]) == ("x{2} y!", ["A:0"])


def test_annotations_lost_to_the_ontology_are_told_at_once(read, obo, log):
    read(
        "P1\tGO:0000001\nP2\tGO:0000003\nP3\tGO:0000093\nP4\tGO:0000093;GO:0000777\n", ontology=obo
    )
    assert [text.partition(": ")[2] for text in log.concerns() if text.startswith("Skipped")] == [
        "annotations to obsolete terms (2 of 5, such as GO:0000093)",
        "annotations to terms not in the ontology (1 of 5, such as GO:0000777)",
    ]


@pytest.mark.parametrize(
    ("category", "warning"),
    [
        ("GO:0000092", 'GO:0000092 is obsolete, so GO:0000002, "mitosis", is trained'),
        ("0000092", 'GO:0000092 is obsolete, so GO:0000002, "mitosis", is trained'),
        ({"name": "a", "terms": ["go:0000091"]}, "GO:0000091 is an old id, so GO:0000001"),
    ],
)
def test_a_replaced_category_gets_a_warning(read, obo, log, category, warning):
    read("P1\tGO:0000002\nP2\tGO:0000003\n", ontology=obo, categories=[category, "GO:0000003"])
    (concern,) = log.concerns()
    assert warning in concern
