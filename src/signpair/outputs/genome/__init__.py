"""The writers of an annotated genome. Each takes one annotation for each protein, in order."""

from signpair.outputs.genome.faa import write_faa
from signpair.outputs.genome.genbank import write_genbank
from signpair.outputs.genome.gff3 import write_gff3

__all__ = ["write_faa", "write_genbank", "write_gff3"]
