import io
import subprocess

import pandas as pd
import pytest

from linked import TERMS, Linked
from project import ENVIRONMENT
from trained import write_fasta

WITHOUT = "without IPI IGI HGI IEP HEP"


@pytest.mark.parametrize(
    ("categories", "measure"), [pytest.param(TERMS, "auc", marks=pytest.mark.slow), ("all", "fmax")]
)
def test_a_network_is_weighed_with_and_without_its_own_evidence(project, categories, measure):
    linked = Linked(project.folder)
    write_fasta(project.folder / "new.fasta", {"new": linked.sequences["P70"]})
    project.config["datasets"] = [linked.dataset(categories) | {"queries": ["new.fasta"]}]
    project.config |= {"features": ["cosine"], "methods": ["ensemble"]}
    process = project.start()
    output = process.communicate()[0]
    assert process.returncode == 0, output
    assert "labels that rest on IPI, IGI, HGI, IEP or HEP alone" in output
    assert "tables/networks.tsv has the figures without them too (27)" in output

    table = project.table("tables/networks").drop_duplicates(["annotations", "method"])
    figures = table.set_index(["annotations", "method"])[measure]
    assert figures["all", "ensemble"] > 0.95 > 0.85 > figures["all", "without_networks"]
    assert figures[WITHOUT, "ensemble"] > 0.9
    assert figures[WITHOUT, "without_networks"] != figures["all", "without_networks"]
    page = (project.folder / "results/toy/report.html").read_text()
    assert f"Trained and tested {WITHOUT}" in page

    queries = {name: linked.sequences[name] for name in linked.unlabelled}
    write_fasta(project.folder / "all.fasta", queries | {"new": linked.sequences["P70"]})
    command = ["signpair", "predict", "results/toy/model.signpair", "all.fasta"]
    out = subprocess.check_output(command, text=True, cwd=project.folder, env=ENVIRONMENT)
    pd.testing.assert_frame_equal(
        pd.read_csv(io.StringIO(out), sep="\t"), project.table("predictions"), check_dtype=False
    )
