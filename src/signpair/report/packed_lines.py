"""Lines of JSON that are compressed as they arrive, so that they take little memory or room."""

import base64
import zlib

from pydantic import TypeAdapter

_to_json = TypeAdapter(tuple[object, ...]).dump_json  # This is faster than the json module.


class PackedLines:
    """Each line is a JSON array. `unpack` in templates/browser/unpack.js reads the lines back."""

    def __init__(self) -> None:
        self._compressor = zlib.compressobj()
        self._packed = bytearray()
        self.count = 0

    @property
    def size(self) -> int:
        """The compressed size in bytes, less some tens of kilobytes that the compressor holds."""
        return len(self._packed)

    def add(self, *values: object) -> int:
        """Append a line, and return its number."""
        self._packed += self._compressor.compress(_to_json(values) + b"\n")
        self.count += 1
        return self.count - 1

    def base64(self) -> str:
        return base64.b64encode(self._packed + self._compressor.copy().flush()).decode()
