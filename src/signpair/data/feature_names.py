"""What GenBank and GFF3 call the same features and qualifiers."""

# GenBank's feature keys that GFF3 spells in the words of the Sequence Ontology.
GFF_TYPES = {
    "source": "region",
    "misc_feature": "sequence_feature",
    "misc_RNA": "transcript",
    "precursor_RNA": "primary_transcript",
    "5'UTR": "five_prime_UTR",
    "3'UTR": "three_prime_UTR",
    "rep_origin": "origin_of_replication",
    "regulatory": "regulatory_region",
    "mobile_element": "mobile_genetic_element",
    "sig_peptide": "signal_peptide",
    "mat_peptide": "mature_protein_region",
    "misc_binding": "binding_site",
    "protein_bind": "protein_binding_site",
    "primer_bind": "primer_binding_site",
    "misc_difference": "sequence_difference",
    "misc_recomb": "recombination_feature",
    "misc_structure": "sequence_secondary_structure",
    "variation": "sequence_alteration",
    "assembly_gap": "gap",
    "D-loop": "D_loop",
}
SHARED_TYPES = {
    *("gene", "CDS", "mRNA", "tRNA", "rRNA", "tmRNA", "ncRNA", "exon", "intron", "operon", "gap"),
    *("repeat_region", "stem_loop", "oriT", "polyA_site", "telomere", "centromere", "STS"),
    *("transit_peptide", "propeptide"),
}
GFF_ATTRIBUTES = {"note": "Note", "db_xref": "Dbxref", "EC_number": "ec_number"}
# These qualifiers have no value in GenBank, and the value `true` in GFF3.
FLAGS = {
    *("pseudo", "partial", "ribosomal_slippage", "trans_splicing", "environmental_sample"),
    *("focus", "germline", "macronuclear", "proviral", "rearranged", "transgenic", "circular_RNA"),
}
