EVALUATION = SETTINGS["evaluation"]
SUMMARIES = "repeats roc roc_by_lambda ttest summary roc_curves calibration reliability".split()


def family_matrix(wildcards):
    source = plan(wildcards.dataset).family_source
    return [matrix(source)] if source else []


def split_task(wildcards):
    return {
        "evaluation": EVALUATION | {"lambda_n": None},
        "scoring": SCORING if is_aligned(DATASETS[wildcards.dataset]) else None,
        "code": code_digest("fits"),
    }


def fit_task(wildcards):
    return {
        "method": wildcards.method,
        "features": wildcards.features,
        "grid": lambda_grid(EVALUATION, wildcards.features),
        "solver": SETTINGS["solver"],
        "seed": EVALUATION["seed"],
        "code": code_digest("fits"),
    }


def fit_needs(wildcards):
    final = int(wildcards.repeat) == FINAL or "splits" in DATASETS[wildcards.dataset]
    return size(wildcards).fit(1 if final else 1 - EVALUATION["test_fraction"])


def evaluated_fits(wildcards):
    return [fit_file(*trial) for trial in plan(wildcards.dataset).trials]


def aligned_matrix(wildcards):
    return [matrix(ALIGNED)] if plan(wildcards.dataset).evalues else []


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
        matrix="results/{dataset}/similarity/{source}.npy",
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
        "Fitting {wildcards.method} ({wildcards.features}) on {wildcards.dataset}, split {wildcards.repeat}"
    script:
        "../scripts/fit.py"


rule combine:
    """Fit the ensemble on its members' out-of-fold scores."""
    input:
        design=rules.split.output[0],
        members=lambda wildcards: member_fits(wildcards, wildcards.repeat),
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
        task={"precision": SETTINGS["prediction"]["precision"], "code": code_digest("fits")},
    script:
        "../scripts/combine.py"


rule summarise:
    """Measure every fit on its test proteins, and write the ROC and t-test tables."""
    input:
        plan=rules.plan.output[0],
        design=rules.split.output[0],
        fits=evaluated_fits,
        matrix=aligned_matrix,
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
        task={"tol": SETTINGS["solver"]["tol"], "code": code_digest("outputs")},
    script:
        "../scripts/summarise.py"
