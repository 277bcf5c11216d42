"""The manual's pages, as the tests read them."""

import re
from typing import NamedTuple

from tests.places import ROOT

PAGES = {
    file.relative_to(ROOT).as_posix(): file.read_text(encoding="utf-8")
    for file in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
}
_FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)


class Example(NamedTuple):
    language: str
    text: str


def examples_in(page):
    return [
        Example(language or "sh", re.sub(f"(?m)^{indent}", "", text))
        for indent, language, text in _FENCE.findall(PAGES[page])
    ]


def prose_of(page):
    return _FENCE.sub("", PAGES[page])
