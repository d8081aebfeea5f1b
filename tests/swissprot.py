"""A made-up Swiss-Prot with names, genes, EC numbers and GO terms, and a genome to annotate."""

import numpy as np
from Bio import SeqIO
from Bio.Data.CodonTable import standard_dna_table
from Bio.Seq import Seq
from Bio.SeqFeature import SeqFeature, SimpleLocation
from Bio.SeqRecord import SeqRecord

from families import RESIDUES
from references import flat_entry
from species import BACILLUS, ECOLI, HUMAN, MOUSE, NODES, SPECIES, TERMS, VIBRIO, YEAST

FAMILIES = [  # the product, the gene and the EC number
    ("Enolase", "eno", "4.2.1.11"),
    ("Glucokinase", "glk", "2.7.1.2"),
    ("Pyruvate kinase", "pyk", "2.7.1.40"),
    ("Malate dehydrogenase", "mdh", "1.1.1.37"),
    ("Citrate synthase", "gltA", "2.3.3.1"),
    ("Alanine racemase", "alr", "5.1.1.1"),
    ("Glutamine synthetase", "glnA", "6.3.1.2"),
    ("Elongation factor Ts", "tsf", ""),
    ("Ribosome-recycling factor", "frr", ""),
    ("Flagellin", "fliC", ""),
    ("Acyl carrier protein", "acpP", ""),
    ("Ammonium transporter", "amtB", ""),
]
LOCI = [f"VC_{number:04}" for number in range(len(FAMILIES) + 2)]
ORPHAN, PSEUDOGENE = LOCI[-2:]
CODONS = {residue: codon for codon, residue in standard_dna_table.forward_table.items()}


def process_of(family):
    return f"GO:10000{family:02}"


class SwissProt:
    def __init__(self, folder):
        self.folder, self._random = folder, np.random.default_rng(0)
        self._ancestors = [self._random.choice(RESIDUES, 150 + n) for n in range(len(FAMILIES))]
        self.dataset = self._write_reference()
        relatives = [self.relative(family) for family in range(len(FAMILIES))]
        orphan = "M" + "".join(self._random.choice(RESIDUES, 150))
        self.proteins = dict(zip(LOCI, [*relatives, orphan, relatives[0]], strict=True))
        self.genome = folder / "vibrio.gbff"
        SeqIO.write(self._chromosome(), self.genome, "genbank")

    def relative(self, family):
        ancestor = self._ancestors[family]
        changed = self._random.random(len(ancestor)) < 0.15
        return "M" + "".join(np.where(changed, self._random.permutation(ancestor), ancestor))

    def _entries(self):
        for number, taxon in enumerate([ECOLI, BACILLUS, YEAST, HUMAN, MOUSE]):
            for family, (product, gene, ec) in enumerate(FAMILIES):
                place = "GO:0005829" if ec else "GO:0016020"
                yield flat_entry(
                    f"P{number}00{family:02}",
                    [(process_of(family), "IDA"), (place, "IEA")],
                    taxon,
                    self.relative(family),
                    de=f"RecName: Full={product};" + (f"\n         EC={ec};" if ec else ""),
                    gn=f"Name={gene};",
                )

    def _write_reference(self):
        ranks = dict.fromkeys(NODES, "no rank") | dict.fromkeys(SPECIES, "species")
        stanzas = (
            f"[Term]\nid: {term}\nname: {name}\nnamespace: {aspect}\n"
            + "".join(f"is_a: {parent}\n" for parent in parents)
            for term, (name, aspect, parents) in TERMS.items()
        )
        nodes = (f"{t}\t|\t{p}\t|\t{ranks[t]}\t|\n" for t, p in (NODES | SPECIES).items())
        (entries := self.folder / "sprot.dat").write_text("".join(self._entries()))
        (ontology := self.folder / "go.obo").write_text(
            "\n".join(["data-version: releases/2026-01-01\n", *stanzas])
        )
        (taxonomy := self.folder / "nodes.dmp").write_text("".join(nodes))
        files = {"sequences": entries, "annotations": entries}
        files |= {"ontology": ontology, "taxonomy": taxonomy}
        return {key: str(path) for key, path in files.items()} | {"evidence": "all"}

    def _chromosome(self):
        dna, features = "", []
        for locus, protein in self.proteins.items():
            gene = "".join(CODONS[residue] for residue in protein) + "TAA"
            qualifiers = {"locus_tag": [locus], "product": [f"old name of {locus}"]}
            qualifiers |= {"pseudo": [""]} if locus == PSEUDOGENE else {"translation": [protein]}
            place = SimpleLocation(len(dna), len(dna) + len(gene), 1)
            features.append(SeqFeature(place, "CDS", qualifiers=qualifiers))
            dna += gene + "ACGT" * 5
        whole = SimpleLocation(0, len(dna), 1)
        source = SeqFeature(whole, "source", qualifiers={"db_xref": [f"taxon:{VIBRIO}"]})
        about = {"molecule_type": "DNA"}
        return SeqRecord(Seq(dna), "chr", "chr", features=[source, *features], annotations=about)
