import gzip

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from signpair.errors import InputError
from signpair.inputs.downloads.locator import Locator
from signpair.inputs.matrices.matrix import copy_matrix

SQUARE = "id\tP1\tP2\nP1\t9\t2\nP2\t2\t7\n"


@pytest.fixture
def copy(tmp_path, log):
    def copied(path, order=("P2", "P1"), ids=None):
        target = tmp_path / "out" / "matrix.npy"
        offers = copy_matrix(str(path), ids and str(ids), order, target, Locator(tmp_path), log)
        return np.load(target), offers

    return copied


@pytest.fixture
def save(tmp_path):
    def saved(array):
        np.save(tmp_path / "scores.npy", array)
        return tmp_path / "scores.npy"

    return saved


@pytest.mark.parametrize(
    "text",
    [
        SQUARE,
        "\tP1\tP2\nP1\t9\t2\nP2\t2\t7\n",
        "P1\tP2\nP1\t9\t2\nP2\t2\t7\n",
        "# scores\n#id\tP1\tP2\nP1\t9\t2\nP2\t2\t7\n",
        'Scores\n\n"","P2","P1"\n"P1",2,9\n"P2",7,2.0\n',
        "corner  p1 p2\np1  9 2\np2  2 7\n",
        ";P1;P2\nP1;9,0;2,0\nP2;2,0;7,0\n",
        "id,P1,P9,P2\nP1,9,0.5,2\nP9,1,1,1\nP2,2,1,7\n",
    ],
)
def test_text_layouts(copy, write, logged, text):
    scores, offers = copy(write(text))
    assert (scores.tolist(), scores.dtype) == ([[7, 2], [2, 9]], np.int32)
    assert offers == ["non_negative", "self_scores"]
    assert logged("not symmetric") == 0


def test_whole_numbers_stay_exact(copy, write):
    assert copy(write(SQUARE.replace("9", "16777217")))[0][1, 1] == 16_777_217


def test_a_late_fraction_makes_every_row_real(copy, write, logged):
    scores, offers = copy(write("id,P1,P2\nP1,9,2\nP2,-0.5,0\n"))
    assert (scores.tolist(), scores.dtype) == ([[0, -0.5], [2, 9]], np.float32)
    assert offers == []
    assert logged("not symmetric", "warning") == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SQUARE.replace("7", "NaN"), "line 3: the score of P2 against P2 is 'NaN'"),
        (SQUARE.replace("9", "1e39"), "line 2: the score of P1 against P1"),
        (SQUARE.replace("9", ""), "line 2: the score of P1 against P1 is ''"),
        (SQUARE.replace("9", "1,234"), "no thousands separator"),
        (";P1;P2\nP1;1.234;2\nP2;2;7\n", "line 2: the point in '1.234'"),
        (SQUARE.replace("\t7", ""), "line 3: the row 'P2' has 1 scores for 2 columns"),
        ("id\tP1\tP2\nP1\t9\t2\n", "not square.*'P2'"),
        (SQUARE + "P3\t1\t1\n", "line 4: the row 'P3' has no column"),
        (SQUARE + "P1\t1\t1\n", "line 4: the row 'P1' is listed twice"),
        ("id\tP1\tP1\nP1\t9\t2\nP1\t2\t7\n", "'P1' belongs to 2 columns"),
        ("id\tP1\nP1\t9\n", "no row for 'P2'"),
    ],
)
def test_faults_are_placed_and_leave_no_file(copy, write, tmp_path, text, message):
    with pytest.raises(InputError, match=f"input.txt.*{message}"):
        copy(write(text))
    assert not list(tmp_path.glob("out/*"))


def test_an_array_takes_its_ids_from_beside_it(copy, save, write):
    path = save(np.asfortranarray([[9, 1], [2, 7]]))
    with pytest.raises(InputError, match=r"no ids\.txt"):
        copy(path)
    write("P1\nP2\n\n", "ids.txt")
    assert copy(path)[0].tolist() == [[7, 2], [1, 9]]
    assert copy(path, ids=write("P2\nP1\n"))[0].tolist() == [[9, 1], [2, 7]]


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.ones((2, 3)), r"shape \(2, 3\)"),
        (np.array([[1, np.nan], [1, 1]]), "P1 against P2 is 'nan'"),
        (np.full((2, 2), "a"), "real numbers"),
        (np.full((2, 2), None), "not a whole array"),
    ],
)
def test_faulty_arrays_are_explained(copy, save, write, array, message):
    with pytest.raises(InputError, match=message):
        copy(save(array), ids=write("P1\nP2\n"))


def test_a_matrix_of_several_tiles(copy, save, write, logged):
    ids, scores = [f"P{n}" for n in range(600)], np.eye(600)
    scores[599, 0] = -1
    copied, offers = copy(save(scores), ids, ids=write("\n".join(ids)))
    np.testing.assert_array_equal(copied, scores)
    assert offers == ["self_scores"]
    assert logged("not symmetric") == 1


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    scores=arrays(float, (4, 4), elements=st.integers(-9, 9) | st.sampled_from([0.25, 2.0**40])),
    orders=st.tuples(*[st.permutations(range(4))] * 3),
)
def test_any_order_of_rows_and_columns(copy, write, scores, orders):
    rows, columns, wanted = orders
    lines = [["id", *(f"P{column}" for column in columns)]]
    lines += [[f"P{row}", *map(str, scores[row, columns])] for row in rows]
    copied, _ = copy(write("\n".join(map("\t".join, lines))), [f"P{n}" for n in wanted[:3]])
    np.testing.assert_array_equal(copied, scores[np.ix_(wanted[:3], wanted[:3])])


def test_a_kernel_and_a_label_matrix_need_no_sequences(read, write):
    kernel = write(gzip.compress(b"corner\tP1\tP2\nP2\t-0.1\t1\nP1\t1\t-0.1\n"))
    sources = [{"name": "sw", "matrix": kernel}]
    proteins, categories = read("P1\t1\t-1\nP2\t-1\t1\n", sequences=None, sources=sources)
    assert (proteins.ids, proteins.sequences) == (["P2", "P1"], ["", ""])
    assert {c.key: c.positive.tolist() for c in categories} == {"1": [0, 1], "2": [1, 0]}


def test_the_proteins_are_those_that_every_source_has(read, write, logged):
    matrix = write("id,P3,P9,P1\nP3,1,0,0\nP9,0,1,0\nP1,0,0,1\n")
    ids = ["sp|P1|A", "sp|P2|B", "sp|P3|C"]
    proteins, _ = read("P1\ta\nP3\tb\n", ids=ids, sources=[{"name": "mine", "matrix": matrix}])
    assert (proteins.ids, proteins.sequences) == (["sp|P1|A", "sp|P3|C"], ["MKV", "MKV"])
    assert logged("matrix lacks") == logged("rows of the matrix that") == 1


def test_distances_get_a_warning(copy, save, write, logged):
    copy(write(SQUARE))
    assert not logged("distances")
    copy(save(1 - np.eye(2)), ids=write("P1\nP2\n", "ids.txt"))
    assert logged("distances") == 1
