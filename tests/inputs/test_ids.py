import pytest

from signpair.errors import InputError
from signpair.inputs.ids.index import IdIndex


@pytest.mark.parametrize(
    ("ids", "name", "position"),
    [
        (["x", "sp|P12345|RAS1_YEAST"], "P12345", 1),
        (["x", "sp|P12345|RAS1_YEAST"], "ras1_yeast", 1),
        (["x", "sp|P12345|RAS1_YEAST"], "tr|P12345|OLD_YEAST", 1),
        (["x", "P12345"], "sp|P12345|RAS1_YEAST", 1),
        (["x", "P12345"], "UniProtKB:P12345", 1),
        (["x", "gi|42|ref|NP_1.2|"], "NP_1", 1),
        (["x", "YBL013w"], "YBL013W", 1),
        (["abc", "ABC"], "ABC", 1),
        (["a|P1", "P1"], "P1", 1),
        (["abc", "ABC"], "Abc", None),
        (["a|P1", "b|P1"], "P1", None),
        (["sp|P12345|RAS1_YEAST"], "sp", None),
        (["AT1G01010.1"], "AT1G01010.2", None),
        (["AT1G01010.1", "AT1G01010.2"], "AT1G01010", None),
        (["P12345"], "P12345-2", None),
        (["yeast|A"], "yeast|B", None),
    ],
)
def test_ids_are_joined_only_where_unique(ids, name, position):
    assert IdIndex(ids).find(name) == position


def test_joined_ambiguous_and_unknown_ids_are_counted(marks, logged):
    ids = ["sp|P1|A", "x|P2", "y|P2", "p3"]
    assert marks("P1\ta\nP2\ta\nP3\tb\nP9\tb\n", ids=ids) == {"a": "+..-", "b": "-..+"}
    assert [logged(words) for words in ("spelling", "several", "not among")] == [2, 1, 1]


def test_no_ids_in_common_shows_both_sides(read):
    with pytest.raises(InputError, match=r"no id in common.*'Q1', 'Q2'.*'P1', 'P2'"):
        read("Q1\ta\nQ2\tb\n")


def test_few_ids_in_common_shows_both_sides(read, log):
    read("P1\ta\nQ1\ta\nQ2\ta\nQ3\tb\nP2\tb\n", ids=[f"P{n}" for n in range(9)])
    (warning,) = (entry for entry in log.entries if entry.action == "warning")
    assert "'Q1'" in warning.examples[0]
    assert "'P0'" in warning.examples[1]


def test_ids_typed_in_full_width_are_joined(marks, write):
    wide = "\N{FULLWIDTH DIGIT SEVEN}\N{FULLWIDTH DIGIT ONE}"
    assert [IdIndex(ids).find(wide) for ids in (["5", "71"], [wide, "71"])] == [1, 0]
    text = f"g5\ta\ng{wide}\tb\n"
    expected = {"a": "+-", "b": "-+"}
    assert marks(text, ids=["g5", "g71"]) == marks(text, ids=["g5.t1", "g71.t1"]) == expected
    assert marks(text, ids=["P1", "P2"], id_map=write(f"g5\tP1\ng{wide}\tP2\n")) == expected
