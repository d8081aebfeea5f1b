"""All of GO from CAFA3's training set, beside DIAMOND, BLAST+ and the frequency, by cafaeval.

`targets` annotates CAFA3's benchmark. `ecoli` and `arabidopsis` take that species out of the
training set and annotate it, with --taxon. DIAMOND and BLAST+ give each term its share of the bit
scores of the best 25 hits with E <= 0.001 that are labelled in the aspect, and the term's frequency
where there is no such hit. Roots are left out. The peers' hits are kept in WORK.

With --second-tier, signpair also gets Swiss-Prot of 2014, with all its terms marked as electronic.
An entry that starts or ends with the same 30 residues as a query may be the query's own, so its
terms are left out. benchmarks/speed/swissprot_2014.py says how to get the package.
"""

import argparse
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from cafaeval.evaluation import cafa_eval
from scipy.sparse import csr_array

from benchmarks.shared import proteomes
from benchmarks.shared.commands import COST_HEADER, signpair
from benchmarks.shared.measure import markdown_table
from benchmarks.shared.sequences import read_proteins
from benchmarks.speed import swissprot_2014
from signpair import load_model
from signpair.all_terms.aspect import Aspect
from signpair.all_terms.evaluate.cafa import information
from signpair.config import check_config
from signpair.data.proteins import Proteins
from signpair.inputs.downloads.locator import Locator
from signpair.inputs.labels.ontology import Obo, read_ontology
from signpair.inputs.log import InputLog
from signpair.inputs.taxa.taxonomy import read_taxonomy
from signpair.inputs.text.file import InputFile
from signpair.training import train_dataset

SPECIES = {"ecoli": 562, "arabidopsis": 3702}
LISTS = {"molecular_function": "mfo", "biological_process": "bpo", "cellular_component": "cco"}
KNOWLEDGE = {"no knowledge": "type1", "limited knowledge": "type2"}
TOP, CALL, END = 25, 0.7, 30
COLUMNS = "6 qseqid sseqid bitscore"
PEERS = {
    "DIAMOND": "diamond makedb --in reference.fasta -d diamond && diamond blastp -q queries.fasta"
    f" -d diamond -p 1 --more-sensitive -k 200 -e 0.001 -f {COLUMNS} -o DIAMOND.partial",
    "BLAST+": "makeblastdb -in reference.fasta -dbtype prot -out db && blastp -query queries.fasta"
    f" -db db -evalue 0.001 -max_target_seqs 200 -outfmt '{COLUMNS}' -out BLAST+.partial",
}


@dataclass(frozen=True)
class Experiment:
    data: Path
    work: Path
    taxon: int | None
    second_tier: Path | None = None  # This is the unpacked package metastudent-data.

    def prepare(self, most: int) -> dict[str, pd.DataFrame]:
        """Write the reference and the queries, and return the truth of each set of queries."""
        training, labels = self._read("train")
        if self.taxon:
            in_species = self._species(training) == self.taxon
            chosen = np.sort(
                np.random.default_rng(0).permutation(np.flatnonzero(in_species))[:most]
            )
            queries, training = training.take(chosen), training.take(np.flatnonzero(~in_species))
            truths = {"left out": labels[labels.protein.isin(queries.ids)]}
        else:
            queries, truth = self._read("test")
            truths = {name: self._listed(truth, kind) for name, kind in KNOWLEDGE.items()}
        for name, proteins in {"reference": training, "queries": queries}.items():
            records = zip(proteins.ids, proteins.sequences, strict=True)
            (self.work / f"{name}.fasta").write_text("".join(f">{i}\n{s}\n" for i, s in records))
        write_tsv(labels[labels.protein.isin(training.ids)], self.work / "labels.tsv")
        if self.second_tier:
            self._write_second_tier(training, queries)
        return truths

    def _write_second_tier(self, training: Proteins, queries: Proteins) -> None:
        folders = [self.second_tier / aspect for aspect in swissprot_2014.ASPECTS]
        entries = dict(pair for folder in folders for pair in swissprot_2014.sequences(folder))
        taken = {end for sequence in queries.sequences for end in ends(sequence)}
        entries = {name: s for name, s in entries.items() if taken.isdisjoint(ends(s))}
        further = sorted(entries.keys() - set(training.ids))
        (self.work / "further.fasta").write_text("".join(f">{i}\n{entries[i]}\n" for i in further))
        listed = pd.read_csv(self.data.parent / "swissprot/entries.tsv.gz", sep="\t", index_col=0)
        taxa = pd.read_csv(self.data / "train_taxa.tsv.gz", sep="\t", index_col=0).taxon
        taxa = pd.concat([taxa, listed.taxon[listed.index.intersection(further)]])
        write_tsv(taxa.reset_index(), self.work / "taxa.tsv")
        with (self.work / "electronic.gpad").open("w") as gpad:
            for folder in folders:
                gpad.writelines(
                    f"UniProtKB\t{name}\t\t{term}\t\tECO:0000501\t\t\t20140101\tUniProt\n"
                    for name, term in swissprot_2014.annotations(folder)
                    if name in entries
                )

    @property
    def files(self) -> dict[str, list[Path]]:
        """These are the files that signpair trains on, by the dataset's keys."""
        data, work = self.data, self.work
        files = {"sequences": [work / "reference.fasta"], "annotations": [work / "labels.tsv"]}
        files |= {"ontology": [data / "go.obo.gz"], "taxonomy": [data / "nodes.dmp.gz"]}
        files["taxa"] = [work / "taxa.tsv" if self.second_tier else data / "train_taxa.tsv.gz"]
        if self.second_tier:
            files["sequences"].append(work / "further.fasta")
            files["annotations"].append(work / "electronic.gpad")
        return files

    def peer_hits(self, name: str) -> pd.DataFrame:
        if not (path := self.work / f"{name}.hits").exists():
            command = f"{PEERS[name]} && mv {name}.partial {path.name}"
            subprocess.run(command, shell=True, cwd=self.work, check=True, capture_output=True)
        hits = pd.read_csv(path, sep="\t", names=["protein", "hit", "bits"])
        return hits.sort_values("bits", ascending=False).drop_duplicates(["protein", "hit"])

    def run_signpair(self) -> str:
        model = self.work / "model.signpair"
        options = [
            word
            for key, paths in self.files.items()
            for path in paths
            for word in (f"--{key}", path)
        ]
        training = signpair("train", *options, "-o", model)
        predicting = self._predict(model, "signpair")
        return markdown_table(COST_HEADER, [training.row("train"), predicting.row("predict")])

    def run_with_embeddings(self, name: str) -> None:
        """This trains in a lasting folder, so that a second run finds the embeddings there."""
        work, model = self.work, self.work / "embeddings.signpair"
        dataset = {"name": "cafa3", "categories": "all"}
        for key, paths in self.files.items():
            dataset[key] = list(map(str, paths)) if len(paths) > 1 else str(paths[0])
        dataset["sources"] = ["search", "composition", proteomes.esm(name)]
        (scratch := work / "embeddings").mkdir(exist_ok=True)
        train_dataset(check_config({"datasets": [dataset]}), Locator(scratch), 1, scratch).save(
            model
        )
        print(
            markdown_table(COST_HEADER, [self._predict(model, f"signpair {name}").row("predict")])
        )

    def _predict(self, model: Path, run: str):
        return signpair(
            *("predict", model, self.work / "queries.fasta", "--format", "cafa"),
            *("-o", self.work / "runs" / run, *(["--taxon", self.taxon] if self.taxon else [])),
        )

    @cached_property
    def ontology(self) -> Obo:
        return read_ontology(InputFile(self.data / "go.obo.gz", "go.obo.gz"), InputLog())

    def _read(self, name: str) -> tuple[Proteins, pd.DataFrame]:
        labels = pd.read_csv(self.data / f"{name}.tsv.gz", sep="\t", names=["protein", "term"])
        return read_proteins(self.data / f"{name}.fasta.gz"), labels

    def _species(self, proteins: Proteins) -> np.ndarray:
        taxa = pd.read_csv(self.data / "train_taxa.tsv.gz", sep="\t", index_col=0).taxon
        taxonomy = read_taxonomy(InputFile(self.data / "nodes.dmp.gz", "nodes.dmp"), InputLog())
        return taxonomy.species(taxa[proteins.ids].to_numpy())

    def _listed(self, truth: pd.DataFrame, kind: str) -> pd.DataFrame:
        aspects, parts = truth.term.map(self.ontology.aspects), []
        for aspect, prefix in LISTS.items():
            listed = (self.data / f"lists/{prefix}_all_{kind}.txt").read_text().split()
            parts.append(truth[(aspects == aspect) & truth.protein.isin(listed)])
        return pd.concat(parts)


def ends(sequence: str) -> tuple[str, str]:
    return sequence[:END], sequence[-END:]


def write_tsv(table: pd.DataFrame, path: Path) -> None:
    table.to_csv(path, sep="\t", header=False, index=False, float_format="%.3f")


def hit_shares(hits: pd.DataFrame, queries: list[str], ids: list[str], aspect: Aspect):
    hits = hits.assign(
        row=pd.Index(queries).get_indexer(hits.protein), column=pd.Index(ids).get_indexer(hits.hit)
    )
    hits = hits[hits.column.isin(aspect.group.labelled)].groupby("row").head(TOP)
    shares = hits.bits / hits.groupby("row").bits.transform("sum")
    weights = csr_array((shares, (hits.row, hits.column)), shape=(len(queries), len(ids)))
    without_hit = csr_array(~np.isin(np.arange(len(queries)), hits.row)[:, None])
    frequencies = csr_array(np.where(aspect.frequencies >= 0.005, aspect.frequencies, 0)[None])
    cells = (weights @ aspect.positive(np.arange(len(ids))) + without_hit @ frequencies).tocoo()
    terms = np.array([term.id for term in aspect.terms])
    columns = np.array(queries)[cells.row], terms[cells.col], cells.data.clip(max=1)
    return pd.DataFrame(dict(zip(["protein", "term", "score"], columns, strict=True)))


def write_baselines(experiment: Experiment, peers: dict[str, pd.DataFrame]) -> None:
    """Write the peers' predictions, and each term's information in the reference."""
    work, model = experiment.work, load_model(experiment.work / "model.signpair")
    aspects = [Aspect(model.labels, group) for group in model.labels.groups]
    queries = read_proteins(work / "queries.fasta").ids
    for name, hits in {**peers, "frequency": peers["DIAMOND"][:0]}.items():
        shares = pd.concat(hit_shares(hits, queries, model.reference.ids, a) for a in aspects)
        write_tsv(shares[shares.score >= 0.005], work / "runs" / name)
    bits = [(t.id, b) for a in aspects for t, b in zip(a.terms, information(a), strict=True)]
    write_tsv(pd.DataFrame(bits), work / "information.tsv")


def write_ontology(ontology: Obo, terms: pd.Series, path: Path) -> None:
    """Write only the terms in use, since cafaeval's time grows with their number."""
    used = ontology.above(terms)
    path.write_text(
        "".join(
            f"[Term]\nid: {term}\nnamespace: {used.aspects[term]}\n"
            + "".join(f"is_a: {parent}\n" for parent in parents)
            + "\n"
            for term, parents in used.parents.items()
        )
    )


def calls(experiment: Experiment, truth: pd.DataFrame, method: str) -> pd.DataFrame:
    """Return each aspect's calls a protein, their mean probability and the share confirmed."""
    ontology, path = experiment.ontology, experiment.work / "runs" / method
    known = truth.assign(aspect=truth.term.map(ontology.aspects)).dropna()
    true = {(p, a) for p, term, _ in known.itertuples(index=False) for a in ontology.lineage(term)}
    rows = pd.read_csv(path, sep="\t", names=["protein", "term", "score"]).query(f"score >= {CALL}")
    asked = known[["protein", "aspect"]].drop_duplicates()
    rows = rows.assign(aspect=rows.term.map(ontology.aspects)).merge(asked)
    rows["right"] = [pair in true for pair in zip(rows.protein, rows.term, strict=True)]
    table = rows.groupby("aspect").agg(
        calls=("right", "size"), probability=("score", "mean"), confirmed=("right", "mean")
    )
    return table.assign(calls=table.calls / asked.aspect.value_counts())


def with_fuller(truth: pd.DataFrame, path: Path, experiment: Experiment) -> pd.DataFrame:
    """Add a file's terms to the truth, for the same proteins and aspects."""
    more, aspects = pd.read_csv(path, sep="\t", names=truth.columns), experiment.ontology.aspects
    asked = truth.assign(aspect=truth.term.map(aspects))[["protein", "aspect"]].drop_duplicates()
    more = more.assign(aspect=more.term.map(aspects)).merge(asked)
    return pd.concat([truth, more[truth.columns]])


def score(experiment: Experiment, truth: pd.DataFrame) -> str:
    work = experiment.work
    labels = pd.read_csv(work / "labels.tsv", sep="\t", names=["protein", "term"])
    write_ontology(experiment.ontology, pd.concat([labels.term, truth.term]), work / "used.obo")
    write_tsv(truth, work / "truth.tsv")
    files = (str(work / name) for name in ("used.obo", "runs", "truth.tsv", "information.tsv"))
    curves = cafa_eval(*files, no_orphans=True, n_cpu=1)[0].groupby(["ns", "filename"])
    table = curves.agg(fmax=("f", "max"), weighted=("f_w", "max"), smin=("s_w", "min"))
    methods = table.index.unique("filename")
    call_tables = pd.concat(
        {method: calls(experiment, truth, method) for method in methods}
    ).swaplevel()
    table = table.join(call_tables.rename_axis(table.index.names)).reset_index()
    return markdown_table(list(table.columns), table.itertuples(index=False))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="has cafa3/, and swissprot/ for --second-tier")
    parser.add_argument("work", type=Path, help="a folder for the models, hits and predictions")
    parser.add_argument("experiment", choices=["targets", *SPECIES])
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=["DIAMOND"])
    parser.add_argument("--queries", type=int, default=2500, help="the most of a left-out species")
    parser.add_argument("--embeddings", choices=proteomes.MODELS, help="also train with this ESM-2")
    parser.add_argument(
        "--only", choices=["peers", "embeddings", "scoring"], help="one step; the rest is kept"
    )
    parser.add_argument(
        "--fuller", type=Path, help="accessions and terms that may confirm more of a species' calls"
    )
    parser.add_argument("--second-tier", type=Path, help="the unpacked package metastudent-data")
    args = parser.parse_args()
    work = args.work / (f"{args.experiment}_second_tier" if args.second_tier else args.experiment)
    (work / "runs").mkdir(parents=True, exist_ok=True)
    experiment = Experiment(
        args.data / "cafa3", work, SPECIES.get(args.experiment), args.second_tier
    )
    truths = experiment.prepare(args.queries)
    peers = {name: experiment.peer_hits(name) for name in sorted({"DIAMOND", *args.peers})}
    if args.only == "peers":
        return
    if not args.only:
        print(experiment.run_signpair(), flush=True)
    if args.embeddings and args.only != "scoring":
        experiment.run_with_embeddings(args.embeddings)
    write_baselines(experiment, peers)
    for name, truth in truths.items():
        print(f"\n{name}: {truth.protein.nunique():,} proteins\n\n{score(experiment, truth)}")
        if args.fuller:
            print(calls(experiment, with_fuller(truth, args.fuller, experiment), "signpair"))


if __name__ == "__main__":
    main()
