"""Attention with one query in each vector lane.

ESM-2's small models have heads of 16 or 24 dimensions. That is too narrow for torch's blocked
matrix products, which then take a third of the network's time. With the queries in the lanes both
products are one small tile, and the softmax never has to sum across a vector.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from signpair.align.vectors import REGISTERS, WIDTH, Value, Vectors, unpack
from signpair.arrays import Floats
from signpair.jit import compiled, intrinsic

ROWS = 8  # of a tile; a head's width must be a multiple
LANES = WIDTH // 4 * REGISTERS // 16  # so that a tile takes half of the registers

# 2**x on [-0.5, 0.5] to float32's precision, highest power first.
_POWER_OF_TWO = np.polynomial.Chebyshev.interpolate(np.exp2, 5, (-0.5, 0.5))
_COEFFICIENTS = _POWER_OF_TWO.convert(kind=np.polynomial.Polynomial).coef[::-1].tolist()
_SHIFTER = 1.5 * 2**23 + 127  # added to a whole n, it leaves 2**n's exponent in the lowest bits


@compiled
def attend(triples: Floats, output: Floats) -> None:
    """Compute softmax(Q K' / sqrt(width)) V for each head of one sequence.

    `triples` is (length, 3, n_heads, width): queries, keys and values. `output` is
    (length, n_heads, width).
    """
    length, _, heads, width = triples.shape
    padded, scale = -(-length // ROWS) * ROWS, np.float32(1 / math.log(2) / math.sqrt(width))
    keys, values = np.zeros((padded, width), np.float32), np.empty((length, width), np.float32)
    queries, mixed, totals = _lanes(width), _lanes(width), _lanes(1)
    weights = _lanes(padded)
    for head in range(heads):
        for position in range(length):
            for d in range(width):
                keys[position, d] = scale * triples[position, 1, head, d]
                values[position, d] = triples[position, 2, head, d]
        for start in range(0, length, LANES):
            count = min(LANES, length - start)
            for lane in range(count):
                for d in range(width):
                    queries[d, lane] = triples[start + lane, 0, head, d]
            _multiply(keys, queries, weights)
            _exponentiate(weights[:length], totals)
            _multiply(values.T, weights[:length], mixed)
            for lane in range(count):
                share = np.float32(1) / totals[0, lane]
                for d in range(width):
                    output[start + lane, head, d] = share * mixed[d, lane]


@compiled
def _lanes(rows: int) -> Floats:
    """Return (rows, LANES) zeros that start on a cache line."""
    raw = np.zeros(rows * LANES + 16, np.float32)
    start = (64 - np.int64(raw.ctypes.data) % 64) // 4
    return raw[start : start + rows * LANES].reshape(rows, LANES)


class _Floats(Vectors):
    def __init__(self, builder: ir.IRBuilder) -> None:
        super().__init__(builder, 32, LANES)
        self.integers, self.type = self.type, ir.VectorType(ir.FloatType(), LANES)
        self.floor = self.constant(0)

    def multiply_add(self, a: Value, b: Value, c: Value) -> Value:
        return self.call(f"fmuladd.v{LANES}f32", a, b, c)

    def max(self, a: Value, b: Value) -> Value:
        return self.builder.select(self.builder.fcmp_ordered(">", a, b), a, b)

    def power_of_two(self, x: Value) -> Value:
        """Return 2**x for x of at most 0. It stays above 2**-60, since subnormals are very slow."""
        builder, x = self.builder, self.max(x, self.constant(-60))
        whole = self.call(f"rint.v{LANES}f32", x)
        fraction, rounded = builder.fsub(x, whole), builder.fadd(whole, self.constant(_SHIFTER))
        power = self.constant(_COEFFICIENTS[0])
        for coefficient in _COEFFICIENTS[1:]:
            power = self.multiply_add(power, fraction, self.constant(coefficient))
        bits = builder.shl(builder.bitcast(rounded, self.integers), self.integers([23] * LANES))
        return builder.fmul(power, builder.bitcast(bits, self.type))


@intrinsic
def _multiply(_: Any, left: Any, right: Any, product: Any) -> Any:
    """product = left @ right. The last two have LANES columns, and `left` may have any strides."""

    def write(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> None:
        left, right, product = unpack(context, builder, signature, arguments)
        lanes, (rows, inner) = _Floats(builder), cgutils.unpack_tuple(builder, left.shape)
        sums, tile = lanes.variables(ROWS), cgutils.intp_t(ROWS)
        with lanes.loop(builder.udiv(rows, tile)) as number:
            tile_rows = [
                builder.add(builder.mul(number, tile), cgutils.intp_t(r)) for r in range(ROWS)
            ]
            for total in sums:
                builder.store(lanes.floor, total)
            with lanes.loop(inner) as k:
                vector = lanes.load(right.data, k)
                for row, total in zip(tile_rows, sums, strict=True):
                    at = cgutils.get_item_pointer(
                        context, builder, signature.args[0], left, [row, k]
                    )
                    factor = lanes.spread(builder.load(at))
                    builder.store(lanes.multiply_add(factor, vector, builder.load(total)), total)
            for row, total in zip(tile_rows, sums, strict=True):
                lanes.store(builder.load(total), product.data, row)

    return types.void(left, right, product), write


@intrinsic
def _exponentiate(_: Any, scores: Any, totals: Any) -> Any:
    """Replace each score by 2**(score - its lane's highest). `totals` gets each lane's sum."""

    def write(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> None:
        scores, totals = unpack(context, builder, signature, arguments)
        lanes, (rows, _) = _Floats(builder), cgutils.unpack_tuple(builder, scores.shape)
        highest, total = lanes.variables(2)
        builder.store(lanes.load(scores.data), highest)
        with lanes.loop(rows) as row:
            builder.store(lanes.max(builder.load(highest), lanes.load(scores.data, row)), highest)
        with lanes.loop(rows) as row:
            below = builder.fsub(lanes.load(scores.data, row), builder.load(highest))
            lanes.store(weight := lanes.power_of_two(below), scores.data, row)
            builder.store(builder.fadd(builder.load(total), weight), total)
        lanes.store(builder.load(total), totals.data)

    return types.void(scores, totals), write
