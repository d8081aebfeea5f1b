rule read_inputs:
    """Read and check the sequences and the annotations."""
    output:
        inputs=f"{WORK}/inputs.pickle",
        ids="results/{dataset}/similarity/ids.txt",
    log:
        f"{LOGS}/read_inputs.log",
    localrule: True  # so that errors reach the terminal, and downloads have a network
    conda:
        "../../envs/signpair.yaml"
    threads: 1
    resources:
        mem_mb=memory(reading_needs),
        runtime=minutes(reading_needs),
    params:
        task=reading_task,
    script:
        "../scripts/read_inputs.py"


rule import_matrix:
    """Check a ready matrix, and copy it into the order of the proteins."""
    input:
        ids=rules.read_inputs.output.ids,
    output:
        matrix="results/{dataset}/similarity/{source}.npy",
        facts=f"{WORK}/matrices/{{source}}.pickle",
    log:
        f"{LOGS}/import_matrix/{{source}}.log",
    wildcard_constraints:
        source=rf"(?!{ALIGNED}\.)[\w.-]+",
    conda:
        "../../envs/signpair.yaml"
    threads: 1
    resources:
        mem_mb=memory(reading_needs),
        runtime=minutes(reading_needs),
    params:
        task=lambda wildcards: reading_task(wildcards)
        | {"source": sources(wildcards)[wildcards.source]},
    script:
        "../scripts/import_matrix.py"


checkpoint plan:
    """Make the last checks, and decide which jobs the data call for."""
    input:
        inputs=rules.read_inputs.output.inputs,
        facts=matrix_facts,
    output:
        plan=f"{WORK}/plan.json",
        account=f"{WORK}/queries.pickle",
    log:
        f"{LOGS}/plan.log",
    localrule: True
    conda:
        "../../envs/signpair.yaml"
    threads: 1
    resources:
        mem_mb=memory(reading_needs),
        runtime=minutes(reading_needs),
    params:
        task=lambda wildcards: {
            "spec": DATASETS[wildcards.dataset],
            "config": SETTINGS | {"datasets": []},
            "scoring": SCORING,
            "downloads": DOWNLOADS,
            "files": file_stamps(DATASETS[wildcards.dataset]["queries"]),
            "code": code_digest("outputs"),
        },
    script:
        "../scripts/plan.py"
