rule save_model:
    """Pack the fits on all labelled proteins into one file."""
    input:
        plan=rules.plan.output.plan,
        inputs=rules.read_inputs.output.inputs,
        design=rules.split.output[0],
        matrices=source_matrices,
        facts=source_facts,
        members=lambda wildcards: member_fits(wildcards, FINAL),
        ensemble=fit_file(ENSEMBLE, FINAL),
    output:
        model="results/{dataset}/model.signpair",
        table=table("model"),
    log:
        f"{LOGS}/save_model.log",
    conda:
        "../../envs/signpair.yaml"
    threads: 1
    resources:
        mem_mb=memory(summary_needs),
        runtime=minutes(summary_needs),
    params:
        task=saving_task,
    script:
        "../scripts/save_model.py"


rule predict:
    """Annotate the unlabelled proteins and the queries."""
    input:
        model=rules.save_model.output.model,
        inputs=rules.read_inputs.output.inputs,
        design=rules.split.output[0],
        matrices=source_matrices,
    output:
        predictions="results/{dataset}/predictions.tsv",
    log:
        f"{LOGS}/predict.log",
    benchmark:
        f"{LOGS}/predict.benchmark.tsv"
    conda:
        prediction_environment
    threads: lambda wildcards: 16 if DATASETS[wildcards.dataset]["queries"] else 1
    resources:
        mem_mb=memory(annotation_needs),
        runtime=minutes(annotation_needs),
    params:
        task=annotation_task,
    script:
        "../scripts/predict.py"
