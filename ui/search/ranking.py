"""Which entries match what the user has typed, best first."""

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import NamedTuple


class Entry(NamedTuple):
    kind: str  # Such as Field.
    title: str
    run: Callable[[], object]
    detail: str = ""  # Shown beside the title.
    words: str = ""  # What users call it.
    tip: str = ""
    only_with: str = ""  # It is offered only once this word has been typed.


def _words(text: str) -> list[str]:
    """Any dash will do, and a plural or an -ing finds its stem."""
    found = re.findall(r"\d+(?:-\d+)?|[^\W\d_]+", re.sub("[–−]| to (?=\\d)", "-", text.casefold()))
    return [re.sub(r"(?<=\w{3})(?:(?<!s)s|(?<=\w{4})ing)$", "", word) for word in found]


def ranked(entries: Iterable[Entry], query: str) -> list[Entry]:
    """Each word typed must begin a word of the entry. One that begins none may be misspelt."""
    typed = _words(query[:200])
    entries = (e for e in entries if not e.only_with or e.only_with in typed)
    texts = [(e, _words(e.title), _words(e.words), _words(f"{e.kind} {e.tip}")) for e in entries]
    known = {word for _, *lists in texts for words in lists for word in words}
    wanted = [
        word
        if any(each.startswith(word) for each in known)
        else next(iter(get_close_matches(word, known, 1, 0.75)), word)
        for word in typed
    ]

    def score(word: str, *lists: list[str]) -> float:
        return max(
            weight * (1.0 if word in words else 0.6 * any(w.startswith(word) for w in words))
            for weight, words in zip((4, 4, 1), lists, strict=True)
        )

    scored = [([score(word, *lists) for word in wanted], entry) for entry, *lists in texts]
    found = [(sum(scores), entry) for scores, entry in scored if all(scores)]
    return [entry for _, entry in sorted(found, key=lambda pair: -pair[0])]
