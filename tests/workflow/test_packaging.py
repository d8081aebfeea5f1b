import re
import subprocess
import sys
import tomllib
import zipfile

import pytest
import yaml
from packaging.requirements import Requirement

from signpair.bundle import ROOT, init_folder
from signpair.errors import InputError

RULES = "\n".join(path.read_text() for path in ROOT.glob("workflow/rules/*.smk"))
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
DEPENDENCIES, EXTRA = PROJECT["dependencies"], PROJECT["optional-dependencies"]["embeddings"]
CONDA_NAMES = {"matplotlib-base": "matplotlib", "pytorch": "torch"}


def versions(lines):
    return {CONDA_NAMES.get(r.name, r.name): r.specifier for r in map(Requirement, lines)}


@pytest.mark.parametrize(("name", "extra"), [("signpair", []), ("embeddings", EXTRA)])
def test_the_conda_environments_are_in_step_with_pyproject(name, extra):
    *conda, pip = yaml.safe_load((ROOT / f"envs/{name}.yaml").read_text())["dependencies"]
    provided = versions([*conda, *pip["pip"]])
    del provided["python"], provided["pip"]
    assert provided == {k: v for k, v in versions(DEPENDENCIES + extra).items() if k != "snakemake"}


def test_the_constraints_pin_every_dependency():
    lines = (ROOT / "constraints.txt").read_text().lower().splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith("#"))
    wanted = DEPENDENCIES + EXTRA + PROJECT["optional-dependencies"]["cluster"]
    assert all(pins[name] in allowed for name, allowed in versions(wanted).items())


def test_the_wheel_carries_the_workflow_the_data_and_the_templates(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    init = "from signpair import bundle, cli; cli.main(['init', 'folder']); print(bundle.ROOT)"
    options = {"cwd": tmp_path, "env": {"PYTHONPATH": str(tmp_path / "site")}, "text": True}
    assert "site/signpair/bundle" in subprocess.check_output(
        [sys.executable, "-c", init], **options
    )
    options["cwd"] = tmp_path / "folder"
    options["env"]["HOME"] = str(tmp_path)
    planned = subprocess.check_output([sys.executable, "-m", "snakemake", "-n"], **options)
    assert "results/yeast/report.html" in planned
    assert (tmp_path / "folder/profiles/default/config.yaml").exists()
    assert (tmp_path / "folder/workflow/profiles/slurm/config.yaml").exists()
    assert (tmp_path / "folder/workflow/profiles/cluster-generic/status.sh").exists()
    assert list(tmp_path.glob("site/signpair/report/templates/*"))


def test_init_never_overwrites_an_edited_file(tmp_path):
    init_folder(tmp_path)
    init_folder(tmp_path)
    (tmp_path / "config/config.yaml").write_text("mine")
    with pytest.raises(InputError, match=r"config.yaml exists"):
        init_folder(tmp_path)
    assert (tmp_path / "config/config.yaml").read_text() == "mine"


def test_every_working_rule_has_a_log_and_growing_resources():
    rules = re.findall(r"^rule (?!publish|await).*\n(?:(?: .*)?\n)+", RULES, flags=re.MULTILINE)
    assert len(rules) >= 20
    for rule in rules:
        for directive in ("log:", "conda:", "mem_mb=memory_for(", "runtime=minutes_for("):
            assert directive in rule, rule


def test_parsing_the_workflow_imports_nothing_heavy():
    imports = re.findall(r"^from (signpair\S+)", RULES, re.MULTILINE)
    code = f"import sys, {', '.join(imports)}; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
