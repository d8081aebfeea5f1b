rule align:
    """Smith-Waterman scores for one block of the triangle. `plan` has written the task."""
    input:
        ancient(f"{ALIGNMENTS}/{{key}}/task.json"),
    output:
        f"{ALIGNMENTS}/{{key}}/{{start}}-{{stop}}.npy",
    log:
        f"{ALIGNMENTS}/{{key}}/logs/{{start}}-{{stop}}.log",
    benchmark:
        f"{ALIGNMENTS}/{{key}}/logs/{{start}}-{{stop}}.benchmark.tsv"
    wildcard_constraints:
        key=r"[0-9a-f]+",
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
        matrix(ALIGNED),
    log:
        f"{LOGS}/merge.log",
    benchmark:
        f"{LOGS}/merge.benchmark.tsv"
    conda:
        "../../envs/signpair.yaml"
    threads: 1
    resources:
        mem_mb=memory(matrix_needs),
        runtime=minutes(matrix_needs),
    script:
        "../scripts/merge.py"
