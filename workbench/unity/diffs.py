"""The unified diff of a file in which lines were changed, but none added or removed.

difflib searches for moved lines: on a large scene that is slow, and among four identical wheels
it can pair the wrong ones.
"""

from io import BytesIO
from itertools import groupby

_CONTEXT = 3


def unified_diff(name: str, before: bytes, after: bytes) -> str:
    if before == after:
        return ""
    pairs = list(zip(BytesIO(before), BytesIO(after), strict=True))
    hunks: list[range] = []
    for index, (old, new) in enumerate(pairs):
        if old != new:
            start = max(index - _CONTEXT, 0)
            if hunks and start <= hunks[-1].stop:
                start = hunks.pop().start
            hunks.append(range(start, min(index + _CONTEXT + 1, len(pairs))))
    lines = [f"--- a/{name}\n", f"+++ b/{name}\n"]
    for hunk in hunks:
        span = f"{hunk.start + 1},{len(hunk)}"
        lines.append(f"@@ -{span} +{span} @@\n")
        for same, group in groupby(pairs[hunk.start : hunk.stop], lambda p: p[0] == p[1]):
            run = list(group)
            lines += [_marked(" " if same else "-", old) for old, _ in run]
            lines += [_marked("+", new) for _, new in run if not same]
    return "".join(lines)


def _marked(mark: str, line: bytes) -> str:
    ending = "" if line.endswith(b"\n") else "\n\\ No newline at end of file\n"
    return mark + line.decode("utf-8", "replace") + ending
