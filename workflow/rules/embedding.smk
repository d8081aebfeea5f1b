rule find_model:
    """Download or open a language model, and check the layers asked for."""
    output:
        f"{WORK}/sources/{{source}}.pickle",
    log:
        f"{LOGS}/find_model/{{source}}.log",
    wildcard_constraints:
        source=names_of("embeddings"),
    localrule: True  # so that errors reach the terminal, and downloads have a network
    conda:
        "../../envs/embeddings.yaml"
    threads: 1
    resources:
        mem_mb=memory(reading_needs),
        runtime=minutes(download_needs),
    params:
        task=model_task,
    script:
        "../scripts/find_model.py"


rule embed:
    """Run the language model on those proteins of a block that the cache lacks."""
    input:
        inputs=rules.read_inputs.output.inputs,
        facts=rules.find_model.output[0],
    output:
        f"{WORK}/embedded/{{source}}/{{block}}-of-{{blocks}}",
    log:
        f"{LOGS}/embed/{{source}}.{{block}}-of-{{blocks}}.log",
    benchmark:
        f"{LOGS}/embed/{{source}}.{{block}}-of-{{blocks}}.benchmark.tsv"
    wildcard_constraints:
        block=r"\d+",
        blocks=r"\d+",
    conda:
        "../../envs/embeddings.yaml"
    threads: 1
    resources:
        mem_mb=memory(embedding_needs),
        runtime=minutes(embedding_needs),
    params:
        cache=EMBEDDINGS,
    message:
        "Embedding {wildcards.dataset} for {wildcards.source}, block {wildcards.block} of {wildcards.blocks}"
    script:
        "../scripts/embed.py"


rule gather:
    """Collect each protein's vector into the source's matrix."""
    input:
        inputs=rules.read_inputs.output.inputs,
        facts=rules.find_model.output[0],
        blocks=embedded_blocks,
    output:
        "results/{dataset}/similarity/{source}.npy",
    log:
        f"{LOGS}/gather/{{source}}.log",
    wildcard_constraints:
        source=names_of("embeddings"),
    conda:
        "../../envs/embeddings.yaml"
    threads: 1
    resources:
        mem_mb=memory(embedding_needs),
        runtime=minutes(embedding_needs),
    params:
        cache=EMBEDDINGS,
    script:
        "../scripts/gather.py"
