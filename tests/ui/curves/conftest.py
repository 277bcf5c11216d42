"""The curve editor on its own takes the window's place."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from ui.curves.panel import CurveEditor


@pytest.fixture
def size():
    return 900, 300


@pytest.fixture
def window(qtbot, editing, size):
    editor = CurveEditor(editing)
    editor.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
    qtbot.addWidget(editor)
    editor.resize(*size)
    with qtbot.waitActive(editor):
        editor.show()
        editor.activateWindow()
    QTest.qWait(30)  # For the plots to be laid out.
    return editor
