"""The protein datasets and language models of the benchmarks, as entries of a config.

A data folder holds, from MIPS and from UniProt:
  yeast/Saccharomyces_cerevisiae.funcat, yeast/funcat-2.1_scheme
  ecoli/UP000000625_83333.fasta, ecoli/uniprotkb_proteome_UP000000625.tsv.gz (with GO ids)
and yeast's physical, genetic and co-expression edges, as BIONIC (Forster et al. 2022) has them:
  networks/yeast_Krogan-2006.tsv.gz, yeast_Costanzo-2016.tsv.gz, yeast_Hu-2007.tsv.gz
"""

from pathlib import Path

import yaml

from signpair.bundle import ROOT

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


def networks(folder: Path) -> list[dict]:
    paths = {name: folder.resolve() / f"networks/yeast_{name}.tsv.gz" for name in NETWORKS}
    return [{"name": name.partition("-")[0], "network": str(path)} for name, path in paths.items()]


def esm(size: str) -> dict:
    return {"name": f"esm_{size}", "embeddings": MODELS[size]}
