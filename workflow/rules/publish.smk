# What users get has a fixed name, and is a copy of a work file: see signpair/jobs/publishing.py.
#
# `work` is ancient, so its date never causes a copy, and an output that comes out the same can keep
# its old date. `done` is an empty flag of the same job. It tells Snakemake when that job runs again,
# without which Snakemake would skip the checks of all later rules.

# The copy appears whole. A failure also reaches the terminal, since the log may be on a full disk.
PUBLISH_COMMAND = """
scratch={output:q}.partial
trap 'rm -rf "$scratch"' EXIT
place() {{ rm -rf "$scratch" && "$@" {params.work_file:q} "$scratch"; }}
if ! fault=$(place {params.command} 2>/dev/null || place cp -R 2>&1); then
    echo "Error: $fault" | tee {log:q} >&2
    exit 1
fi
mv "$scratch" {output:q}
"""


rule publish:
    """Copy a table or the model."""
    input:
        work=ancient(lambda w: output_of(w).job_output),
        done=lambda w: output_of(w).done_flag,
        stamp=lambda w: output_of(w).stamp,
    output:
        "results/{dataset}/{file}",
    log:
        "results/{dataset}/logs/publish/{file}.log",
    wildcard_constraints:
        dataset=any_of(SIGNPAIR_PATHS),
        file=outputs_matching(r".*\.(tsv|txt|signpair)"),
    localrule: True
    conda:
        "../../envs/signpair.yaml"
    params:
        work_file=lambda w: output_of(w).work_file,
        command="cp",
    shell:
        PUBLISH_COMMAND


rule publish_matrix:
    """Link a matrix where the file system can, since it may be as large as the disk allows."""
    input:
        work=ancient(lambda w: output_of(w).job_output),
        done=lambda w: output_of(w).done_flag,
        stamp=lambda w: output_of(w).stamp,
    output:
        "results/{dataset}/{file}",
    log:
        "results/{dataset}/logs/publish/{file}.log",
    wildcard_constraints:
        dataset=any_of(SIGNPAIR_PATHS),
        file=outputs_matching(r".*\.npy"),
    localrule: True
    conda:
        "../../envs/signpair.yaml"
    params:
        work_file=lambda w: output_of(w).work_file,
        command="ln",
    shell:
        PUBLISH_COMMAND


rule publish_folder:
    """Copy the folder of figures, or that of genomes."""
    input:
        work=ancient(lambda w: output_of(w).job_output),
        done=lambda w: output_of(w).done_flag,
        stamp=lambda w: output_of(w).stamp,
    output:
        directory("results/{dataset}/{file}"),
    log:
        "results/{dataset}/logs/publish/{file}.log",
    wildcard_constraints:
        dataset=any_of(SIGNPAIR_PATHS),
        file="figures|genomes",
    localrule: True
    conda:
        "../../envs/signpair.yaml"
    params:
        work_file=lambda w: output_of(w).work_file,
        command="cp -R",
    shell:
        PUBLISH_COMMAND


rule publish_report:
    """Copy the report, which `snakemake --report` includes in its own."""
    input:
        work=ancient(lambda w: output_of(w).job_output),
        done=lambda w: output_of(w).done_flag,
        stamp=lambda w: output_of(w).stamp,
    output:
        report("results/{dataset}/{file}", category="{dataset}"),
    log:
        "results/{dataset}/logs/publish/{file}.log",
    wildcard_constraints:
        dataset=any_of(SIGNPAIR_PATHS),
        file=r"report\.html",
    localrule: True
    conda:
        "../../envs/signpair.yaml"
    params:
        work_file=lambda w: output_of(w).work_file,
        command="cp",
    shell:
        PUBLISH_COMMAND
