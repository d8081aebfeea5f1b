"""A small piece of NCBI's taxonomy, with real ids, and models that hold no more than taxa need."""

import numpy as np
from scipy.sparse import csr_array

from references import dump, tar_gz
from signpair.data.labels import Group, Labels, Term
from signpair.data.proteins import Proteins
from signpair.inputs.log import InputLog
from signpair.inputs.taxa.taxonomy import read_taxonomy
from signpair.inputs.text.file import InputFile
from signpair.model.trained import TrainedModel

# Each taxon has its parent and its scientific name.
TAXA = {
    1: (1, "root"),
    10239: (1, "Viruses"),
    10665: (10239, "Escherichia phage T4"),
    12908: (1, "unclassified sequences"),
    408169: (12908, "metagenomes"),
    131567: (1, "cellular organisms"),
    2: (131567, "Bacteria"),
    1239: (2, "Firmicutes"),
    1386: (1239, "Bacillus"),
    1423: (1386, "Bacillus subtilis"),
    1396: (1386, "Bacillus cereus"),
    561: (2, "Escherichia"),
    562: (561, "Escherichia coli"),
    1117: (2, "Cyanobacteria"),
    380738: (2, "Candidatus Kuenenia"),
    2157: (131567, "Archaea"),
    2759: (131567, "Eukaryota"),
    61964: (2759, "environmental samples"),
    100272: (61964, "uncultured eukaryote"),
    33630: (2759, "Alveolata"),
    5833: (33630, "Plasmodium falciparum"),
    33090: (2759, "Viridiplantae"),
    3193: (33090, "Embryophyta"),
    3218: (3193, "Physcomitrella patens"),
    58023: (3193, "Tracheophyta"),
    58024: (58023, "Spermatophyta"),
    3398: (58024, "Magnoliophyta"),
    4679: (3398, "Allium cepa"),
    33154: (2759, "Opisthokonta"),
    4751: (33154, "Fungi"),
    4890: (4751, "Ascomycota"),
    5144: (4890, "Podospora"),
    33208: (33154, "Metazoa"),
    50557: (33208, "Insecta"),
    55087: (50557, "Bacillus"),
    7742: (33208, "Vertebrata"),
    9606: (7742, "Homo sapiens"),
}
OTHER_NAMES = [
    (9606, "human", "", "genbank common name"),
    (4679, "onion", "", "genbank common name"),
    (562, "Bacillus coli", "", "synonym"),
    (562, "ATCC 11775", "", "type material"),
]
OLD_COLI = 662101


def taxonomy_in(folder, taxa=TAXA, *, has_names=True):
    nodes = [(t, up, "species" if " " in name else "clade") for t, (up, name) in taxa.items()]
    names = [(taxon, name, "", "scientific name") for taxon, (_, name) in taxa.items()]
    tables = {"nodes.dmp": dump(nodes), "merged.dmp": dump([(OLD_COLI, 562)])}
    if has_names:
        tables["names.dmp"] = dump(names + OTHER_NAMES)
    (folder / "taxdump.tar.gz").write_bytes(tar_gz(tables))
    return read_taxonomy(InputFile(folder / "taxdump.tar.gz", "taxdump"), InputLog())


def labels_of(ontology, terms_by_protein):
    """Make one group of all the ontology's terms. The proteins' terms are taken as they are."""
    terms = [Term(term, name, term) for term, name in ontology.names.items()]
    positive = csr_array([[term.id in own for term in terms] for own in terms_by_protein])
    everyone = Group(np.arange(len(terms)), np.arange(len(terms_by_protein)))
    return Labels(terms, positive, [everyone], ontology)


def model_of(taxonomy, taxa=(562,), labels=None):
    """It cannot predict, since it has no sources and no classifier."""
    ids = [f"sp|P{number:05}|X" for number in range(len(taxa))]
    proteins = Proteins(ids, [""] * len(ids), None, None, np.array(taxa))
    return TrainedModel(proteins, labels, {}, None, 0.7, {}, taxonomy)
