import threading
from functools import partial
from itertools import count, islice

import pytest

from signpair.errors import InputError
from signpair.prediction.annotate import TASKS_AHEAD, run_tasks
from trained import ALIGNED_MEMBERS, READY_MEMBER, train, write_fasta


def test_a_protein_gets_a_row_wherever_it_is_not_labelled(dataset, rows):
    assert [(row["protein"], row["category"]) for row in rows] == [
        (protein, category.key)
        for number, protein in enumerate(dataset.proteins.ids)
        for category in dataset.categories
        if not category.labelled[number]
    ]


def test_users_text_stays_text(rows):
    assert {row["name"] for row in rows if row["category"] == "protein fate"} == {"'=protein fate"}


@pytest.mark.parametrize(("engine", "threads"), [("auto", 1), ("pyopal", 3)])
def test_a_query_gets_the_numbers_that_the_matrix_gives(dataset, rows, tmp_path, engine, threads):
    proteins = dict(zip(dataset.proteins.ids, dataset.proteins.sequences, strict=True))
    fasta = write_fasta(tmp_path / "queries.fasta", proteins)
    found = dataset.write(tmp_path / "out.tsv", [fasta], engine=engine, threads=threads)
    queries = {(row["protein"], row["category"]): row for row in found[len(rows) :]}
    assert len(queries) == 64 * 4
    assert [queries[row["protein"], row["category"]] for row in rows] == rows


def test_every_query_appears_with_a_reason_if_it_is_not_scored(dataset, rows, tmp_path):
    first = {
        "good": dataset.proteins.sequences[0],
        "empty": "",
        "masked": "XXXX",
        "dna": "ACGT" * 20,
    }
    files = [write_fasta(tmp_path / "a", first), write_fasta(tmp_path / "b", {"good": "W"})]
    found = dataset.write(tmp_path / "out.tsv", files)[len(rows) :]
    assert len(found) == 5 * 4
    assert [(row["protein"], row["note"]) for row in found[::4]] == [
        ("good", ""),
        ("empty", "empty sequence"),
        ("masked", "no known residue (all X)"),
        ("dna", "nucleotides, not amino acids"),
        ("good", ""),
    ]
    assert all(bool(row["note"]) != bool(row["probability"]) for row in found)
    assert {row["call"] for row in found if row["note"]} == {"false"}


def test_coding_sequences_are_translated_on_request(dataset, tmp_path):
    coding = write_fasta(tmp_path / "coding", {"query": "ATGTGGCATTGTAAATTTTAA"})
    protein = write_fasta(tmp_path / "protein", {"query": "MWHCKF"})
    path = tmp_path / "out.tsv"
    assert dataset.write(path, [coding], translate=True) == dataset.write(path, [protein])


def test_a_faulty_query_file_leaves_no_table(dataset, tmp_path):
    fasta = write_fasta(tmp_path / "queries.fasta", {"good": "MKWV", "bad": "MK?V"})
    with pytest.raises(InputError, match="line 4"):
        dataset.write(tmp_path / "out.tsv", [fasta])
    assert list(tmp_path.iterdir()) == [fasta]


@pytest.mark.parametrize("aligned", [(), ALIGNED_MEMBERS], ids=["alone", "with alignment"])
def test_a_ready_matrix_annotates_its_own_proteins_only(tmp_path, rows, aligned):
    dataset = train(tmp_path, [READY_MEMBER, *aligned])
    found = dataset.write(tmp_path / "out.tsv")
    assert len(found) == len(rows)
    assert all(0 < float(row["probability"]) < 1 for row in found)
    assert {bool(row["homologue"]) for row in found} == {bool(aligned)}
    assert {"evalue" in row["evidence"] for row in found if row["evidence"]} == {bool(aligned)}
    with pytest.raises(InputError, match="'mine' was read from a file"):
        dataset.write(tmp_path / "out.tsv", [write_fasta(tmp_path / "q", {"query": "MKWV"})])


def test_an_endless_input_is_read_only_a_little_ahead():
    numbers = count()
    results = run_tasks((partial(list, [number]) for number in numbers), threads=2)
    assert list(islice(results, 500)) == list(range(500))
    assert next(numbers) <= 500 + 2 * TASKS_AHEAD


def test_tasks_run_side_by_side():
    meeting = threading.Barrier(3, timeout=20)
    assert sorted(run_tasks([lambda: [meeting.wait()]] * 3, threads=3)) == [0, 1, 2]
