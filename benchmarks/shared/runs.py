"""Running the real workflow from a benchmark, and reading what it wrote."""

import argparse
import subprocess
import sys
from pathlib import Path

import pandas as pd
import yaml

from benchmarks.shared.measure import markdown_table
from signpair import archive
from signpair.bundle import init_folder
from signpair.chosen.splits import Splits
from signpair.data.proteins import Proteins


def run_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--work", type=Path, required=True, help="a folder for the run; resumable")
    parser.add_argument("--cores", default="all")
    return parser


def run_workflow(args: argparse.Namespace, config: dict, *targets: str) -> Path:
    """Run one dataset in a working folder of its own. Returns its results folder."""
    if not (args.work / "Snakefile").exists():
        init_folder(args.work)
    (args.work / "benchmark.yaml").write_text(yaml.safe_dump(config))
    command = [*(targets or ["tables"]), "--cores", args.cores, "--configfile", "benchmark.yaml"]
    subprocess.run([sys.executable, "-m", "snakemake", *command], cwd=args.work, check=True)
    return args.work / "results" / config["datasets"][0]["name"]


def read_table(results: Path, name: str) -> pd.DataFrame:
    return pd.read_csv(results / "tables" / f"{name}.tsv", sep="\t", dtype={"category": str})


def work_file(results: Path, job: str, name: str) -> Path:
    """`job` is a rule and a job's name. A finished run keeps only its latest digest."""
    (path,) = results.parent.glob(f".work/{results.name}/{job}.*/{name}")
    return path


def load_proteins(results: Path) -> Proteins:
    return archive.load(Proteins, work_file(results, "read_inputs/read_inputs", "proteins.zip"))


def load_splits(results: Path) -> Splits:
    return archive.load(Splits, work_file(results, "split/split", "splits.zip"))


def print_frame(frame: pd.DataFrame) -> None:
    header = [" ".join(c) if isinstance(c, tuple) else c for c in frame.reset_index().columns]
    rows = frame.reset_index().itertuples(index=False)
    cells = ([f"{v:.3f}" if isinstance(v, float) else v for v in row] for row in rows)
    print(markdown_table(header, cells), end="\n\n")


def job_costs(results: Path) -> pd.DataFrame:
    """Snakemake's own measurements of the jobs, by rule."""
    files = {"align": sorted(results.parent.glob(".alignments/*/logs/*.benchmark.tsv"))}
    for path in sorted(results.glob("logs/**/*.benchmark.tsv")):
        files.setdefault(path.relative_to(results).parts[1], []).append(path)
    jobs = pd.concat(
        pd.read_csv(path, sep="\t").assign(rule=rule) for rule in files for path in files[rule]
    )
    return jobs.groupby("rule", sort=False).agg(
        jobs=("s", "size"), seconds=("s", "sum"), peak_mb=("max_rss", "max")
    )
