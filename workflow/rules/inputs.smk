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
    """Check a ready matrix or the hits of a search, and write it in the order of the proteins."""
    input:
        ids=rules.read_inputs.output.ids,
    output:
        matrix="results/{dataset}/similarity/{source}.npy",
        facts=f"{WORK}/sources/{{source}}.pickle",
    log:
        f"{LOGS}/import_matrix/{{source}}.log",
    wildcard_constraints:
        source=names_of(*IMPORTED),
    conda:
        "../../envs/signpair.yaml"
    threads: 1
    resources:
        mem_mb=memory(import_needs),
        runtime=minutes(import_needs),
    params:
        task=import_task,
    script:
        "../scripts/import_matrix.py"


checkpoint plan:
    """Make the last checks, and decide which jobs the data call for."""
    input:
        inputs=rules.read_inputs.output.inputs,
        facts=source_facts,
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
        task=planning_task,
    script:
        "../scripts/plan.py"
