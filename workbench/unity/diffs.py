"""The unified diff of a file in which lines were changed, added or removed at known places.

difflib searches for moved lines: on a large scene that is slow, and among four identical wheels
it can pair the wrong ones.
"""

from collections.abc import Iterator, Mapping
from io import BytesIO
from itertools import groupby, islice

_CONTEXT = 3
# A line before and after. One that is added or removed has an empty side.
_Row = tuple[bytes, bytes]


def unified_diff(
    name: str, before: bytes, after: bytes, added: Mapping[int, int] | None = None
) -> str:
    """`added` has the number of new lines that follow an old one, by that line's index.

    A negative one is the number of the following lines that are removed.
    """
    if before == after:
        return ""
    rows = list(_rows(before, after, added or {}))
    hunks: list[range] = []
    for index, (old, new) in enumerate(rows):
        if old != new:
            start = max(index - _CONTEXT, 0)
            if hunks and start <= hunks[-1].stop:
                start = hunks.pop().start
            hunks.append(range(start, min(index + _CONTEXT + 1, len(rows))))
    lines, gained, lost = [f"--- a/{name}\n", f"+++ b/{name}\n"], 0, 0
    for hunk in hunks:
        shown = rows[hunk.start : hunk.stop]
        olds, news = (sum(bool(row[side]) for row in shown) for side in (0, 1))
        lines.append(f"@@ -{hunk.start + 1 - gained},{olds} +{hunk.start + 1 - lost},{news} @@\n")
        gained, lost = gained + len(hunk) - olds, lost + len(hunk) - news
        for same, group in groupby(shown, lambda row: row[0] == row[1]):
            run = list(group)
            lines += [_marked(" " if same else "-", old) for old, _ in run if old]
            lines += [_marked("+", new) for _, new in run if new and not same]
    return "".join(lines)


def _rows(before: bytes, after: bytes, added: Mapping[int, int]) -> Iterator[_Row]:
    new_lines, removed = BytesIO(after), 0
    for index, old in enumerate(BytesIO(before)):
        yield old, b"" if removed else new_lines.readline()
        removed = max(removed - 1, 0)
        if (count := added.get(index, 0)) > 0:
            yield from ((b"", new) for new in islice(new_lines, count))
        removed -= min(count, 0)


def _marked(mark: str, line: bytes) -> str:
    return ended(mark + line.decode("utf-8", "replace"))


def ended(line: str) -> str:
    return line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
