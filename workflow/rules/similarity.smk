# Compares the proteins of a dataset with one another, by each source. The parts go into a cache
# that datasets share, and a job computes only those that are missing there.


rule stage_source:
    """Copy a source to where its comparison reads it. Like `await_checks`, it applies only once."""
    input:
        source=lambda w: opened_source(w) / "source.zip",
        cost=lambda w: opened_source(w) / "cost.json",
        plans=all_plans,
    output:
        source="results/.work/.staged/{digest}/source.zip",
        cost="results/.work/.staged/{digest}/cost.json",
    log:
        "results/.work/.staged/{digest}/stage.log",
    benchmark:
        "results/.work/.staged/{digest}/stage.benchmark.tsv"
    wildcard_constraints:
        digest=unstaged_comparisons(),
    localrule: True
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.light),
        runtime=minutes_for(estimates.light),
    script:
        "../scripts/stage_source.py"


rule align:
    """Align one shard of the blocks of the triangle."""
    input:
        source="results/.work/.staged/{digest}/source.zip",
    output:
        touch("results/.alignments/{digest}/{shard}-of-{shards}.done"),
    log:
        "results/.alignments/{digest}/logs/{shard}-of-{shards}.log",
    benchmark:
        "results/.alignments/{digest}/logs/{shard}-of-{shards}.benchmark.tsv"
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.comparing),
        runtime=minutes_for(estimates.comparing),
    params:
        alignment=lambda w: config_of(w).alignment,
    script:
        "../scripts/compute_parts.py"


rule embed:
    """Run the language model on one shard of the proteins."""
    input:
        source="results/.work/.staged/{digest}/source.zip",
    output:
        touch("results/.embeddings/{digest}/{shard}-of-{shards}.done"),
    log:
        "results/.embeddings/{digest}/logs/{shard}-of-{shards}.log",
    benchmark:
        "results/.embeddings/{digest}/logs/{shard}-of-{shards}.benchmark.tsv"
    conda:
        "../../envs/embeddings.yaml"
    resources:
        mem_mb=memory_for(estimates.comparing),
        runtime=minutes_for(estimates.comparing),
    params:
        alignment=lambda w: config_of(w).alignment,
    script:
        "../scripts/compute_parts.py"


rule search:
    """Search the dataset with one shard of its proteins, by any other source."""
    input:
        source="results/.work/.staged/{digest}/source.zip",
    output:
        touch("results/.searches/{digest}/{shard}-of-{shards}.done"),
    log:
        "results/.searches/{digest}/logs/{shard}-of-{shards}.log",
    benchmark:
        "results/.searches/{digest}/logs/{shard}-of-{shards}.benchmark.tsv"
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.comparing),
        runtime=minutes_for(estimates.comparing),
    params:
        alignment=lambda w: config_of(w).alignment,
    script:
        "../scripts/compute_parts.py"


rule merge:
    """Join a source's parts into one matrix."""
    input:
        source=lambda w: paths_of(w).staged(w.source) / "source.zip",
        shards=lambda w: paths_of(w).finished_shards(w.source),
    output:
        # The matrix is published as a hard link, whose date Snakemake sets. In a folder, that
        # date cannot make the fits look out of date.
        scores=directory("results/.work/{dataset}/merge/{source}.{digest}/scores"),
        done=touch("results/.work/{dataset}/merge/{source}.{digest}/done"),
    log:
        "results/{dataset}/logs/merge/{source}.{digest}.log",
    benchmark:
        "results/{dataset}/logs/merge/{source}.{digest}.benchmark.tsv"
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.merging),
        runtime=minutes_for(estimates.merging),
    params:
        alignment=lambda w: config_of(w).alignment,
    script:
        "../scripts/merge.py"
