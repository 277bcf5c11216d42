from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QLabel, QWidget

from workbench import load
from workbench.cars.notes import ImportReport, Note, NoteKind
from workbench.storage.library import add_preset

MARKUP = "<img src=x>"


def test_no_panel_takes_a_files_text_for_markup(window, user):
    car = load("sedan").with_values({"wheels.all.name": MARKUP})
    report = ImportReport(tuple(Note(kind, MARKUP) for kind in NoteKind), ("rigidbody.mass",))
    car = replace(car, name=MARKUP, description=MARKUP, muted=(MARKUP,), report=report)
    path = add_preset(car, MARKUP).path
    window.document.open(car, path)
    window.session.b.document.open(car.with_values({"wheels.0.name": f"{MARKUP}B"}), None)
    window.files["A"].remember(path)
    for title, dock in window.docks.items():
        dock.show()
        user.show_dock(title)
        window.live.redraw()

    plain, rich = [], []
    for widget in window.findChildren(QWidget):
        rich.append(widget.toolTip())
        if isinstance(widget, QLabel):
            (plain if widget.textFormat() == Qt.PlainText else rich).append(widget.text())
        if isinstance(widget, QAbstractItemView) and (model := widget.model()):
            rich += tips_in(model, widget.rootIndex())
    assert sum(MARKUP in text for text in plain) >= 1
    assert [text for text in rich if MARKUP in text] == []
    assert any("&lt;img" in text for text in rich)


def tips_in(model, parent):
    indices = (model.index(row, column, parent) for row in range(200) for column in range(6))
    for index in indices:
        if index.isValid():
            yield index.data(Qt.ToolTipRole) or ""
