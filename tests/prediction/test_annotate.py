from itertools import chain

import pytest

from signpair.data.record import Record
from signpair.errors import InputError
from signpair.model.predict import predict, predict_unlabelled
from signpair.model.request import Request
from signpair.outputs.tsv import result_lines
from signpair.sources.source import Source
from signpair.tsv import line
from trained import ALIGNED_MEMBERS, READY_MEMBER, train, write_fasta


def test_a_protein_gets_a_row_wherever_it_is_not_labelled(dataset, rows):
    assert [(row["protein"], row["category"]) for row in rows] == [
        (protein, category.term.key)
        for number, protein in enumerate(dataset.proteins.ids)
        for category in dataset.categories
        if not category.labelled[number]
    ]


def test_the_quick_writer_gives_the_text_of_the_plain_one(dataset):
    proteins = dataset.proteins
    sequences = {'="odd"': proteins.sequences[0], "repeat": "GS" * 60, "stranger": "MKWHDE" * 2}
    records = [Record(name, "", sequence, 1) for name, sequence in sequences.items()]
    records.append(Record("empty", "", "", 1, "empty sequence"))
    results = chain(
        predict(dataset.model, records, 1, Request()),
        predict(dataset.model, records, 1, Request(min_probability=1)),
        predict_unlabelled(dataset.model, dataset.found),
    )
    for result in results:
        assert result_lines(result) == "".join(map(line, result.rows()))


def test_users_text_stays_text(rows):
    assert {row["name"] for row in rows if row["category"] == "protein fate"} == {"'=protein fate"}


@pytest.mark.parametrize(("batch", "threads"), [(20_000, 1), (300, 3)])
def test_a_query_gets_the_numbers_that_the_matrix_gives(
    dataset, rows, tmp_path, monkeypatch, batch, threads
):
    monkeypatch.setattr(Source, "batch", batch)
    proteins = dict(zip(dataset.proteins.ids, dataset.proteins.sequences, strict=True))
    fasta = write_fasta(tmp_path / "queries.fasta", proteins)
    found = dataset.rows([fasta], threads)
    queries = {(row["protein"], row["category"]): row for row in found[len(rows) :]}
    assert len(queries) == 64 * 4
    assert [queries[row["protein"], row["category"]] for row in rows] == rows


def test_a_source_with_small_batches_shares_a_large_one_among_threads(dataset, monkeypatch):
    source, shares = dataset.model.sources["smith_waterman"], []
    whole = source.search(dataset.proteins)
    monkeypatch.setattr(Source, "batch", 1000)
    in_parts = source.search_batch(dataset.proteins, 2, shares.append)
    assert in_parts.scores.tolist() == whole.scores.tolist()
    assert in_parts.query_self_scores.tolist() == whole.query_self_scores.tolist()
    assert shares == [n / 7 for n in range(1, 8)]


def test_every_query_appears_with_a_reason_if_it_is_not_scored(dataset, rows, tmp_path):
    first = {
        "good": dataset.proteins.sequences[0],
        "empty": "",
        "masked": "XXXX",
        "dna": "ACGT" * 20,
        "typo": "MK?V",
        "huge": "MKWV" * 30_000,
    }
    files = [
        write_fasta(tmp_path / "a", first),
        write_fasta(tmp_path / "b", {"good": dataset.proteins.sequences[1]}),
    ]
    found = dataset.rows(files)[len(rows) :]
    assert len(found) == 7 * 4
    assert [(row["protein"], row["note"]) for row in found[::4]] == [
        ("good", ""),
        ("empty", "empty sequence"),
        ("masked", "no known residue (all X)"),
        ("dna", "nucleotides, not amino acids"),
        ("typo", "'?' on line 10 is not an amino acid"),
        ("huge", "longer than 100,000 residues"),
        ("good", ""),
    ]
    assert all(bool(row["note"]) != bool(row["probability"]) for row in found)
    assert {row["call"] for row in found if row["note"]} == {"false"}


def test_coding_sequences_are_translated_on_request(dataset, tmp_path):
    coding = write_fasta(tmp_path / "coding", {"query": "ATGTGGCATTGTAAATTTTAA"})
    protein = write_fasta(tmp_path / "protein", {"query": "MWHCKF"})
    assert dataset.rows([coding], translate=True) == dataset.rows([protein])


def test_a_fragment_keeps_its_call_only_with_a_significant_hit(dataset, tmp_path):
    relative = dataset.proteins.sequences[0]
    queries = {"piece": relative[:35], "peptide": "RKR", "repeat": "GS" * 60, "run": "K" * 90}
    path = write_fasta(tmp_path / "queries.fasta", queries)
    rows = dataset.model.predict(path, precision=1e-6).groupby("protein", sort=False)
    assert rows.call.any().to_dict() == {name: name == "piece" for name in queries}
    assert rows.note.first().tolist() == [
        "perhaps a fragment: aligns with only 32% of its best full-length hit",
        "no call: under 40 residues, and no significant hit",
        "no call: a repeat of GS",
        "no call: a repeat of K",
    ]
    assert rows.probability.count().tolist() == [4] * 4


@pytest.mark.parametrize("aligned", [(), ALIGNED_MEMBERS], ids=["alone", "with alignment"])
def test_a_ready_matrix_annotates_its_own_proteins_only(tmp_path, rows, aligned):
    dataset = train([READY_MEMBER, *aligned])
    found = dataset.rows()
    assert len(found) == len(rows)
    assert all(0 < float(row["probability"]) < 1 for row in found)
    assert {bool(row["homologue"]) for row in found} == {bool(aligned)}
    assert {"evalue" in row["evidence"] for row in found if row["evidence"]} == {bool(aligned)}
    with pytest.raises(InputError, match="'mine' was read from a file"):
        dataset.rows([write_fasta(tmp_path / "q", {"query": "MKWV"})])
