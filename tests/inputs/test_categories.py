import pytest

from signpair.errors import InputError

TERMS = "P1\tGO:0000002\nP2\tGO:0000003\nP3\tGO:0000001\n"
CODES = "P1\t01.01\nP2\t01.02\nP3\t02.01\nP4\t02.01\n"
SCHEME = (
    "# Catalogue  Version 2.1\n01 METABOLISM\n01.01 amino acids, amines\n02 ENERGY\n03 ENERGY\n"
)


def test_a_category_is_an_id_a_name_or_a_union(read, obo):
    union = {"name": "either", "terms": ["mitosis", "GO:0000003"]}
    specs = ["GO:0000091", "Cell Cycle", union, "kinase activity"]
    _, categories = read(TERMS, ontology=obo, categories=specs)
    assert [(c.key, c.name, c.positive.nonzero()[0].tolist()) for c in categories] == [
        ("GO:0000091", "cell cycle", [0, 2]),
        ("Cell Cycle", "cell cycle", [0, 2]),
        ("either", "either", [0, 1]),
        ("kinase activity", "kinase activity", []),
    ]


@pytest.mark.parametrize(
    ("categories", "message"),
    [
        (["cell cylce"], "Did you mean 'cell cycle'"),
        ([{"name": "x", "terms": ["GO:000003"]}], "Did you mean 'GO:0000003'"),
        (["GO:0008150"], "root term"),
        (["GO:0000093"], "obsolete"),
        (["mitosis", {"name": "mitosis", "terms": ["transport"]}], "listed 2 times"),
    ],
)
def test_faulty_categories_are_explained(read, obo, categories, message):
    with pytest.raises(InputError, match=message):
        read(TERMS, ontology=obo, categories=categories)


def test_a_misspelt_label_gets_the_nearest(read):
    with pytest.raises(InputError, match=r"'kinsae' is not a label.*Did you mean 'kinase'"):
        read("P1\tkinase\nP2\tlyase\n", categories=["kinsae"])


def test_common_labels_need_positives_and_negatives(marks, logged):
    text = "P1\t1.10;x\nP2\t1.10;y\nP3\t1.2\nP4\t1.2\n"
    assert list(marks(text, min_positives=2)) == ["1.2", "1.10"]
    assert logged("labels without 2 positives") == 3
    with pytest.raises(InputError, match="has 3 positives"):
        marks(text, min_positives=3)


@pytest.mark.parametrize(
    "names", [SCHEME, 'code,name\n01,METABOLISM\n01.01,"amino acids, amines"\n']
)
def test_a_names_file(read, write, names):
    specs = ["metabolism", "01.01", "01.02"]
    _, categories = read(CODES, names=write(names), categories=specs)
    assert [c.name for c in categories] == ["METABOLISM", "amino acids, amines", "01.02"]
    assert categories[0].positive.tolist() == [True, True, False, False]


def test_ambiguous_names_are_refused(read, write):
    with pytest.raises(InputError, match="name of 02 and 03"):
        read(CODES, names=write(SCHEME), categories=["energy"])
    with pytest.raises(InputError, match="line 2: 01 is named both"):
        read(CODES, names=write("01\ta\n01\tb\n"))
