"""A table of numbers as compressed text, with no loss.

Each of a run's `blocks` has a count of `steps`, and their `data`: base64 of zlib of little-endian
doubles. Each is XORed with its column's value in the row before, if the block has one. The bytes
are ordered by column, then by place in the double, then by step.
"""

import zlib
from base64 import b64decode, b64encode

import numpy as np

from physics.core.params import InputError
from workbench.storage.run_file.columns import Table

MOST_BLOCKS = 1000
LONGEST_BLOCK = 500  # Steps.
MOST_COLUMNS = 10_000
MOST_NUMBERS = 100_000_000  # In a whole file, which bounds the time that it takes to open.


def encoded(table: Table) -> str:
    """The high bytes of a channel hardly change, so they are put together for zlib to find."""
    words = np.ascontiguousarray(table, "<f8").view("<u8")
    changes = words.copy()
    changes[1:] ^= words[:-1]
    planes = changes.view(np.uint8).reshape(*table.shape, 8).transpose(1, 2, 0)
    return b64encode(zlib.compress(planes.tobytes(), 4)).decode()


def decoded(text: str, steps: int, columns: int) -> Table:
    """Never unpacks more than the table has room for."""
    size, unpacker = 8 * steps * columns, zlib.decompressobj()
    try:
        data = unpacker.decompress(b64decode(text, validate=True), size + 1)
    except (ValueError, zlib.error):
        raise InputError("its data is damaged") from None
    if len(data) != size or not unpacker.eof or unpacker.unused_data:
        raise InputError(f"its data is not {steps} steps of {columns} columns")
    planes = np.frombuffer(data, np.uint8).reshape(columns, 8, steps)
    changes = np.ascontiguousarray(planes.transpose(2, 0, 1)).view("<u8")[..., 0]
    return np.bitwise_xor.accumulate(changes).view("<f8")
