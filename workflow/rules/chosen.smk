# Chosen categories: the paper's experiment, and the members of the saved model.
# The steps are in signpair/chosen/steps.py. `trial` is "main", except that a dataset with networks
# is tested a second time, on the labels that are "independent" of their experiments.


rule split:
    """Draw the training and test splits that all methods share."""
    input:
        proteins=dataset_proteins,
        labels=dataset_labels,
        taxonomy=dataset_taxonomy,
        sources=lambda w: paths_of(w).source_files(paths_of(w).homology_sources),
        scores=lambda w: paths_of(w).score_folders(paths_of(w).homology_sources),
        checked=lambda w: paths_of(w).checked(paths_of(w).splits(w.trial)),
    output:
        splits="results/.work/{dataset}/split/{trial}.{digest}/splits.zip",
        log="results/.work/{dataset}/split/{trial}.{digest}/log.json",
    log:
        "results/{dataset}/logs/split/{trial}.{digest}.log",
    benchmark:
        "results/{dataset}/logs/split/{trial}.{digest}.benchmark.tsv"
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.splitting),
        runtime=minutes_for(estimates.splitting),
    params:
        evaluation=lambda w: part_of(config_of(w).evaluation, SplitSettings),
    script:
        "../scripts/split.py"


rule fit:
    """Fit one method for every category and lambda, on a few splits or for the saved model."""
    input:
        splits=dataset_splits,
        sizes=dataset_size,
        sources=lambda w: paths_of(w).source_files(paths_of(w).fit_sources(w.source)),
        scores=lambda w: paths_of(w).score_folders(paths_of(w).fit_sources(w.source)),
    output:
        fit="results/.work/{dataset}/fit/{source}.{features}.{method}.{repeats}.{trial}.{digest}/fit.zip",
    log:
        "results/{dataset}/logs/fit/{source}.{features}.{method}.{repeats}.{trial}.{digest}.log",
    benchmark:
        "results/{dataset}/logs/fit/{source}.{features}.{method}.{repeats}.{trial}.{digest}.benchmark.tsv"
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.fitting),
        runtime=minutes_for(estimates.fitting),
    params:
        key=lambda w: paths_of(w).method_key(w),
        options=lambda w: options_for(paths_of(w).method_key(w), config_of(w)),
        features=lambda w: paths_of(w).configured_features(w.features),
        evaluation=lambda w: config_of(w).evaluation,
        limits=lambda w: config_of(w).limits,
    script:
        "../scripts/fit.py"


rule combine:
    """Fit the ensemble of a few splits on its members' out-of-fold scores."""
    input:
        splits=dataset_splits,
        members=lambda w: paths_of(w).member_fits(w.repeats, w.trial),
    output:
        fit="results/.work/{dataset}/combine/{repeats}.{trial}.{digest}/fit.zip",
    log:
        "results/{dataset}/logs/combine/{repeats}.{trial}.{digest}.log",
    benchmark:
        "results/{dataset}/logs/combine/{repeats}.{trial}.{digest}.benchmark.tsv"
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.holding_predictions),
        runtime=minutes_for(estimates.holding_predictions),
    params:
        share=lambda w: config_of(w).prediction.share,
        solver=lambda w: config_of(w).solver,
    script:
        "../scripts/combine.py"


rule summarise:
    """Measure every fit on its test proteins, and write the ROC and t-test tables."""
    input:
        proteins=dataset_proteins,
        splits=dataset_splits,
        fits=lambda w: paths_of(w).tested_fits(w.methods),
        sources=lambda w: paths_of(w).source_files(paths_of(w).evalue_sources),
        scores=lambda w: paths_of(w).score_folders(paths_of(w).evalue_sources),
    output:
        repeats="results/.work/{dataset}/summarise/{methods}.{digest}/repeats.tsv",
        roc="results/.work/{dataset}/summarise/{methods}.{digest}/roc.tsv",
        roc_by_lambda="results/.work/{dataset}/summarise/{methods}.{digest}/roc_by_lambda.tsv",
        ttest="results/.work/{dataset}/summarise/{methods}.{digest}/ttest.tsv",
        summary="results/.work/{dataset}/summarise/{methods}.{digest}/summary.tsv",
        roc_curves="results/.work/{dataset}/summarise/{methods}.{digest}/roc_curves.tsv",
        calibration="results/.work/{dataset}/summarise/{methods}.{digest}/calibration.tsv",
        reliability="results/.work/{dataset}/summarise/{methods}.{digest}/reliability.tsv",
        done=touch("results/.work/{dataset}/summarise/{methods}.{digest}/done"),
    log:
        "results/{dataset}/logs/summarise/{methods}.{digest}.log",
    benchmark:
        "results/{dataset}/logs/summarise/{methods}.{digest}.benchmark.tsv"
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.holding_predictions),
        runtime=minutes_for(estimates.holding_predictions),
    params:
        precision=lambda w: config_of(w).prediction.precision,
        tol=lambda w: config_of(w).solver.tol,
    script:
        "../scripts/summarise.py"


rule held_out:
    """List the ensemble's probabilities for the test proteins, beside their labels."""
    input:
        proteins=dataset_proteins,
        splits=dataset_splits,
        fits=lambda w: paths_of(w).ensemble_fits(),
    output:
        table="results/.work/{dataset}/held_out/held_out.{digest}/held_out.tsv",
        done=touch("results/.work/{dataset}/held_out/held_out.{digest}/done"),
    log:
        "results/{dataset}/logs/held_out/held_out.{digest}.log",
    benchmark:
        "results/{dataset}/logs/held_out/held_out.{digest}.benchmark.tsv"
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.holding_predictions),
        runtime=minutes_for(estimates.holding_predictions),
    script:
        "../scripts/held_out.py"


rule weigh_networks:
    """Measure the ensemble with and without its networks, in both trials."""
    input:
        splits=dataset_splits,
        fits=lambda w: paths_of(w).ensemble_fits(),
        independent_splits=lambda w: paths_of(w).splits("independent") / "splits.zip",
        independent_fits=lambda w: paths_of(w).ensemble_fits("independent"),
    output:
        table="results/.work/{dataset}/weigh_networks/networks.{digest}/networks.tsv",
        done=touch("results/.work/{dataset}/weigh_networks/networks.{digest}/done"),
    log:
        "results/{dataset}/logs/weigh_networks/networks.{digest}.log",
    benchmark:
        "results/{dataset}/logs/weigh_networks/networks.{digest}.benchmark.tsv"
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.holding_predictions),
        runtime=minutes_for(estimates.holding_predictions),
    script:
        "../scripts/weigh_networks.py"


rule assemble_model:
    """Fit the ensemble on the final members, and pack them into a model."""
    input:
        splits=dataset_splits,
        members=lambda w: paths_of(w).member_fits("model"),
        sources=dataset_sources,
        scores=dataset_scores,
        taxonomy=dataset_taxonomy,
    output:
        model="results/.work/{dataset}/assemble_model/model.{digest}/model.signpair",
    log:
        "results/{dataset}/logs/assemble_model/model.{digest}.log",
    benchmark:
        "results/{dataset}/logs/assemble_model/model.{digest}.benchmark.tsv"
    conda:
        "../../envs/signpair.yaml"
    resources:
        mem_mb=memory_for(estimates.holding_predictions),
        runtime=minutes_for(estimates.holding_predictions),
    params:
        share=lambda w: config_of(w).prediction.share,
        solver=lambda w: config_of(w).solver,
        evaluation=lambda w: config_of(w).evaluation,
    script:
        "../scripts/assemble_model.py"
