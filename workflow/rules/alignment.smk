# A key fixes the content of its folder, so the dates of the files that go into it do not matter.


# Snakemake checks no job that depends on a pending one, since it expects to rerun them all. But it
# reruns none across an `ancient` input, so their missing outputs would go unnoticed. After a
# checkpoint it checks again.
checkpoint stage:
    """Write the sequences and the scoring where the blocks will be."""
    input:
        lambda wildcards: ancient(
            expand(rules.read_inputs.output.inputs, dataset=dataset_with_key(wildcards))[0]
        ),
    output:
        f"{ALIGNMENTS}/{{key}}/task.json",
    log:
        f"{ALIGNMENTS}/{{key}}/stage.log",
    localrule: True
    conda:
        "../../envs/signpair.yaml"
    threads: 1
    resources:
        mem_mb=memory(staging_needs),
        runtime=minutes(staging_needs),
    params:
        scoring=SCORING,
    script:
        "../scripts/stage.py"


rule align:
    """The scores for one block of the triangle."""
    input:
        ancient(rules.stage.output[0]),
    output:
        f"{ALIGNMENTS}/{{key}}/{{start}}-{{stop}}.npy",
    log:
        f"{ALIGNMENTS}/{{key}}/logs/{{start}}-{{stop}}.log",
    benchmark:
        f"{ALIGNMENTS}/{{key}}/logs/{{start}}-{{stop}}.benchmark.tsv"
    wildcard_constraints:
        start=r"\d+",
        stop=r"\d+",
    conda:
        "../../envs/signpair.yaml"
    threads: 1
    resources:
        mem_mb=memory(block_needs),
        runtime=minutes(block_needs),
    message:
        "Aligning proteins {wildcards.start} to {wildcards.stop}, longest first"
    script:
        "../scripts/align.py"


rule merge:
    """Join the blocks into the square matrix."""
    input:
        unpack(alignment_files),
    output:
        "results/{dataset}/similarity/{source}.npy",
    log:
        f"{LOGS}/merge/{{source}}.log",
    benchmark:
        f"{LOGS}/merge/{{source}}.benchmark.tsv"
    wildcard_constraints:
        source=names_of(*ALIGNERS),
    conda:
        "../../envs/signpair.yaml"
    threads: 1
    resources:
        mem_mb=memory(matrix_needs),
        runtime=minutes(matrix_needs),
    params:
        code=code_digest("matrix"),
    script:
        "../scripts/merge.py"
