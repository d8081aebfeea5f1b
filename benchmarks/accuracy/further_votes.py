"""Two votes that signpair lacks, each tried on CAFA3's limited-knowledge targets.

`profile` is a vote of the hits of a second search, which MMseqs2 makes with a profile of the first
hits. `other_aspects` is a vote of the proteins whose terms in the other aspects are most like those
of the query's hits that are labelled only there. Each joins the usual votes, and the combiner is
fitted again. No fit here counts the pieces of proteins, since they have no profiles.

Most of these targets are in the reference, labelled in another aspect, which no protein of a new
genome is. So they are also scored with their own entries hidden. It needs Debian's mmseqs2.
"""

import argparse
import subprocess
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import ClassVar
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, diags_array, vstack
from scipy.special import expit

from benchmarks.accuracy.cafa3 import END, Experiment
from benchmarks.shared.measure import markdown_table
from benchmarks.shared.sequences import read_proteins
from signpair.align.hits import Allowed
from signpair.all_terms import fit, steps
from signpair.all_terms.aspect import Aspect
from signpair.all_terms.evaluate.cafa import THRESHOLDS, curves
from signpair.all_terms.training_data import TrainingData
from signpair.all_terms.voters import VOTERS
from signpair.all_terms.voters.best import BestVote
from signpair.all_terms.voters.broad import BroadVote
from signpair.all_terms.voters.voter import Ballots
from signpair.config import check_config
from signpair.data.proteins import Proteins
from signpair.inputs.downloads.locator import Locator
from signpair.inputs.log import InputLog
from signpair.model.classifier import Query, in_blocks
from signpair.reference.read import read_reference
from signpair.reference.steps import compare, open_source

MMSEQS = (
    "mmseqs easy-search profiled.fasta reference.fasta profile.partial mmseqs --threads 1"
    " -s 7.5 -e 10 --num-iterations 2 --format-output query,target,bits"
)
MOST_ALIKE, SHARPNESS = 30, 4  # of the vote by other aspects


class ByProfile:
    """This gives a voter the profile's hits in place of the search's."""

    hits: ClassVar[dict[str, pd.DataFrame]] = {}  # by query, with the columns `hit` and `bits`

    def candidates(self, similarities, row):
        if (hits := self.hits.get(similarities.queries.ids[row])) is None:
            return Ballots(np.empty(0, int), np.empty(0))
        proteins = hits.hit.to_numpy()
        space = similarities.queries.lengths[row] * similarities.reference.lengths[proteins]
        bits = hits.bits.to_numpy() - np.log2(space)
        heard = bits > self.least_bits
        return Ballots(proteins[heard], self.weigh(bits[heard], None))


class BroadProfileVote(ByProfile, BroadVote):
    pass


class BestProfileVote(ByProfile, BestVote):
    pass


class OtherAspects(BestVote):
    good_hit_share = 0.0

    def ballots_in(self, aspect, candidates, eligible):
        """Weigh the aspect's proteins by the cosine between their other terms and the hits'."""
        terms, directions = other_terms(aspect.labels, aspect.group)
        hits = candidates.take(eligible._replace(labelled=~eligible.labelled).has(candidates[0]))
        hits = hits.take(np.diff(terms.indptr)[hits.proteins] > 0)
        weights = hits.weights / (hits.weights.sum() + self.guess_weight)
        cosines = (csr_array(weights[None]) @ terms[hits.proteins] @ directions).tocoo()
        alike = Ballots(cosines.col, 10 * cosines.data**SHARPNESS).take(eligible.has(cosines.col))
        return alike.take(np.argsort(-alike.weights)[:MOST_ALIKE])


@cache
def other_terms(labels, group) -> tuple[csr_array, csr_array]:
    """Return each protein's terms outside the group as a unit vector, and the transpose.

    A term weighs the logarithm of its rarity, and the commonest are left out.
    """
    shares = labels.counts.clip(1) / labels.positive.shape[0]
    weights = np.where(shares < 0.05, -np.log(shares), 0)
    weights[group.terms] = 0
    terms = labels.positive @ diags_array(weights)
    terms = diags_array(1 / np.sqrt(terms.power(2).sum(axis=1)).clip(1e-9)) @ terms
    return terms.tocsr(), terms.T.tocsr()


TRIALS = {
    "signpair": {},
    "profile": {"broad_profile": BroadProfileVote, "best_profile": BestProfileVote},
    "other_aspects": {"other_aspects": OtherAspects},
}


def profile_hits(work: Path, queries: list[Proteins], reference: Proteins) -> pd.DataFrame:
    """Search twice with MMseqs2. Its table is kept."""
    if not (path := work / "profile.hits").exists():
        records = (pair for some in queries for pair in zip(some.ids, some.sequences, strict=True))
        (work / "profiled.fasta").write_text("".join(f">{i}\n{s}\n" for i, s in records))
        subprocess.run(MMSEQS.split(), cwd=work, check=True, capture_output=True)
        (work / "profile.partial").rename(path)
    hits = pd.read_csv(path, sep="\t", names=["protein", "hit", "bits"])
    hits = hits.sort_values("bits", ascending=False).drop_duplicates(["protein", "hit"])
    return hits.assign(hit=pd.Index(reference.ids).get_indexer(hits.hit)).query("hit >= 0")


@dataclass(frozen=True)
class Targets:
    proteins: Proteins
    true_terms: dict[str, dict[str, set[str]]]  # by aspect and protein, with their ancestors

    def fmax(self, data: TrainingData, classifier, hits) -> list[float]:
        """Score each aspect. A true term that the reference lacks lowers the recall."""
        similarities = {
            "composition": data.sources["composition"].search(self.proteins),
            "search": data.search.similarities(self.proteins, hits),
        }
        scorer = classifier.scorer(data.labels, similarities, np.arange(0))
        row_of, absent = pd.Index(self.proteins.ids), np.zeros(len(data.labels.terms), bool)
        results = []
        for number, group in enumerate(data.labels.groups):
            aspect = Aspect(data.labels, group)
            truths = self.true_terms[aspect.name]
            queries = (Query(row, [number], absent) for row in row_of.get_indexer(list(truths)))
            rows = (expit(one.log_odds) for b in in_blocks(queries) for (one,) in scorer(b))
            scores = vstack([csr_array(row[None] * (row >= THRESHOLDS[0])) for row in rows], "csr")
            results.append(fmax_of(scores, [term.id for term in aspect.terms], truths))
        return results


def fmax_of(scores: csr_array, terms: list[str], truths: dict[str, set[str]]) -> float:
    columns = pd.Index([*terms, *set().union(*truths.values()).difference(terms)])
    truth = vstack([csr_array(columns.isin(true)[None]) for true in truths.values()], "csr")
    scores.resize(truth.shape)
    return curves(truth, scores, np.ones(len(columns))).fmax


def read_targets(experiment: Experiment) -> Targets:
    truth, ontology = experiment.prepare(0)["limited knowledge"], experiment.ontology
    true_terms: dict[str, dict[str, set[str]]] = {}
    for protein, term in truth.itertuples(index=False):
        if below_root := {above for above in ontology.lineage(term) if ontology.parents[above]}:
            by_protein = true_terms.setdefault(ontology.aspects[term], {})
            by_protein.setdefault(protein, set()).update(below_root)
    proteins = read_proteins(experiment.work / "queries.fasta")
    for by_protein in true_terms.values():
        for protein in by_protein.keys() - set(proteins.ids):
            del by_protein[protein]
    return Targets(proteins.take(np.flatnonzero(np.isin(proteins.ids, truth.protein))), true_terms)


def read_training_data(experiment: Experiment):
    files = {key: str(path) for key, (path,) in experiment.files.items()}
    config = check_config({"datasets": [{"name": "cafa3", "categories": "all", **files}]})
    (dataset,), locate, log = config.datasets, Locator(experiment.work), InputLog()
    reference = read_reference(dataset, [], config.evaluation.folds, config.limits, locate, log)
    sources = {s.name: open_source(s, reference, config, locate, log) for s in dataset.sources}
    features = compare({"composition": sources["composition"]}, 1, experiment.work)
    labelled = reference.without_unlabelled()
    data = TrainingData(labelled.labels, labelled.taxonomy, sources, features)
    return data, steps.draw_sample(labelled, config.evaluation.seed)


def without_own_entries(queries: Proteins, reference: Proteins) -> Allowed:
    """A query may not hit a protein that starts with the same `END` residues."""
    starts = [sequence[:END] for sequence in [*queries.sequences, *reference.sequences]]
    groups = np.unique(starts, return_inverse=True)[1]
    return Allowed(groups=(groups[: len(queries)], groups[len(queries) :]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="has cafa3/")
    parser.add_argument("work", type=Path, help="a folder for the profiles' hits")
    parser.add_argument("--trials", nargs="+", choices=TRIALS, default=list(TRIALS))
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    experiment = Experiment(args.data / "cafa3", args.work, taxon=None)
    targets, (data, sample) = read_targets(experiment), read_training_data(experiment)
    search, reference = data.search, data.search.reference
    hidden = without_own_entries(targets.proteins, reference)
    sample_hits = steps.search_sample(search, sample, threads=1)
    listed = replace(search, depth=search.hits + 10).listed(targets.proteins, Allowed())
    by_profile = pd.DataFrame(columns=["protein", "hit", "bits"]).astype({"hit": int})
    if "profile" in args.trials:
        queries = [targets.proteins, reference.take(sample.queries)]
        by_profile = profile_hits(args.work, queries, reference)
    own = dict(zip(targets.proteins.ids, hidden.groups[0], strict=True))
    is_own = by_profile.protein.map(own) == hidden.groups[1][by_profile.hit]
    all_hits, others = (dict(list(t.groupby("protein"))) for t in (by_profile, by_profile[~is_own]))
    cases = {
        "seen": (listed.cut(search.hits), all_hits),
        "hidden": (listed.cut(search.hits, hidden), others),
    }
    rows = []
    for trial in args.trials:
        ByProfile.hits = all_hits
        with patch.dict(VOTERS, TRIALS[trial]), patch.object(fit, "PIECE_WEIGHT", 0):
            classifier = data.fit(sample, sample_hits)
        for case, (hits, hits_by_profile) in cases.items():
            ByProfile.hits = hits_by_profile
            rows.append([trial, case, *targets.fmax(data, classifier, hits)])
    aspects = [Aspect(data.labels, group).name for group in data.labels.groups]
    print(markdown_table(["Votes", "Own entries", *aspects], rows))


if __name__ == "__main__":
    main()
