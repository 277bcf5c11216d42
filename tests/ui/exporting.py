"""Steps through the Export dialog and the review of changes."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel

from ui.export.routes import Route

BOX = QPoint(7, 8)  # Of a tick box or a radio button, which may be far wider than its text.


def go(user, dialog, button):
    user.wait_until(button.isEnabled)
    user.click(button)
    assert not dialog.isVisible()


def by_route(user, route):
    def steps(dialog):
        user.click(dialog.routes[route], BOX)
        user.wait_until(lambda: "Carried" in dialog.summary.toPlainText())
        go(user, dialog, dialog.go_button)

    return steps


def to_file(user, key):
    def steps(dialog):
        dialog.formats.setCurrentIndex(dialog.formats.findData(key))
        by_route(user, Route.FILE)(dialog)

    return steps


def write(user):
    return lambda dialog: go(user, dialog, dialog.write_button)


def export(user, keys="Ctrl+E"):
    user.press(keys)
    user.wait_until(lambda: not user.answers)
    user.wait_until(lambda: not any(each.job for each in user.window.files.values()))
    user.wait_for_files()


def texts(dialog):
    return "\n".join(each.text() for each in dialog.findChildren(QLabel) if each.isVisible())
