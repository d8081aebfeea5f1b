# Saves the model, and annotates the queries and the dataset's own unlabelled proteins.


rule save_model:
    """Give the fitted model its precision, and list its weights."""
    input:
        model=lambda w: paths_of(w).fitted_model / "model.signpair",
        members=lambda w: paths_of(w).final_members,
    output:
        model="results/.work/{dataset}/save_model/save_model.{digest}/model.signpair",
        table="results/.work/{dataset}/save_model/save_model.{digest}/model.tsv",
        done=touch("results/.work/{dataset}/save_model/save_model.{digest}/done"),
    log:
        "results/{dataset}/logs/save_model/save_model.{digest}.log",
    benchmark:
        "results/{dataset}/logs/save_model/save_model.{digest}.benchmark.tsv"
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.holding_model),
        runtime=minutes_for(estimates.holding_model),
    params:
        precision=lambda w: config_of(w).prediction.precision,
    script:
        "../scripts/save_model.py"


rule search_queries:
    """Search the model's reference with one shard of the queries."""
    input:
        model=lambda w: paths_of(w).fitted_model / "model.signpair",
        batches=lambda w: paths_of(w).query_reading(w.queries) / "batches",
    output:
        searches=directory(
            "results/.work/{dataset}/search_queries/{queries}.{shard}.{digest}/searches"
        ),
    log:
        "results/{dataset}/logs/search_queries/{queries}.{shard}.{digest}.log",
    benchmark:
        "results/{dataset}/logs/search_queries/{queries}.{shard}.{digest}.benchmark.tsv"
    conda:
        query_environment
    threads: query_threads
    resources:
        mem_mb=memory_for(estimates.searching_queries),
        runtime=minutes_for(estimates.searching_queries),
    params:
        shards=lambda w: paths_of(w).query_shards(w.queries),
    script:
        "../scripts/search_queries.py"


rule predict:
    """Annotate one shard of the queries, from its search."""
    input:
        model=lambda w: paths_of(w).saved_model / "model.signpair",
        searches=lambda w: paths_of(w).query_search(w.queries, int(w.shard)) / "searches",
    output:
        rows="results/.work/{dataset}/predict/{queries}.{shard}.{digest}/predictions.tsv",
        results="results/.work/{dataset}/predict/{queries}.{shard}.{digest}/results.jsonl",
    log:
        "results/{dataset}/logs/predict/{queries}.{shard}.{digest}.log",
    benchmark:
        "results/{dataset}/logs/predict/{queries}.{shard}.{digest}.benchmark.tsv"
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.predicting),
        runtime=minutes_for(estimates.predicting),
    params:
        taxon=lambda w: paths_of(w).query_taxon(w.queries),
        own=lambda w: w.queries == "unlabelled",
    script:
        "../scripts/predict.py"


rule predict_unlabelled:
    """With chosen categories, annotate the dataset's own proteins from the finished matrices."""
    input:
        model=lambda w: paths_of(w).saved_model / "model.signpair",
        sources=dataset_sources,
        scores=dataset_scores,
    output:
        rows="results/.work/{dataset}/predict_unlabelled/unlabelled.{digest}/predictions.tsv",
        results="results/.work/{dataset}/predict_unlabelled/unlabelled.{digest}/results.jsonl",
    log:
        "results/{dataset}/logs/predict_unlabelled/unlabelled.{digest}.log",
    benchmark:
        "results/{dataset}/logs/predict_unlabelled/unlabelled.{digest}.benchmark.tsv"
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.holding_model),
        runtime=minutes_for(estimates.holding_model),
    script:
        "../scripts/predict_unlabelled.py"


rule gather:
    """Join the shards. The report gets the dataset's own proteins apart from the queries."""
    input:
        rows=lambda w: [folder / "predictions.tsv" for folder in paths_of(w).predictions],
        unlabelled=lambda w: [f / "results.jsonl" for f in paths_of(w).unlabelled_predictions],
        queries=lambda w: [f / "results.jsonl" for f in paths_of(w).query_predictions],
    output:
        table="results/.work/{dataset}/gather/gather.{digest}/predictions.tsv",
        unlabelled="results/.work/{dataset}/gather/gather.{digest}/unlabelled.jsonl",
        queries="results/.work/{dataset}/gather/gather.{digest}/queries.jsonl",
        done=touch("results/.work/{dataset}/gather/gather.{digest}/done"),
    log:
        "results/{dataset}/logs/gather/gather.{digest}.log",
    benchmark:
        "results/{dataset}/logs/gather/gather.{digest}.benchmark.tsv"
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.gathering),
        runtime=minutes_for(estimates.gathering),
    script:
        "../scripts/gather.py"
