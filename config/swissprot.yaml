# A model of all of GO, from Swiss-Prot. Add your proteome under `queries`, or give the model to
# `signpair predict`.
#   snakemake --cores 8 --configfile config/swissprot.yaml
#
# The live download is untried: this file is tested only against a local server. It fetches about
# 0.8 GB, resumes if it is cut off, and is kept in results/.downloads. To pin a file, copy its
# sha256 from tables/inputs.tsv. To take a newer release, end its address with a new tag, such
# as #2027-03.
#
# The run prints its estimate before it searches. With `evidence: all`, expect a few minutes of one
# core for each fit, 3 GB, and two minutes more for each bacterial proteome: see docs/results.md.

datasets:
  - name: swissprot
    sequences: &swissprot
      url: https://ftp.uniprot.org/pub/databases/uniprot/current_release/knowledgebase/complete/uniprot_sprot.dat.gz
    annotations: *swissprot
    ontology:
      url: https://purl.obolibrary.org/obo/go/go-basic.obo
    taxonomy:
      url: https://ftp.ncbi.nlm.nih.gov/pub/taxonomy/taxdump.tar.gz
    categories: all
    # `all` adds the electronic annotations: many more proteins and species, with weaker labels.
    evidence: experimental
