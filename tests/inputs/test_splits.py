import pytest

from signpair.errors import InputError

LABELS = "P1\ta\nP2\tb\nP3\ta\nP4\tb\n"
BENCHMARK = "ID 1.1.1.1 1.1.1.2\nP1 1 4\nP2 2 0\nP3 3 1\nP4 4 3\n"


def roles(categories):
    """As the SCOP table writes them."""
    return {
        c.key: None if c.test is None else (c.labelled * (2 - c.positive + 2 * c.test)).tolist()
        for c in categories
    }


def test_the_scop_table_brings_its_own_splits(read, logged):
    assert roles(read(BENCHMARK)[1]) == {"1.1.1.1": [1, 2, 3, 4], "1.1.1.2": [4, 0, 1, 3]}
    assert logged("their own split") == 2


def test_the_scop_tables_splits_cannot_be_merged_or_replaced(read, write):
    with pytest.raises(InputError, match="one by one"):
        read(BENCHMARK, categories=[{"name": "both", "terms": ["1.1.1.1", "1.1.1.2"]}])
    with pytest.raises(InputError, match="Remove `splits`"):
        read(BENCHMARK, splits=write("P1\ttest\n"))


def test_four_numbered_classes_are_no_benchmark(marks):
    assert marks("id\tclass\nP1\t1\nP2\t2\nP3\t3\nP4\t4\n")["3"] == "--+-"


@pytest.mark.parametrize(
    ("text", "a", "b"),
    [
        ("P1\ttrain\nP2\tTrain\nP3\ttest\nP4\tTEST\n", [1, 2, 3, 4], [2, 1, 4, 3]),
        ("protein,split\nP3,test\nP4,test\n", [1, 2, 3, 4], [2, 1, 4, 3]),
        ("P1,train\nP3,test\nP4,test\n", [1, 0, 3, 4], [2, 0, 4, 3]),
        ("P1,a,test\nP2,b,test\nP3,other,test\n", [3, 2, 1, 2], [2, 3, 2, 1]),
        ("P1,a,test\n", [3, 2, 1, 2], None),
    ],
)
def test_a_splits_file(read, write, text, a, b):
    assert roles(read(LABELS, splits=write(text))[1]) == {"a": a, "b": b}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("P1,train\nP2,valid\n", "line 2: 'valid' is not a split"),
        ("P1,train\nP1,test\n", "line 2: .*both train and test"),
        ("P1,train\n", "no test protein"),
        ("P1,0\nP2,1\n", "0 columns of train and test"),
        ("P1,aa,test\n", "names none of the categories.*Did you mean 'a'"),
        ("P1,a,x,test\n", "could each hold the category"),
    ],
)
def test_faulty_splits_are_explained(read, write, text, message):
    with pytest.raises(InputError, match=message):
        read(LABELS, splits=write(text))
