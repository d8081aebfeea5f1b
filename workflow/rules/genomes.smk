# Annotates each of a dataset's `genomes`, as `signpair annotate` does.


rule annotate:
    """Write all the files of one genome."""
    input:
        model=lambda w: paths_of(w).saved_model / "model.signpair",
        files=lambda w: declarable(paths_of(w).genome_checksums(w.genome)),
    output:
        files=directory("results/.work/{dataset}/annotate/{genome}.{digest}/files"),
        summary="results/.work/{dataset}/annotate/{genome}.{digest}/summary.zip",
    log:
        "results/{dataset}/logs/annotate/{genome}.{digest}.log",
    benchmark:
        "results/{dataset}/logs/annotate/{genome}.{digest}.benchmark.tsv"
    conda:
        query_environment
    threads: query_threads
    resources:
        mem_mb=memory_for(estimates.annotating),
        runtime=minutes_for(estimates.annotating),
    params:
        name=lambda w: paths_of(w).genome_names[w.genome],
        genome=lambda w: paths_of(w).genome(w.genome),
        checksums=lambda w: paths_of(w).genome_checksums(w.genome),
    script:
        "../scripts/annotate.py"


rule gather_genomes:
    """Put all the genomes' files in one folder, with their summary."""
    input:
        files=lambda w: [folder / "files" for folder in paths_of(w).annotations],
        summaries=lambda w: [folder / "summary.zip" for folder in paths_of(w).annotations],
    output:
        genomes=directory("results/.work/{dataset}/gather_genomes/genomes.{digest}/genomes"),
        done=touch("results/.work/{dataset}/gather_genomes/genomes.{digest}/done"),
    log:
        "results/{dataset}/logs/gather_genomes/genomes.{digest}.log",
    benchmark:
        "results/{dataset}/logs/gather_genomes/genomes.{digest}.benchmark.tsv"
    localrule: True
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.light),
        runtime=minutes_for(estimates.light),
    script:
        "../scripts/gather_genomes.py"
