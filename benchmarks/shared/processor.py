"""Name this machine's processor, and measure how much of its time a command takes."""

import os
import platform
import resource
import subprocess
from pathlib import Path

from signpair.align.vectors import WIDTH
from signpair.jit import processor

# With these variables, numba compiles for AVX2 even on a processor that has AVX-512.
AVX2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+ssse3"}


def processor_name() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return f"{next(names, platform.processor())} ({processor()[1]}, {8 * WIDTH}-bit vectors)"


def cpu_seconds(*command: object, settings: dict[str, str] | None = None) -> float:
    """Run a command on one thread, with `settings` added to its environment."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = os.environ | {"OMP_NUM_THREADS": "1"} | (settings or {})
    subprocess.run(list(map(str, command)), check=True, capture_output=True, env=environment)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
