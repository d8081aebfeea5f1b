"""Vector instructions for numba's intrinsics, at the width of the processor.

numba will not turn a loop into saturating arithmetic or keep a row of vectors in registers. So the
innermost loops are written for LLVM directly, and a Python loop over a list of variables unrolls.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numpy.typing import DTypeLike, NDArray

from signpair.jit import intrinsic, processor

Value = Any  # one of LLVM's

_TRIPLE, _NAME, FEATURES = processor()
ARM = _TRIPLE.startswith(("aarch64", "arm64"))
WIDTH = 64 if "avx512bw" in FEATURES else 32 if "avx2" in FEATURES else 16  # bytes
REGISTERS = 32 if ARM or WIDTH == 64 else 16
ONE_PORT = WIDTH == 64 and not _NAME.startswith("znver")  # for maxima and saturating sums
TILE = 16  # bytes that a shuffle can reach, and so the columns that are transposed at once

_X86_SHUFFLES = {16: "ssse3.pshuf.b.128", 32: "avx2.pshuf.b", 64: "avx512.pshuf.b.512"}


def aligned(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Zeros that start on a cache line, since a vector that straddles two takes two loads."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + 64, np.uint8)
    return raw[-raw.ctypes.data % 64 :][:size].view(dtype).reshape(shape)


class Vectors:
    """Writes operations on vectors of signed integers. Offsets are counted in vectors."""

    def __init__(self, builder: ir.IRBuilder, bits: int = 8, lanes: int | None = None) -> None:
        self.builder, self.bits, self.lanes = builder, bits, lanes or WIDTH * 8 // bits
        self.type = ir.VectorType(ir.IntType(bits), self.lanes)
        self.floor = self.constant(-(2 ** (bits - 1)))

    def constant(self, number: float) -> Value:
        return ir.Constant(self.type, [number] * self.lanes)

    def spread(self, number: Value) -> Value:
        first = self.builder.trunc(number, self.type.element)
        vector = self.builder.insert_element(self.floor, first, ir.IntType(32)(0))
        return self.shuffle(vector, [0] * self.lanes)

    def shuffle(self, vector: Value, order: list[int], second: Value | None = None) -> Value:
        """Pick lanes in this order. Those of a second vector are numbered after the first's."""
        mask = ir.Constant(ir.VectorType(ir.IntType(32), len(order)), order)
        return self.builder.shuffle_vector(vector, vector if second is None else second, mask)

    def at(self, pointer: Value, offset: Value | int) -> Value:
        offset = cgutils.intp_t(offset) if isinstance(offset, int) else offset
        return self.builder.gep(self.builder.bitcast(pointer, self.type.as_pointer()), [offset])

    def load(self, pointer: Value, offset: Value | int = 0) -> Value:
        return self.builder.load(self.at(pointer, offset), align=1)

    def store(self, vector: Value, pointer: Value, offset: Value | int = 0) -> None:
        self.builder.store(vector, self.at(pointer, offset), align=1)

    def variables(self, count: int) -> list[Value]:
        """Each starts at the floor. LLVM moves them into registers."""
        return [cgutils.alloca_once_value(self.builder, self.floor) for _ in range(count)]

    @contextmanager
    def loop(self, count: Value | int) -> Iterator[Value]:
        count = cgutils.intp_t(count) if isinstance(count, int) else count
        with cgutils.for_range(self.builder, count) as loop:
            yield loop.index

    def add(self, a: Value, b: Value) -> Value:
        return self._lanewise("sadd.sat", a, b)

    def subtract(self, a: Value, b: Value) -> Value:
        return self._lanewise("ssub.sat", a, b)

    def max(self, a: Value, b: Value) -> Value:
        return self._lanewise("smax", a, b)

    def max_aside(self, a: Value, b: Value) -> Value:
        """The same, by a comparison and a blend where those run on a port that would be idle.

        The comparison is in assembly, or LLVM would turn the two back into a maximum.
        """
        if not ONE_PORT:
            return self.max(a, b)
        binding.initialize_native_asmparser()
        kind = ir.FunctionType(ir.VectorType(ir.IntType(1), self.lanes), [self.type] * 2)
        code = f"vpcmpgt{'b' if self.bits == 8 else 'w'} $2, $1, $0"
        return self.builder.select(self.builder.asm(kind, code, "=^Yk,v,v", [a, b], False), a, b)

    def min(self, a: Value, b: Value) -> Value:
        return self._lanewise("smin", a, b)

    def table(self, pointer: Value, offset: Value | int) -> Value:
        """The offset-th run of 16 bytes, repeated across a vector for `look_up`."""
        entries = Vectors(self.builder, 8, 16).load(pointer, offset)
        return self.shuffle(entries, [lane % 16 for lane in range(self.lanes)])

    def constant_table(self, entries: list[int]) -> Value:
        """The same for up to 16 numbers that are known when compiling."""
        return ir.Constant(self.type, (entries + [0] * 16)[:16] * (self.lanes // 16))

    def look_up(self, table: Value, codes: Value) -> Value:
        """table[code] in each lane, for bytes from 0 to 15."""
        if ARM:
            return self.call("aarch64.neon.tbl1.v16i8", table, codes)
        if "ssse3" in FEATURES:
            return self.call(f"x86.{_X86_SHUFFLES[self.lanes]}", table, codes)
        found = self.floor
        for lane in map(ir.IntType(32), range(self.lanes)):
            entry = self.builder.extract_element(table, self.builder.extract_element(codes, lane))
            found = self.builder.insert_element(found, entry, lane)
        return found

    def sum_of_look_ups(self, tables: list[Value], codes: list[Value]) -> Value:
        """Add up the entries without saturation, which is quicker. The sum must fit in a byte."""
        return reduce(self.builder.add, map(self.look_up, tables, codes))

    def bits_of(self, comparison: Value) -> Value:
        """Return a 64-bit integer with a bit for each lane where the comparison holds."""
        bits = self.builder.bitcast(comparison, ir.IntType(self.lanes))
        return self.builder.zext(bits, ir.IntType(64))

    def call(self, name: str, *arguments: Value, returns: ir.Type | None = None) -> Value:
        kind = ir.FunctionType(returns or self.type, [argument.type for argument in arguments])
        function = cgutils.get_or_insert_function(self.builder.module, kind, f"llvm.{name}")
        return self.builder.call(function, arguments)

    def _lanewise(self, name: str, a: Value, b: Value) -> Value:
        return self.call(f"{name}.v{self.lanes}i{self.bits}", a, b)


def unpack(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> list[Any]:
    """Return an intrinsic's arguments, with each array's `data` and `shape` at hand."""
    return [
        context.make_array(kind)(context, builder, value)
        if isinstance(kind, types.Array)
        else value
        for kind, value in zip(signature.args, arguments, strict=False)
    ]


@intrinsic
def prefetch(_, array, position):  # type: ignore[no-untyped-def]
    """Start to fetch an element of the flattened array from memory. Any position is safe."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        array, position = unpack(context, builder, signature, arguments)
        address = builder.bitcast(builder.gep(array.data, [position]), cgutils.voidptr_t)
        options = map(cgutils.int32_t, (0, 3, 1))  # to read, to keep, as data
        Vectors(builder).call("prefetch.p0", address, *options, returns=ir.VoidType())

    return types.void(array, types.intp), emit


@intrinsic
def lowest_bit(_, bits):  # type: ignore[no-untyped-def]
    """Return the position of the lowest bit that is set."""

    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.true_bit)

    return types.int64(types.uint64), emit


@intrinsic
def transpose_tile(_, columns, column, codes, places, first, shift):  # type: ignore[no-untyped-def]
    """Fill TILE vectors of `columns`, from `column` on, with a piece of `codes` in each lane.

    Lane k gets the codes that start at places[first + k] + shift.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        v, piece = Vectors(builder), Vectors(builder, 8, TILE)
        columns, column, codes, places, first, shift = unpack(
            context, builder, signature, arguments
        )
        codes, places = builder.gep(codes.data, [shift]), builder.gep(places.data, [first])

        def load(lane: int) -> Value:
            place = builder.load(builder.gep(places, [first.type(lane)]))
            return piece.load(builder.gep(codes, [place]))

        rows = [_joined(v, [load(lane) for lane in range(n, WIDTH, TILE)]) for n in range(TILE)]
        for _ in range(4):  # four perfect shuffles transpose 16 rows
            pairs = zip(rows[: TILE // 2], rows[TILE // 2 :], strict=True)
            rows = [_interleaved(v, a, b, half) for a, b in pairs for half in (0, 1)]
        for number, row in enumerate(rows):
            v.store(row, v.at(columns.data, column), number)

    return types.void(columns, types.intp, codes, places, types.intp, types.intp), emit


def _joined(v: Vectors, pieces: list[Value]) -> Value:
    while len(pieces) > 1:
        order = list(range(2 * pieces[0].type.count))
        pieces = [v.shuffle(a, order, b) for a, b in zip(pieces[::2], pieces[1::2], strict=True)]
    return pieces[0]


def _interleaved(v: Vectors, a: Value, b: Value, half: int) -> Value:
    """Alternate between the lanes of two vectors, over one half of each 16 bytes."""
    lanes = [lane for lane in range(WIDTH) if lane // (TILE // 2) % 2 == half]
    return v.shuffle(a, [lane + side for lane in lanes for side in (0, WIDTH)], b)
