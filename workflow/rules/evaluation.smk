SUMMARIES = "repeats roc roc_by_lambda ttest summary roc_curves calibration reliability".split()


rule split:
    """Draw the splits that all methods share."""
    input:
        inputs=rules.read_inputs.output.inputs,
        matrix=family_matrix,
    output:
        f"{WORK}/design.pickle",
    log:
        f"{LOGS}/split.log",
    conda:
        "../../envs/signpair.yaml"
    threads: 1
    resources:
        mem_mb=memory(matrix_needs),
        runtime=minutes(matrix_needs),
    params:
        task=split_task,
    script:
        "../scripts/split.py"


rule fit:
    """One method on one split, for every category and lambda."""
    input:
        design=rules.split.output[0],
        matrices=fitted_matrices,
    output:
        f"{WORK}/fits/{{source}}/{{features}}/{{method}}/{{repeat}}.pickle",
    log:
        f"{LOGS}/fit/{{source}}.{{features}}.{{method}}.{{repeat}}.log",
    benchmark:
        f"{LOGS}/fit/{{source}}.{{features}}.{{method}}.{{repeat}}.benchmark.tsv"
    wildcard_constraints:
        method=r"(?!ensemble)\w+",
    conda:
        "../../envs/signpair.yaml"
    threads: 1
    resources:
        mem_mb=memory(fit_needs),
        runtime=minutes(fit_needs),
    params:
        task=fit_task,
    message:
        "Fitting {wildcards.method} ({wildcards.source}, {wildcards.features}) on {wildcards.dataset}, split {wildcards.repeat}"
    script:
        "../scripts/fit.py"


rule combine:
    """Fit the ensemble on its members' out-of-fold scores."""
    input:
        design=rules.split.output[0],
        members=lambda wildcards: member_fits(wildcards, wildcards.repeat),
        matrix=searched_matrix,
    output:
        fit_file(ENSEMBLE, "{repeat}"),
    log:
        f"{LOGS}/combine/{{repeat}}.log",
    conda:
        "../../envs/signpair.yaml"
    threads: 1
    resources:
        mem_mb=memory(summary_needs),
        runtime=minutes(summary_needs),
    params:
        task=combining_task,
    script:
        "../scripts/combine.py"


rule summarise:
    """Measure every fit on its test proteins, and write the ROC and t-test tables."""
    input:
        plan=rules.plan.output.plan,
        design=rules.split.output[0],
        fits=evaluated_fits,
        matrix=searched_matrix,
    output:
        **{name: table(name) for name in SUMMARIES},
    log:
        f"{LOGS}/summarise.log",
    benchmark:
        f"{LOGS}/summarise.benchmark.tsv"
    conda:
        "../../envs/signpair.yaml"
    threads: 1
    resources:
        mem_mb=memory(summary_needs),
        runtime=minutes(summary_needs),
    params:
        task=summary_task,
    script:
        "../scripts/summarise.py"
