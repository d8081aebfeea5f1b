"""The protein datasets and language models of the benchmarks, as entries of a config.

A data folder holds, from MIPS and from UniProt:
  yeast/Saccharomyces_cerevisiae.funcat, yeast/funcat-2.1_scheme
  ecoli/UP000000625_83333.fasta, ecoli/uniprotkb_proteome_UP000000625.tsv.gz (with GO ids)
and yeast's physical, genetic and co-expression edges, as BIONIC (Forster et al. 2022) has them:
  networks/yeast_Krogan-2006.tsv.gz, yeast_Costanzo-2016.tsv.gz, yeast_Hu-2007.tsv.gz
The SCOP benchmark of Liao and Noble (2003) needs:
  scop/scop.1.53.1e-25.fasta, scop/all_seq_fam_membership.txt
The search's benchmark needs the 30% test set of CARE's task 1 (Yang et al. 2024):
  enzymes/care30.tsv.gz, with the columns `accession` and `sequence`
CAFA3's training set and benchmark are in cafa3/:
  train.fasta.gz and test.fasta.gz; train.tsv.gz and test.tsv.gz (protein and term, no header);
  train_taxa.tsv.gz (protein and `taxon`); go.obo.gz; NCBI's nodes.dmp.gz; and CAFA's lists of
  targets, such as lists/mfo_all_type1.txt
"""

from pathlib import Path

import yaml

from benchmarks.shared import ROOT
from signpair.data.labels import Labels
from signpair.data.proteins import Proteins
from signpair.inputs.dataset import DatasetReader
from signpair.inputs.downloads.locator import Locator
from signpair.inputs.log import InputLog
from signpair.settings import ReferenceSettings

MODELS = {"8M": "facebook/esm2_t6_8M_UR50D", "35M": "facebook/esm2_t12_35M_UR50D"}
NETWORKS = ("Krogan-2006", "Costanzo-2016", "Hu-2007")
FUNCAT_CLASSES = ["01", "02", "10", "11", "12", "14", "20.09", "32", "34", "40", "42", "20.03"]
EUKARYOTIC = {"GO:0016192", "GO:0030154", "GO:0007010"}  # vesicles, differentiation, cytoskeleton


def yeast(config: str = "config") -> dict:
    return yaml.safe_load((ROOT / f"config/{config}.yaml").read_text())["datasets"][0]


def funcat(folder: Path) -> dict:
    proteins = str(folder.resolve() / "yeast/Saccharomyces_cerevisiae.funcat")
    return {
        "name": "funcat",
        "sequences": proteins,
        "annotations": proteins,
        "names": str(folder.resolve() / "yeast/funcat-2.1_scheme"),
        "categories": FUNCAT_CLASSES,
    }


def ecoli(folder: Path) -> dict:
    return {
        "name": "ecoli",
        "sequences": str(folder.resolve() / "ecoli/UP000000625_83333.fasta"),
        "annotations": str(folder.resolve() / "ecoli/uniprotkb_proteome_UP000000625.tsv.gz"),
        "columns": {"label": "Gene Ontology IDs"},
        "ontology": yeast()["ontology"],
        "categories": [term for term in yeast()["categories"] if term not in EUKARYOTIC],
    }


def read_labelled(dataset: dict, min_positives: int) -> tuple[Proteins, Labels]:
    """Read a dataset's proteins and labels as the workflow would."""
    reader = DatasetReader(ReferenceSettings(**dataset), Locator(ROOT), InputLog())
    return reader.labelled(reader.proteins([]), min_positives)


def networks(folder: Path) -> list[dict]:
    paths = {name: folder.resolve() / f"networks/yeast_{name}.tsv.gz" for name in NETWORKS}
    return [{"name": name.partition("-")[0], "network": str(path)} for name, path in paths.items()]


def esm(size: str) -> dict:
    return {"name": f"esm_{size}", "embeddings": MODELS[size]}
