"""Name this machine's processor."""

import platform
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
