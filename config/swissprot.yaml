# A model of Swiss-Prot, for `signpair annotate` and `signpair predict`.
#   signpair train --config swissprot -o swissprot.signpair
# The workflow also evaluates it, and annotates what you add under `genomes` or `queries`.
#   snakemake --cores 8 --configfile config/swissprot.yaml
#
# The live download is untried: this file is tested only against a local server. It fetches about
# 0.8 GB, and resumes if it is cut off. `train` keeps the files in your cache folder, and the
# workflow in results/.downloads. To pin a file, copy its sha256 from what `train` prints, or
# from tables/inputs.tsv. To take a newer release, end its address with a new tag, such as #2027-03.
#
# The run prints its estimate before it searches. docs/results.md has its time and memory.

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
    # `experimental` has surer labels, but lacks most of what is known of microbes.
    evidence: all
