# Gives an account of the inputs, and writes the report.


rule account:
    """List everything that was read, skipped or changed."""
    input:
        logs=lambda w: paths_of(w).input_logs,
    output:
        table="results/.work/{dataset}/account/account.{digest}/inputs.tsv",
        done=touch("results/.work/{dataset}/account/account.{digest}/done"),
    log:
        "results/{dataset}/logs/account/account.{digest}.log",
    benchmark:
        "results/{dataset}/logs/account/account.{digest}.benchmark.tsv"
    localrule: True
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.light),
        runtime=minutes_for(estimates.light),
    script:
        "../scripts/account.py"


rule report_page:
    """Write one self-contained page, and its figures as files."""
    input:
        proteins=dataset_proteins,
        labels=lambda w: paths_of(w).reported_labels,
        tables=lambda w: list(paths_of(w).report_tables.values()),
        unlabelled=lambda w: paths_of(w).gathering / "unlabelled.jsonl",
        queries=lambda w: paths_of(w).gathering / "queries.jsonl",
        logs=lambda w: paths_of(w).input_logs,
    output:
        page=directory("results/.work/{dataset}/report_page/report_page.{digest}/page"),
        done=touch("results/.work/{dataset}/report_page/report_page.{digest}/done"),
    log:
        "results/{dataset}/logs/report_page/report_page.{digest}.log",
    benchmark:
        "results/{dataset}/logs/report_page/report_page.{digest}.benchmark.tsv"
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.holding_model),
        runtime=minutes_for(estimates.holding_model),
    params:
        config=config_of,
        checksums=lambda w: paths_of(w).checksums,
    script:
        "../scripts/report_page.py"
