import gzip

import numpy as np
import pytest

from references import warnings_in
from signpair.errors import InputError
from signpair.inputs.log import InputLog
from signpair.inputs.matrices.hits import hit_rows
from signpair.inputs.matrices.matrix import write_matrix
from signpair.inputs.text.file import InputFile

IDS = ["sp|P1|A_YEAST", "sp|P2|B_YEAST", "sp|P3|C_YEAST", "sp|P4|D_YEAST"]
HITS = [
    ("P1", "P1", 200),
    ("P1", "P2", 30.5),
    ("P1", "P2", 21),  # a second alignment of the pair
    ("P2", "P2", 150),
    ("P2", "P1", 31.5),
    ("P3", "P2", 25),
    ("P1", "stranger", 99),
]
EXPECTED = [[200, 31.5, 0, 0], [31.5, 150, 25, 0], [0, 25, 25, 0], [0, 0, 0, 1]]
NAMES = "qseqid sseqid pident length mismatch gapopen qstart qend sstart send evalue bitscore"
USUAL = "".join(f"{q}\t{s}\t50.0\t90\t45\t0\t1\t90\t1\t90\t1e-05\t{b}\n" for q, s, b in HITS)
SHORT = "".join(f"{q}\t{s}\t{b}\t1e-05\n" for q, s, b in HITS)
FIELDS = "# BLASTP 2.12.0+\n# Fields: query acc.ver, subject acc.ver, {}, evalue\n# 7 hits found\n"


def read(tmp_path, content, log=None, score_column=None):
    path, target = tmp_path / "hits", tmp_path / "scores.npy"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    write_matrix(
        target, len(IDS), hit_rows(InputFile(path, "hits"), IDS, score_column, log or InputLog())
    )
    return np.load(target).tolist()


@pytest.mark.parametrize(
    "content",
    [
        USUAL,
        gzip.compress(USUAL.encode()),
        USUAL.replace("\t", ",").replace("\n", "\r\n"),
        USUAL.replace("\t", ";").replace(".", ","),
        USUAL.replace("\n", "\t300\t280\n"),
        USUAL.replace("31.5", "29") + f"\n{USUAL}\nSearch has CONVERGED!\n",
        2 * (NAMES.replace(" ", "\t") + "\n" + USUAL),
        "query\ttarget\tbit_score\tevalue\n" + SHORT,
        FIELDS.format("bit score") + SHORT + "# BLAST processed 4 queries\n",
        "My search\nMonday\t3 May\n\n" + USUAL,
    ],
    ids=["6", "gzip", "10", "spreadsheet", "more", "psiblast", "joined", "header", "7", "title"],
)
def test_each_layout_gives_the_best_bit_score_of_either_direction(tmp_path, content):
    assert read(tmp_path, content) == EXPECTED


def test_the_account_has_what_was_skipped_and_made_up_for(tmp_path):
    log = InputLog()
    assert read(tmp_path, SHORT, log, score_column=3) == EXPECTED
    found = {entry.reason: (entry.count, entry.examples) for entry in log.entries}
    assert found["hits"] == (6, [])
    assert found["hits of other proteins"] == (1, [])
    assert found["proteins without any hit"] == (1, [IDS[3]])
    assert found["proteins without a hit to themselves, whose best hit stands in"] == (1, [IDS[2]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SHORT, "line 1: has 4 columns.*`score_column`"),
        (USUAL[:-12], "line 7: column 12 is '', not a bit score"),
        (USUAL.replace("30.5", "nan"), "line 2: column 12 is 'nan'"),
        (USUAL.replace("\t1e-05", "").replace("\n", "\t1e-05\n"), "holds no E-values"),
        ("query\ttarget\tevalue\tbits\n" + SHORT, "look like E-values"),
        ("query\ttarget\tscore\tevalue\n" + SHORT, "line 1: no column is headed bitscore"),
        (FIELDS.format("score") + SHORT, "line 2: the fields have no bit score"),
        (USUAL.replace("\t", ";").replace("200", "1.200"), "line 1: .*decimals or thousands"),
        (USUAL.replace("\tP", "\tQ"), "no hit between two of the proteins"),
        (USUAL.replace("P", "Q"), "no id in common"),
        (NAMES.replace(" ", "\t"), "has no hits"),
    ],
)
def test_faults_are_named_and_leave_no_file(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)
    assert [path.name for path in tmp_path.iterdir()] == ["hits"]


def test_score_column_goes_with_any_header(tmp_path):
    assert read(tmp_path, "query\ttarget\tmine\tevalue\n" + SHORT, score_column=3) == EXPECTED


def searched(tmp_path, partners, after=lambda query, target, bits: [bits]):
    """The warnings about a search in which each query has these partners, the best first."""
    lines = []
    for query, targets in enumerate(partners):
        for rank, target in enumerate(targets):
            bits = 300 - 4 * rank
            cells = [
                f"p{query}",
                f"p{target}",
                50,
                90,
                9,
                0,
                1,
                90,
                1,
                90,
                f"{2.0 ** (20 - bits):.1e}",
            ]
            lines.append("\t".join(map(str, cells + after(query, target, bits))) + "\n")
    (path := tmp_path / "hits").write_text("".join(lines))
    ids, log = [f"p{n}" for n in range(len(partners))], InputLog()
    list(hit_rows(InputFile(path, "hits"), ids, None, log))
    return warnings_in(log)


def families(sizes, cap=None, seed=0):
    random, partners = np.random.default_rng(seed), []
    for size in sizes:
        family = np.arange(len(partners), len(partners) + size)
        partners += [[p, *random.permutation(family[family != p])][:cap] for p in family]
    return partners


@pytest.mark.parametrize(
    ("after", "message"),
    [
        (lambda q, t, bits: [100 + q], "like a length"),
        (lambda q, t, bits: [100 + t], "like a length"),
        (lambda q, t, bits: [100 if q == t else 20 + t], "like a coverage"),
        (lambda q, t, bits: [round(2.6 * bits), bits], "column 13 looks like it"),
    ],
    ids=["qlen", "slen", "qcovs", "score"],
)
def test_another_twelfth_column_is_not_taken_for_bits(tmp_path, after, message):
    with pytest.raises(InputError, match=message):
        searched(tmp_path, families([12, 9]), after)


def test_raw_scores_alone_draw_a_warning(tmp_path):
    (warning,) = searched(tmp_path, families([12]), lambda q, t, bits: [round(2.6 * bits)])
    assert "raw scores" in warning


@pytest.mark.parametrize("cap", [5, 25, 32])
def test_a_cap_on_hits_is_noticed(tmp_path, cap):
    (warning,) = searched(tmp_path, families([40, 3, 2], cap))
    assert f"stop at {cap}" in warning
    assert "-k 0" in warning


@pytest.mark.parametrize("sizes", [[25], [25, 25, 3], [40, 25], [1, 1, 1, 1], [5] * 6])
def test_a_whole_search_draws_no_warning(tmp_path, sizes):
    assert not searched(tmp_path, families(sizes), lambda q, t, bits: [bits, 100 + q, 100 + t])


def test_a_search_that_ended_early_is_noticed(tmp_path):
    warnings = searched(tmp_path, families([10])[:6] + [[]] * 4)
    assert any("never the query" in warning and "(4," in warning for warning in warnings)
