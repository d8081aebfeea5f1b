"""Run the real workflow from a benchmark, and read the tables that it publishes."""

import argparse
import subprocess
import sys
from pathlib import Path

import pandas as pd
import yaml

SIGNPAIR = Path(sys.executable).with_name("signpair")


def run_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--work", type=Path, required=True, help="a folder for the run; resumable")
    parser.add_argument("--cores", default="all")
    return parser


def run_workflow(args: argparse.Namespace, config: dict, *targets: str) -> Path:
    """Run one dataset in the working folder, and return its results folder."""
    if not (args.work / "Snakefile").exists():
        subprocess.run([SIGNPAIR, "init", args.work], check=True, stdout=subprocess.DEVNULL)
    (args.work / "benchmark.yaml").write_text(yaml.safe_dump(config))
    command = [*(targets or ["tables"]), "--cores", args.cores, "--configfile", "benchmark.yaml"]
    subprocess.run([sys.executable, "-m", "snakemake", *command], cwd=args.work, check=True)
    return args.work / "results" / config["datasets"][0]["name"]


def read_table(results: Path, name: str) -> pd.DataFrame:
    return pd.read_csv(results / "tables" / f"{name}.tsv", sep="\t", dtype={"category": str})
