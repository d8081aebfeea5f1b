# Reads and checks every input, before anything costly starts. Most of these rules run on the login
# node, so that errors reach the terminal at once and downloads have a network.


rule read_inputs:
    """Read and check the sequences and the annotations."""
    input:
        files=lambda w: declarable(paths_of(w).reading_checksums),
    output:
        proteins="results/.work/{dataset}/read_inputs/read_inputs.{digest}/proteins.zip",
        labels="results/.work/{dataset}/read_inputs/read_inputs.{digest}/labels.zip",
        taxonomy="results/.work/{dataset}/read_inputs/read_inputs.{digest}/taxonomy.zip",
        ids="results/.work/{dataset}/read_inputs/read_inputs.{digest}/ids.txt",
        sizes="results/.work/{dataset}/read_inputs/read_inputs.{digest}/size.json",
        log="results/.work/{dataset}/read_inputs/read_inputs.{digest}/log.json",
        done=touch("results/.work/{dataset}/read_inputs/read_inputs.{digest}/done"),
    log:
        "results/{dataset}/logs/read_inputs/read_inputs.{digest}.log",
    benchmark:
        "results/{dataset}/logs/read_inputs/read_inputs.{digest}.benchmark.tsv"
    localrule: True
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.reading),
        runtime=minutes_for(estimates.reading),
    params:
        dataset=lambda w: part_of(dataset_of(w), ReferenceSettings),
        matrices=lambda w: dataset_of(w).matrices,
        folds=lambda w: paths_of(w).folds,
        limits=lambda w: config_of(w).limits,
        checksums=lambda w: paths_of(w).reading_checksums,
    script:
        "../scripts/read_inputs.py"


rule read_independent:
    """Read the labels again, without the evidence that may come from a network's experiments."""
    input:
        labels=dataset_labels,
    output:
        labels="results/.work/{dataset}/read_independent/read_independent.{digest}/labels.zip",
        log="results/.work/{dataset}/read_independent/read_independent.{digest}/log.json",
    log:
        "results/{dataset}/logs/read_independent/read_independent.{digest}.log",
    benchmark:
        "results/{dataset}/logs/read_independent/read_independent.{digest}.benchmark.tsv"
    localrule: True
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.reading),
        runtime=minutes_for(estimates.reading),
    params:
        dataset=dataset_of,
        evaluation=lambda w: config_of(w).evaluation,
        limits=lambda w: config_of(w).limits,
        checksums=lambda w: paths_of(w).reading_checksums,
    script:
        "../scripts/read_independent.py"


rule open_source:
    """Check a source's settings."""
    input:
        proteins=dataset_proteins,
        labels=dataset_labels,
        taxonomy=dataset_taxonomy,
        files=lambda w: declarable(paths_of(w).source_checksums(w.source)),
    output:
        source="results/.work/{dataset}/open_source/{source}.{digest}/source.zip",
        cost="results/.work/{dataset}/open_source/{source}.{digest}/cost.json",
        log="results/.work/{dataset}/open_source/{source}.{digest}/log.json",
    log:
        "results/{dataset}/logs/open_source/{source}.{digest}.log",
    benchmark:
        "results/{dataset}/logs/open_source/{source}.{digest}.benchmark.tsv"
    localrule: True
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.opening),
        runtime=minutes_for(estimates.opening),
    params:
        source=lambda w: paths_of(w).sources[w.source],
        config=config_of,
        checksums=lambda w: paths_of(w).source_checksums(w.source),
    script:
        "../scripts/open_source.py"


rule find_model:
    """Download or open a language model, and check the layers that are asked for."""
    input:
        proteins=dataset_proteins,
        labels=dataset_labels,
        taxonomy=dataset_taxonomy,
        files=lambda w: declarable(paths_of(w).source_checksums(w.source)),
    output:
        source="results/.work/{dataset}/find_model/{source}.{digest}/source.zip",
        cost="results/.work/{dataset}/find_model/{source}.{digest}/cost.json",
        log="results/.work/{dataset}/find_model/{source}.{digest}/log.json",
    log:
        "results/{dataset}/logs/find_model/{source}.{digest}.log",
    benchmark:
        "results/{dataset}/logs/find_model/{source}.{digest}.benchmark.tsv"
    localrule: True
    conda:
        "../../envs/embeddings.yaml"
    resources:
        mem_mb=memory_for(estimates.downloading),
        runtime=minutes_for(estimates.downloading),
    params:
        source=lambda w: paths_of(w).sources[w.source],
        config=config_of,
        checksums=lambda w: paths_of(w).source_checksums(w.source),
    script:
        "../scripts/open_source.py"


rule download:
    """Fetch the files of a source that a node is to import, since it may have no network."""
    output:
        touch("results/.work/{dataset}/download/{source}.{digest}/done"),
    log:
        "results/{dataset}/logs/download/{source}.{digest}.log",
    benchmark:
        "results/{dataset}/logs/download/{source}.{digest}.benchmark.tsv"
    localrule: True
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.downloading),
        runtime=minutes_for(estimates.downloading),
    params:
        files=lambda w: paths_of(w).downloads(w.source),
        limits=lambda w: config_of(w).limits,
    script:
        "../scripts/download.py"


rule import_matrix:
    """Check a ready matrix, the hits of a search or a network, and join it to the proteins."""
    input:
        proteins=dataset_proteins,
        labels=dataset_labels,
        taxonomy=dataset_taxonomy,
        files=lambda w: declarable(paths_of(w).source_checksums(w.source)),
        downloads=lambda w: paths_of(w).finished_downloads(w.source),
    output:
        source="results/.work/{dataset}/import_matrix/{source}.{digest}/source.zip",
        cost="results/.work/{dataset}/import_matrix/{source}.{digest}/cost.json",
        log="results/.work/{dataset}/import_matrix/{source}.{digest}/log.json",
        scores=directory("results/.work/{dataset}/import_matrix/{source}.{digest}/scores"),
        done=touch("results/.work/{dataset}/import_matrix/{source}.{digest}/done"),
    log:
        "results/{dataset}/logs/import_matrix/{source}.{digest}.log",
    benchmark:
        "results/{dataset}/logs/import_matrix/{source}.{digest}.benchmark.tsv"
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.opening),
        runtime=minutes_for(estimates.opening),
    params:
        source=lambda w: paths_of(w).sources[w.source],
        config=config_of,
        checksums=lambda w: paths_of(w).source_checksums(w.source),
    script:
        "../scripts/import_matrix.py"


rule read_queries:
    """Read and check a file of queries, and write it in batches."""
    input:
        files=lambda w: declarable(paths_of(w).query_checksums(w.queries)),
    output:
        batches=directory("results/.work/{dataset}/read_queries/{queries}.{digest}/batches"),
        totals="results/.work/{dataset}/read_queries/{queries}.{digest}/totals.json",
        log="results/.work/{dataset}/read_queries/{queries}.{digest}/log.json",
    log:
        "results/{dataset}/logs/read_queries/{queries}.{digest}.log",
    benchmark:
        "results/{dataset}/logs/read_queries/{queries}.{digest}.benchmark.tsv"
    localrule: True
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.reading_queries),
        runtime=minutes_for(estimates.reading_queries),
    params:
        file=lambda w: paths_of(w).queries[w.queries],
        dataset=dataset_of,
        limits=lambda w: config_of(w).limits,
        batch=lambda w: query_batch(dataset_of(w)),
        checksums=lambda w: paths_of(w).query_checksums(w.queries),
    script:
        "../scripts/read_queries.py"


rule list_unlabelled:
    """With all terms, write the dataset's own proteins that lack an aspect in batches."""
    input:
        proteins=dataset_proteins,
        labels=dataset_labels,
        taxonomy=dataset_taxonomy,
    output:
        batches=directory("results/.work/{dataset}/list_unlabelled/unlabelled.{digest}/batches"),
        totals="results/.work/{dataset}/list_unlabelled/unlabelled.{digest}/totals.json",
        log="results/.work/{dataset}/list_unlabelled/unlabelled.{digest}/log.json",
    log:
        "results/{dataset}/logs/list_unlabelled/unlabelled.{digest}.log",
    benchmark:
        "results/{dataset}/logs/list_unlabelled/unlabelled.{digest}.benchmark.tsv"
    localrule: True
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.holding_reference),
        runtime=minutes_for(estimates.holding_reference),
    params:
        dataset=dataset_of,
        limits=lambda w: config_of(w).limits,
        batch=lambda w: query_batch(dataset_of(w)),
    script:
        "../scripts/list_unlabelled.py"


rule plan:
    """Make the last checks, and say what the run will cost."""
    input:
        proteins=dataset_proteins,
        labels=dataset_labels,
        taxonomy=dataset_taxonomy,
        sizes=dataset_size,
        sources=dataset_sources,
        queries=lambda w: paths_of(w).query_totals,
    output:
        log="results/.work/{dataset}/plan/plan.{digest}/log.json",
    log:
        "results/{dataset}/logs/plan/plan.{digest}.log",
    benchmark:
        "results/{dataset}/logs/plan/plan.{digest}.benchmark.tsv"
    localrule: True
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.holding_reference),
        runtime=minutes_for(estimates.holding_reference),
    params:
        config=config_of,
    script:
        "../scripts/plan.py"


rule await_checks:
    """Let a costly job start, once every dataset has passed its checks.

    The rule applies only until its flag exists. Otherwise any change to the config would make a
    new plan, and Snakemake would repeat all that follows from it.
    """
    input:
        plans=all_plans,
    output:
        touch("results/.work/.checked/{digest}"),
    wildcard_constraints:
        digest=unchecked_jobs(),
    localrule: True
