"""Jobs on a node parse the workflow afresh, with less context. tests/slurm.sh has a real SLURM."""

import os
import re
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import project as toy
from signpair.bundle import ROOT

PROFILE = "workflow/profiles/cluster-generic"
# This PBS kills the first attempts to align and to merge, and keeps no record of the second kill.
QSUB = """
rule=${3#signpair-}
echo "$rule $9 ${11}" >> submitted
mkdir -p queue
echo "job_state = R" > queue/$$
limit=600
case $rule in align | merge) mkdir queue/$rule 2>/dev/null && limit=0.2 ;; esac
(
    timeout -s KILL $limit sh "${12}"
    printf 'job_state = F\\nExit_status = %s\\n' $? > queue/$$.new
    mv queue/$$.new queue/$$
    if [ $rule$limit = merge0.2 ]; then rm queue/$$; fi
) >> nodes.log 2>&1 &
echo $$
"""
QSTAT = """
for job; do :; done
state=$(cat queue/$job 2>/dev/null)
case $1$state in
-f*F*) echo "qstat: $job Job has finished, use -x or -H" >&2; exit 35 ;;
-[xf]) echo "qstat: Unknown Job Id $job" >&2; exit 153 ;;
esac
echo "$state"
"""


def install(folder, **programs):
    for name, text in programs.items():
        (folder / name).write_text(f"#!/bin/sh\n{text}")
        (folder / name).chmod(0o755)


@pytest.fixture
def hits(project, monkeypatch):
    """A server of hits. It notes whether any job had been submitted when it was asked."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.after_submission.append((project.folder / "submitted").exists())
            self.send_response(200)
            self.end_headers()
            rows = (f"{p}\t{p}\t100\t90\t0\t0\t1\t90\t1\t90\t1e-50\t180.5\n" for p in toy.IDS)
            self.wfile.write("".join(rows).encode())

    monkeypatch.setitem(toy.ENVIRONMENT, "no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.after_submission = f"http://127.0.0.1:{server.server_port}/hits", []
        threading.Thread(target=server.serve_forever, args=[0.1]).start()
        yield server
        server.shutdown()


@pytest.mark.slow
def test_the_generic_profile_retries_killed_jobs_with_more_and_downloads_on_the_login_node(
    project, hits, tmp_path, monkeypatch
):
    install(tmp_path, qsub=QSUB, qstat=QSTAT)
    monkeypatch.setitem(toy.ENVIRONMENT, "PATH", f"{tmp_path}{os.pathsep}{toy.ENVIRONMENT['PATH']}")
    sources = [{"name": "blast", "hits": {"url": hits.url}}]
    project.dataset["name"] = "酵母"
    project.config["datasets"].append(project.dataset | {"name": "大腸菌", "sources": sources})
    quick = "--seconds-between-status-checks", "1", "--latency-wait", "1"
    nested = "--config", "evaluation={repeats: 2, seed: null}"
    targets = "results/酵母/tables/roc.tsv", "results/酵母/similarity/smith_waterman.npy"
    project.run(*targets, "--profile", PROFILE, *quick, *nested)
    submitted = (project.folder / "submitted").read_text()
    rules = {"import_matrix", "align", "merge", "split", "fit", "summarise"}
    assert set(re.findall(r"^\w+", submitted, re.MULTILINE)) == rules
    for rule in ("align", "merge"):
        asked = re.findall(rf"{rule} .*mem=(\d+)mb walltime=00:(\d+):00", submitted)
        assert asked == [("500", "10"), ("1000", "20")]
    assert hits.after_submission == [False]
    assert project.table("tables/roc", "酵母").auc_mean.min() > 0.9
    assert [log.name.split(".")[3] for log in project.folder.glob("results/*/logs/fit/*.log")] == [
        "1-2"
    ]
    assert (project.folder / "results/大腸菌/logs").is_dir()


def status(scheduler, job, folder):
    for program in ("grep", "sh"):
        (folder / program).symlink_to(shutil.which(program))
    command = ["sh", ROOT / PROFILE / "status.sh", scheduler, job]
    return subprocess.run(command, env={"PATH": str(folder)}, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("scheduler", "reply", "code", "expected"),
    [
        ("pbs", "    job_state = Q", 0, "running"),
        ("pbs", "    job_state = E\n    Exit_status = 0", 0, "running"),
        ("pbs", "    job_state = C\n    exit_status = 0", 0, "success"),
        ("pbs", "    job_state = C\n    exit_status = -11", 0, "failed"),
        ("pbs", "    job_state = F", 0, "failed"),  # deleted before it started
        ("pbs", "qstat: cannot connect to server", 1, "running"),
        ("lsf", "PEND", 0, "running"),
        ("lsf", "DONE", 0, "success"),
        ("lsf", "EXIT", 0, "failed"),
        ("lsf", "Job <7> is not found", 255, "success"),
        ("grid_engine", "job_number: 7", 0, "running"),
        ("grid_engine", "job_number: 7\nerror reason 1: no such folder", 0, "failed"),
        ("grid_engine", "Following jobs do not exist:\n7", 1, "success"),
    ],
)
def test_each_schedulers_reply_becomes_a_status(tmp_path, scheduler, reply, code, expected):
    answer = f"for job; do :; done; [ \"$job\" = 7 ] && echo '{reply}'; exit {code}"
    install(tmp_path, qstat=answer, bjobs=answer, qdel="echo deleted")
    job = "Job <7> is submitted to queue <q2>." if scheduler == "lsf" else "7"
    assert status(scheduler, job, tmp_path).stdout == f"{expected}\n"


def test_a_missing_scheduler_stops_the_run(tmp_path):
    result = status("pbs", "7", tmp_path)
    assert (result.returncode, result.stdout) == (1, "")
    assert "there is no qstat" in result.stderr


def test_the_released_generic_profile_submits_jobs_and_is_told_what_it_lacks(finished):
    old = ROOT / "tests/workflow/release_0_1/folder" / PROFILE
    shutil.rmtree(finished.folder / "results/.work/toy/summarise")
    submit = "--cluster-generic-submit-cmd", "sh", "--seconds-between-status-checks", "1"
    process = finished.start("tables", "--profile", old, *submit)
    output = process.communicate()[0]
    assert process.returncode == 0, output
    assert list(finished.folder.glob("results/.work/toy/summarise/*/roc.tsv"))
    assert "without cluster-generic-status-cmd" in output
