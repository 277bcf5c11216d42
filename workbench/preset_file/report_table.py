"""The table in which a preset keeps its import report."""

from dataclasses import asdict
from typing import Any, get_type_hints

from physics.core.params import InputError
from workbench.cars.notes import ImportReport, Note, NoteKind
from workbench.common.trees import require_known

# Earlier releases stored lists of sentences. This is the only code that goes by a note's words.
_SENTENCE_LISTS = ("read", "guessed", "ignored")
_KIND_BY_START = {
    "Unknown scripts are not run": NoteKind.UNKNOWN_SCRIPTS,
    "Joints are ignored (": NoteKind.JOINTS_OF_UNKNOWN_MASS,
}
_NOTE_TYPES = get_type_hints(Note) | {"kind": str}
_DAMAGED = "source.report is damaged; delete that table"


def report_table(report: ImportReport) -> dict[str, Any]:
    notes = [_given(asdict(note) | {"kind": note.kind.value}) for note in report.notes]
    return _given({"guessed_fields": list(report.guessed_fields), "notes": notes})


def report_of(table: object) -> ImportReport:
    if not isinstance(table, dict):
        raise InputError(_DAMAGED)
    require_known(table, ("notes", "guessed_fields", *_SENTENCE_LISTS), "source.report.")
    notes = [
        *(_from_sentence(name, text) for name in _SENTENCE_LISTS for text in _list(table, name)),
        *map(_from_row, _list(table, "notes", dict)),
    ]
    return ImportReport(tuple(notes), tuple(_list(table, "guessed_fields")))


def _given(table: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if value}


def _list(table: dict[str, Any], key: str, of: type = str) -> list[Any]:
    rows = table.get(key, [])
    if not (isinstance(rows, list) and all(isinstance(row, of) for row in rows)):
        raise InputError(_DAMAGED)
    return rows


def _from_row(row: dict[str, Any]) -> Note:
    require_known(row, _NOTE_TYPES, "source.report.notes.")
    is_typed = all(type(value) is _NOTE_TYPES[key] for key, value in row.items())
    if not (is_typed and row.get("kind") in list(NoteKind)):
        raise InputError(_DAMAGED)
    return Note(**{"text": "", **row, "kind": NoteKind(row["kind"])})


def _from_sentence(list_name: str, text: str) -> Note:
    kinds = (kind for start, kind in _KIND_BY_START.items() if text.startswith(start))
    return Note(next(kinds, NoteKind(list_name)), text)
