# `categories: all`: draw samples of the reference, search with them, and fit or test.
# The steps that fit are in signpair/all_terms/steps.py.
# A sample's `purpose` is the saved "model", or the
# "training" or the "test" of the evaluation.


rule draw_test_sample:
    """Choose the proteins that the evaluation holds out, and a sample of them to test on."""
    input:
        proteins=dataset_proteins,
        labels=dataset_labels,
        taxonomy=dataset_taxonomy,
        sources=lambda w: paths_of(w).source_files(paths_of(w).homology_sources),
        scores=lambda w: paths_of(w).score_folders(paths_of(w).homology_sources),
    output:
        sample="results/.work/{dataset}/draw_test_sample/test.{digest}/sample.zip",
        log="results/.work/{dataset}/draw_test_sample/test.{digest}/log.json",
    log:
        "results/{dataset}/logs/draw_test_sample/test.{digest}.log",
    benchmark:
        "results/{dataset}/logs/draw_test_sample/test.{digest}.benchmark.tsv"
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.splitting),
        runtime=minutes_for(estimates.splitting),
    params:
        evaluation=lambda w: part_of(config_of(w).evaluation, SplitSettings),
    script:
        "../scripts/draw_test_sample.py"


rule draw_sample:
    """Draw the proteins that stand in for a new genome in a fit."""
    input:
        proteins=dataset_proteins,
        labels=dataset_labels,
        taxonomy=dataset_taxonomy,
        held_out=lambda w: paths_of(w).held_out_from(w.purpose),
    output:
        sample="results/.work/{dataset}/draw_sample/{purpose}.{digest}/sample.zip",
    log:
        "results/{dataset}/logs/draw_sample/{purpose}.{digest}.log",
    benchmark:
        "results/{dataset}/logs/draw_sample/{purpose}.{digest}.benchmark.tsv"
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.holding_reference),
        runtime=minutes_for(estimates.holding_reference),
    params:
        seed=lambda w: config_of(w).evaluation.seed,
    script:
        "../scripts/draw_sample.py"


rule search_sample:
    """Search with each protein of a sample, among the proteins that it may meet."""
    input:
        sample=lambda w: paths_of(w).sample(w.purpose) / "sample.zip",
        source=lambda w: paths_of(w).opening("search") / "source.zip",
        checked=lambda w: paths_of(w).checked(paths_of(w).sample_search(w.purpose)),
    output:
        hits="results/.work/{dataset}/search_sample/{purpose}.{digest}/hits.zip",
    log:
        "results/{dataset}/logs/search_sample/{purpose}.{digest}.log",
    benchmark:
        "results/{dataset}/logs/search_sample/{purpose}.{digest}.benchmark.tsv"
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.searching_sample),
        runtime=minutes_for(estimates.searching_sample),
    script:
        "../scripts/search_sample.py"


rule fit_all_terms:
    """Fit the saved model on all the labelled proteins."""
    input:
        labels=dataset_labels,
        taxonomy=dataset_taxonomy,
        search=lambda w: paths_of(w).opening("search") / "source.zip",
        sources=lambda w: paths_of(w).source_files(paths_of(w).feature_sources),
        scores=lambda w: paths_of(w).score_folders(paths_of(w).feature_sources),
        sample=lambda w: paths_of(w).sample("model") / "sample.zip",
        hits=lambda w: paths_of(w).sample_search("model") / "hits.zip",
    output:
        model="results/.work/{dataset}/fit_all_terms/model.{digest}/model.signpair",
    log:
        "results/{dataset}/logs/fit_all_terms/model.{digest}.log",
    benchmark:
        "results/{dataset}/logs/fit_all_terms/model.{digest}.benchmark.tsv"
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.fitting_all_terms),
        runtime=minutes_for(estimates.fitting_all_terms),
    params:
        seed=lambda w: config_of(w).evaluation.seed,
    script:
        "../scripts/fit_all_terms.py"


rule evaluate_all_terms:
    """Fit without the held-out proteins, and measure on a sample of them."""
    input:
        labels=dataset_labels,
        taxonomy=dataset_taxonomy,
        search=lambda w: paths_of(w).opening("search") / "source.zip",
        sources=lambda w: paths_of(w).source_files(paths_of(w).feature_sources),
        scores=lambda w: paths_of(w).score_folders(paths_of(w).feature_sources),
        training_sample=lambda w: paths_of(w).sample("training") / "sample.zip",
        training_hits=lambda w: paths_of(w).sample_search("training") / "hits.zip",
        test_sample=lambda w: paths_of(w).sample("test") / "sample.zip",
        test_hits=lambda w: paths_of(w).sample_search("test") / "hits.zip",
        independent=lambda w: paths_of(w).independent_labels,
    output:
        aspects="results/.work/{dataset}/evaluate_all_terms/evaluation.{digest}/aspects.tsv",
        precision_recall="results/.work/{dataset}/evaluate_all_terms/evaluation.{digest}/precision_recall.tsv",
        reliability="results/.work/{dataset}/evaluate_all_terms/evaluation.{digest}/reliability.tsv",
        held_out="results/.work/{dataset}/evaluate_all_terms/evaluation.{digest}/held_out.tsv",
        networks="results/.work/{dataset}/evaluate_all_terms/evaluation.{digest}/networks.tsv",
        done=touch("results/.work/{dataset}/evaluate_all_terms/evaluation.{digest}/done"),
    log:
        "results/{dataset}/logs/evaluate_all_terms/evaluation.{digest}.log",
    benchmark:
        "results/{dataset}/logs/evaluate_all_terms/evaluation.{digest}.benchmark.tsv"
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.fitting_all_terms),
        runtime=minutes_for(estimates.fitting_all_terms),
    params:
        precision=lambda w: config_of(w).prediction.precision,
    script:
        "../scripts/evaluate_all_terms.py"
