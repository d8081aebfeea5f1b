"""Jobs on a node parse the workflow afresh, with less context. tests/slurm.sh has a real SLURM."""

import re


def test_the_generic_profile_submits_jobs_with_their_resources_and_retries_with_more(project):
    # The "scheduler" runs each job at once, and kills the first attempt to align.
    (project.folder / "submit").write_text(
        """echo "$1 $2 $3" >> submitted
        if [ "$1" = align ] && mkdir tried; then sed -i 's/ -m snakemake / -m killed /' "$4"; fi
        bash "$4" >> nodes.log 2>&1
        echo $$"""
    )
    project.config["datasets"].append(project.dataset | {"name": "second"})
    submit = "bash submit {rule} {resources.mem_mb} {resources.runtime}"
    profile = [
        "--profile",
        "workflow/profiles/cluster-generic",
        "--cluster-generic-submit-cmd",
        submit,
    ]
    project.run("results/toy/tables/roc.tsv", *profile, "--seconds-between-status-checks", "1")
    submitted = (project.folder / "submitted").read_text()
    assert set(re.findall("[a-z_]+", submitted)) == {"align", "merge", "split", "fit", "summarise"}
    assert re.findall("align .*", submitted) == ["align 500 10", "align 1000 20"]
    assert project.table("tables/roc").auc_mean.min() > 0.9
