"""Reads and rewrites the steps in a run file."""

import json
import zlib
from base64 import b64decode

import numpy as np

from workbench.storage.run_file.blocks import encoded


def columns_in(tree):
    """Read as docs/formats.md says, and not by our reader."""
    parts = []
    for block in tree["blocks"]:
        data = np.frombuffer(zlib.decompress(b64decode(block["data"])), np.uint8)
        words = data.reshape(-1, 8, block["steps"]).transpose(0, 2, 1).copy().view("<u8")[..., 0]
        parts.append(np.bitwise_xor.accumulate(words, axis=1).view("<f8"))
    return dict(zip(tree["columns"], np.hstack(parts), strict=True))


def rewrite(source, path, change):
    tree = json.loads(source.read_text())
    columns = columns_in(tree)
    change(columns)
    table = np.column_stack(list(columns.values()))
    parts = np.split(table, range(250, len(table), 250))
    blocks = [{"steps": len(part), "data": encoded(part)} for part in parts]
    path.write_text(json.dumps(tree | {"columns": list(columns), "blocks": blocks}))
