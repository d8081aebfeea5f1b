"""Run `signpair` on one core, and measure its cost and the search's share of that."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

RUNNER = """
import json, resource, sys, time
from signpair.cli import main
from signpair.sources import search

def timed(*arguments, best_hits=search.best_hits, **options):
    start = time.process_time()
    found = best_hits(*arguments, **options)
    searches.append(time.process_time() - start)
    return found

searches, search.best_hits = [], timed
if code := main(sys.argv[2:]):
    sys.exit(code)
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
json.dump([time.process_time(), sum(searches), peak], open(sys.argv[1], "w"))
"""


class Cost(NamedTuple):
    seconds: float  # of the processor, start-up included
    search_seconds: float
    peak_gb: float

    def row(self, label: str) -> tuple[object, ...]:
        return label, self.seconds, self.seconds / self.search_seconds, self.peak_gb


COST_HEADER = ["", "CPU seconds", "Times its own search", "Peak memory, GB"]


def signpair(*arguments: object) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        note = Path(folder, "cost.json")
        subprocess.run([sys.executable, "-c", RUNNER, note, *map(str, arguments)], check=True)
        return Cost(*json.loads(note.read_text()))
