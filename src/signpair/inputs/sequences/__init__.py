"""These modules read sequences from FASTA files and from UniProt's flat file."""
