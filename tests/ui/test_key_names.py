"""Hints and the key sheet name each system's own keys."""

import ast
import re
from types import SimpleNamespace

from tests.places import ROOT
from tests.ui.user import activated
from ui import key_names
from ui.window import key_sheet
from workbench.driving.keyboard import Key

# `native` words a hint. The others hand their keys to Qt, which words them itself.
TRANSLATING = {"native", "Action", "opening", "on_car", "row", "QKeySequence", "QShortcut"}


def test_a_mac_s_hints_name_its_own_keys(monkeypatch):
    hint = "Ctrl + Alt + drag, or Alternate (Ctrl+F)"
    monkeypatch.setattr(key_names, "sys", SimpleNamespace(platform="win32"))
    assert key_names.native(hint) == hint
    monkeypatch.setattr(key_names, "sys", SimpleNamespace(platform="darwin"))
    assert key_names.native(hint) == "⌘ + ⌥ + drag, or Alternate (⌘F)"


def test_the_key_sheet_sorts_a_mac_s_chords_and_takes_its_delete_key(window, user, monkeypatch):
    def as_on_a_mac(keys):
        return ", ".join(key.toString().replace("Ctrl+", "⌘") for key in keys)

    monkeypatch.setattr(key_sheet, "_written", as_on_a_mac)
    _, single, chords, _ = key_sheet._columns(window.commands)
    assert "⌘S" in chords["Files and edits"]
    assert "⌘" not in "".join(single["View and time"])

    window.commands["keys"].trigger()
    sheet = window.findChild(key_sheet.KeySheet)
    user.wait_until(lambda: activated(sheet))
    user.click(sheet.buttons[Key.ACCELERATE, 0])
    user.press("Backspace")
    sheet.close()
    assert window.bindings.positions[Key.ACCELERATE] == ("", "Up")


def untranslated(node, caller=""):
    match node:
        case ast.Expr(value=ast.Constant()):  # A docstring.
            return
        case ast.Call(func=ast.Name(id=caller)):
            pass
        case ast.Constant(value=str(text)) if re.search(r"\b(Ctrl|Alt)\b", text):
            if caller != "native" and (caller not in TRANSLATING or " " in text):
                yield text
    for child in ast.iter_child_nodes(node):
        yield from untranslated(child, caller)


def test_no_hint_names_ctrl_or_alt_on_every_system():
    texts = (f.read_text("utf-8") for f in ROOT.glob("ui/**/*.py") if f.stem != "key_names")
    trees = (ast.parse(text) for text in texts if re.search("Ctrl|Alt", text))
    assert [text for tree in trees for text in untranslated(tree)] == []
    assert list(untranslated(ast.parse("Action('a', tip='Hold Alt')"))) == ["Hold Alt"]
