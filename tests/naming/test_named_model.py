"""Names through `train`, the model's file and `annotate`."""

import numpy as np
import pytest

import signpair
from families import RESIDUES, random_protein

SUGARS = ["Ribose", "Xylose", "Maltose", "Fucose", "Lactose", "Mannose"]
ENZYMES = ["kinase", "isomerase", "epimerase", "oxidase", "permease", "mutase"]
NAMES = [f"{sugar} {enzyme}" for sugar, enzyme in zip(SUGARS, ENZYMES, strict=True)]
GENES = ["rbsK", "xylA", "malE", "fucO", "lacY", "manB"]
ANCESTORS = [random_protein(np.random.default_rng(seed), 150) for seed in range(len(NAMES))]


def relative(ancestor, random):
    changed = random.random(len(ancestor)) < 0.2
    return "".join(np.where(changed, random.choice(RESIDUES, len(ancestor)), list(ancestor)))


def trained(folder, header, **options):
    random, records, labels = np.random.default_rng(0), [], {}
    for taxon in range(1, 13):
        for name, gene, ancestor in zip(NAMES, GENES, ANCESTORS, strict=True):
            description = header.format(name=name, taxon=taxon, gene=gene)
            records.append(f">{gene}{taxon} {description}\n{relative(ancestor, random)}\n")
            labels[f"{gene}{taxon}"] = name.split()[1]
    (folder / "reference.fasta").write_text("".join(records))
    return signpair.train(folder / "reference.fasta", labels, **options)


UNIPROT = "{name} OS=Some species OX={taxon} GN={gene} PE=3 SV=1"


@pytest.mark.filterwarnings("ignore:Warning, the (model|taxon)")
def test_a_saved_model_names_proteins_from_uniprots_headers(tmp_path):
    model = trained(tmp_path, UNIPROT)
    model.save(tmp_path / "model.signpair")
    random = np.random.default_rng(100)
    queries = {f"q{n}": relative(ancestor, random) for n, ancestor in enumerate(ANCESTORS)}
    queries["stranger"] = random_protein(random, 150)
    rows = signpair.load_model(tmp_path / "model.signpair").annotate(queries, taxon="bacteria")
    assert rows["product"].tolist() == [*map(str.lower, NAMES), "hypothetical protein"]
    assert rows.gene.tolist() == [*GENES, ""]
    assert rows.equals(model.annotate(queries, taxon="bacteria"))


@pytest.mark.parametrize(
    "header", ["{name} from taxon {taxon}", "Uncharacterized protein OS=Some species OX={taxon}"]
)
def test_a_reference_without_names_gives_no_namer(tmp_path, header):
    assert trained(tmp_path, header).namer is None
