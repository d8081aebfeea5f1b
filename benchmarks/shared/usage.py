"""Measure the time and memory of a command."""

import json
import os
import subprocess
import sys
from typing import NamedTuple

# A child inherits its parent's peak memory, so a small process of its own starts the command.
WATCHER = """
import json, resource, subprocess, sys, time
if cap := int(sys.argv[1]):
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
start = time.perf_counter()
subprocess.run(sys.argv[2:], check=True, stdout=subprocess.DEVNULL)
wall, used = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps([used.ru_utime + used.ru_stime, wall, used.ru_maxrss / 2**20]))
"""


class Usage(NamedTuple):
    seconds: float  # of the processor, start-up included
    wall_seconds: float
    peak_gb: float


def usage(*command: object, settings: dict[str, str] | None = None, cap_gb: int = 0) -> Usage:
    """Run a command with `settings` added to its environment, and any cap on its address space."""
    environment = os.environ | {"OMP_NUM_THREADS": "1"} | (settings or {})
    watched = [sys.executable, "-c", WATCHER, str(cap_gb * 2**30), *map(str, command)]
    result = subprocess.run(watched, capture_output=True, text=True, env=environment)
    if result.returncode:
        raise SystemExit(result.stderr)
    return Usage(*json.loads(result.stdout))
