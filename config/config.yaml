# config/README.md explains every key. Only `datasets` is required.

datasets:
  - name: yeast
    sequences: resources/yeast/proteins.fasta.gz
    annotations: resources/yeast/annotations.gaf.gz
    ontology: resources/go/go.obo.gz
    evidence: experimental # `all` adds annotations that were themselves inferred from similarity
    # An id or a name, with all its descendants. Adding one realigns nothing.
    categories:
      - GO:0044281 # small molecule metabolic process
      - GO:0006091 # generation of precursor metabolites and energy
      - GO:0007049 # cell cycle
      - GO:0006351 # DNA-templated transcription
      - GO:0006412 # translation
      - GO:0036211 # protein modification process
      - GO:0016192 # vesicle-mediated transport
      - GO:0006950 # response to stress
      - GO:0007165 # signal transduction
      - GO:0030154 # cell differentiation
      - GO:0007010 # cytoskeleton organization
      - GO:0055085 # transmembrane transport
      # - {name: protein fate, terms: ["GO:0036211", "GO:0006457"]}
    sources: [smith_waterman, composition] # config/README.md has more, such as ESM-2
    queries: [] # further FASTA files to annotate

  # Every term of GO, however rare. To annotate a new genome, list it under `genomes`. The more
  # species a reference has, the better: see config/swissprot.yaml.
  - name: yeast_go
    sequences: resources/yeast/proteins.fasta.gz
    annotations: resources/yeast/annotations.gaf.gz
    ontology: resources/go/go.obo.gz
    categories: all
    queries: []

# BLAST's convention: a gap of k residues costs gap_open + k * gap_extend.
# `engine: lanes` gives the same scores up to twice as fast.
alignment: {matrix: BLOSUM62, gap_open: 11, gap_extend: 1}

# Left out, these two take whatever suits the source. For Smith-Waterman that is:
# features: [log, cosine]
# methods: [conventional, sign_constrained, vote, best_hit, ensemble]

# A fit stops once its duality gap is at most tol.
solver: {name: frank_wolfe, tol: 0.001}

# `split: homology` keeps similar proteins on one side: choose it if your unknowns are remote.
evaluation: {repeats: 10, test_fraction: 0.5, folds: 5, seed: 0, split: random}

# The probability from which a prediction is a call.
prediction: {precision: 0.7}
