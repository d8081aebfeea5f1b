"""A pytest plugin that gives the kernels AVX-512's 64 lanes, on any processor.

LLVM splits the wide vectors into those that the processor has. Only the byte shuffle is named for
its width, so it is replaced by four of 16 bytes, which is how AVX-512 defines it. numba's cache
does not know of the change, so give it a folder of its own.
"""

from signpair.align import vectors

narrow_look_up = vectors.Vectors.look_up


def look_up(self, table, codes):
    narrow, quarters = vectors.Vectors(self.builder, 8, 16), []
    for first in range(0, 64, 16):
        lanes = list(range(first, first + 16))
        quarters.append(
            narrow_look_up(narrow, self.shuffle(table, lanes), self.shuffle(codes, lanes))
        )
    halves = [self.shuffle(quarters[n], list(range(32)), quarters[n + 1]) for n in (0, 2)]
    return self.shuffle(halves[0], list(range(64)), halves[1])


def pytest_load_initial_conftests():
    """The search for doctests imports this file too, so the import alone must change nothing."""
    vectors.WIDTH, vectors.REGISTERS, vectors.Vectors.look_up = 64, 32, look_up
