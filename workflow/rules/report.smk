rule account:
    """List everything that was read, skipped or changed."""
    input:
        inputs=rules.read_inputs.output.inputs,
        facts=source_facts,
        design=rules.split.output[0],
        queries=rules.plan.output.account,
    output:
        table("inputs"),
    log:
        f"{LOGS}/account.log",
    localrule: True
    conda:
        "../../envs/signpair.yaml"
    threads: 1
    resources:
        mem_mb=memory(matrix_needs),
        runtime=minutes(matrix_needs),
    script:
        "../scripts/account.py"


rule report_page:
    """One self-contained page, and its figures as files."""
    input:
        rules.summarise.output,
        rules.save_model.output.table,
        rules.predict.output.predictions,
        rules.account.output,
        inputs=rules.read_inputs.output.inputs,
    output:
        page="results/{dataset}/report.html",
        figures=directory("results/{dataset}/figures"),
    log:
        f"{LOGS}/report.log",
    conda:
        "../../envs/signpair.yaml"
    threads: 1
    resources:
        mem_mb=memory(summary_needs),
        runtime=minutes(summary_needs),
    params:
        task=lambda wildcards: {
            "settings": SETTINGS | {"datasets": [DATASETS[wildcards.dataset]]},
            "code": code_digest("outputs"),
        },
    script:
        "../scripts/report.py"
