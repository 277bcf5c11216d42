"""The seeded user of random_use.py. Its clicks and keys are the X server's own, through xdotool.

Each kind of action is a generator, and the window's event loop turns at every `yield`.
"""

import random
import shlex
import time
from collections import defaultdict
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QSignalBlocker, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QDialog,
    QDialogButtonBox,
    QDockWidget,
    QFileDialog,
    QLineEdit,
    QMenu,
    QWidget,
)

from workbench.unity.scripts.reloading import script_files_of

TURN_MILLISECONDS = 30
NUMBERS = (
    "0 1 2 3 -1 0.5 0.9 1.3 0.001 0.02 12 45 100 1500 35000 1e6 1e9 1e-9 -1e9 1e400 nan inf 1,5 "
    "2*3 1/0 *=2 +=1 10%"
)
WORDS = ("mass", "rear spring", "wheel", "a", "My Car", "<b>x</b>", "%s {0}", "a/b", "&")
SEARCHES = "add add add field wheel spring friction timestep center torque gear collider drag steer"
KEYS = (
    "Return Return Escape Tab shift+Tab space Up Down Left Right Home End Prior Next Delete F2 "
    "BackSpace Menu ctrl+a ctrl+c ctrl+v ctrl+z ctrl+z ctrl+shift+z p period t r c f x g v l b n m "
    "comma bracketleft bracketright"
)
DRIVING = ("w", "w", "w a", "w d", "s", "a", "d", "w space", "w d space")
SCRIPT_ENDINGS = ("\n// Saved.\n", "\n// Saved again.\n", "\nclass Unfinished {\n", "")
SIZES = ((1366, 768), (1366, 768), (1280, 720), (900, 600))


def _name(widget):
    text = widget.text() if isinstance(widget, QAbstractButton) else ""
    place = widget.parentWidget()
    while place and not (isinstance(place, QDockWidget) or place.isWindow()):
        place = place.parentWidget()
    name = text or widget.objectName() or widget.accessibleName()
    return f"{type(widget).__name__} {name!r} in {place and place.windowTitle()!r}"


class RandomUser(QObject):
    def __init__(self, window, folder, seed, did, xdotool):
        super().__init__(window)
        self.seen = set()  # Workspaces, docks and dialogs.
        self._window, self._folder, self._did, self._xdotool = window, folder, did, xdotool
        self._random = random.Random(seed)
        self._car, self._track = window.document.path, window.session.driving.track
        self._scripts = {file: file.read_bytes() for file in script_files_of(window.document.car)}
        self._commands, self._action = [], iter(())

    def start(self, seconds, then):
        self._end, self._then = time.monotonic() + seconds, then
        self._window.installEventFilter(self)
        self._turn()

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Close:
            event.ignore()
            return True
        return False

    def _turn(self):
        dialog, popup = QApplication.activeModalWidget(), QApplication.activePopupWidget()
        is_over = time.monotonic() > self._end
        if is_over and not (dialog or popup):
            self._window.removeEventFilter(self)
            self._then()
            return
        # Asked for first, as what follows may open a dialog and not return until that is closed.
        QTimer.singleShot(TURN_MILLISECONDS, self, self._turn)
        if is_over:
            (popup or dialog).close()
        elif isinstance(dialog, QFileDialog):
            self._choose_file(dialog)
        else:
            self._step(dialog, popup)

    def _step(self, dialog, popup):
        if (step := next(self._action, self)) is self:
            self._action = self._next_action(dialog, popup)
            step = next(self._action, None)
        if callable(step):
            step()
        elif step:
            print(step, file=self._xdotool, flush=True)

    def _next_action(self, dialog, popup):
        window = self._window
        others = [each for each in window.findChildren(QDialog) if each.isVisible()]
        floating = [
            dock for dock in window.docks.values() if dock.isFloating() and dock.isVisible()
        ]
        top = popup or dialog or self._random.choice(others * 4 + floating + [window] * 3)
        if not popup and not top.isActiveWindow():  # There is no window manager to do it.
            top.raise_()
            top.activateWindow()
        self.seen.add(window.workspaces.current)
        self.seen.update(
            t for t, dock in window.docks.items() if not dock.visibleRegion().isEmpty()
        )
        if popup:
            return self._choose_in(popup)
        weights = {
            self._click: 30,
            self._drag: 12,
            self._scroll: 6,
            self._type: 12,
            self._press: 10,
        }
        if isinstance(top, QDialog):
            self.seen.add(type(top).__name__)
            weights[self._answer] = 25 if len(top.findChildren(QWidget)) > 20 else 200
        else:
            weights |= {self._command: 14, self._switch: 5, self._undo: 3, self._drive: 4}
            weights |= {self._come_back: 2, self._resize: 0.3, self._save_script: 1}
            weights[self._search] = 10
        return self._random.choices(list(weights), list(weights.values()))[0](top)

    def _aim(self, top, kinds=(QWidget,)):
        """A class first, or the many labels and number fields would get nearly every click."""
        by_class = defaultdict(list)
        for widget in (each for kind in kinds for each in top.findChildren(kind)):
            is_shown = widget.isVisible() and widget.window() is top and widget.isEnabled()
            if is_shown and not widget.visibleRegion().isEmpty():
                by_class[type(widget).__name__].append(widget)
        classes = [by_class[name] for name in sorted(by_class)] or [[top]]
        alike = self._random.choices(classes, [len(each) ** 0.5 for each in classes])[0]
        widget = self._random.choice(alike)
        x, y = self._point_in(widget, widget.visibleRegion().boundingRect())
        return f"{_name(widget)} at {x},{y}", f"mousemove {x} {y}"

    def _point_in(self, widget, area):
        x, y = (round(self._random.random() * max(size - 1, 0)) for size in area.size().toTuple())
        return [
            max(0, each) for each in widget.mapToGlobal(area.topLeft() + QPoint(x, y)).toTuple()
        ]

    def _click(self, top):
        name, move = self._aim(top, self._random.choice([(QWidget,), (QAbstractButton,)]))
        how = self._random.choice(["1"] * 7 + ["3", "3", "2", "--repeat 2 --delay 20 1"])
        self._did("click", f"{how} on {name}")
        yield f"{move} click --delay 0 {how}"

    def _drag(self, top):
        name, move = self._aim(top)
        button, held = self._random.choice("111123"), self._random.choice(["", "", "shift", "ctrl"])
        self._did("drag", f"{held} {button} from {name}")
        yield f"{move} {held and f'keydown {held}'} mousedown {button}"
        reach = self._random.choice([5, 30, 200])
        for _ in range(self._random.randint(1, 5)):
            yield "mousemove_relative -- {} {}".format(
                *self._random.choices(range(-reach, reach), k=2)
            )
            if self._random.random() < 0.15:
                yield from self._press(top)
        yield f"mouseup {button} {held and f'keyup {held}'}"

    def _scroll(self, top):
        name, move = self._aim(top)
        button, turns = self._random.choice("455"), self._random.choice([1, 3, 12])
        self._did("wheel", f"{turns} of {button} on {name}")
        yield f"{move} click --repeat {turns} --delay 1 {button}"

    def _type(self, top):
        name, move = self._aim(top, (QLineEdit, QAbstractSpinBox, QAbstractItemView))
        text = self._number() if self._random.random() < 0.8 else self._random.choice(WORDS)
        self._did("type", f"{text!r} into {name}")
        yield f"{move} click --delay 0 1"
        yield "key --delay 0 ctrl+a"
        yield f"type --delay 0 -- {shlex.quote(text)}"
        yield f"key --delay 0 {self._random.choice(['Return', 'Return', 'Tab', 'Escape', 'shift'])}"

    def _search(self, top):
        """For a field that is out of sight, or a component, and then types a value."""
        word, down = self._random.choice(SEARCHES.split()), self._random.randint(0, 8)
        self._did("search", f"{word!r}, {down} down, then {(text := self._number())!r}")
        yield self._window.commands["search"].trigger
        yield f"type --delay 0 {word}"
        yield f"key --delay 0 {'Down ' * down}Return"
        yield from [None] * 3
        if isinstance(QApplication.focusWidget(), QLineEdit):
            yield f"type --delay 0 -- {shlex.quote(text)}"
            yield "key --delay 0 Return"

    def _number(self):
        return self._random.choice(NUMBERS.split())

    def _press(self, top):
        self._did("key", key := self._random.choice(KEYS.split()))
        yield f"key --delay 0 {key}"

    def _drive(self, top):
        self._did("drive", keys := self._random.choice(DRIVING))
        yield self._window.end_typing
        yield partial(self._window.live.set_paused, False)
        yield f"keydown {keys}"
        yield from [None] * self._random.randint(2, 12)
        yield f"keyup {keys}"
        if self._random.random() < 0.5:
            yield partial(self._window.live.set_paused, True)

    def _command(self, top):
        """Each has its turn before any has a second."""
        if not self._commands:
            rows = self._window.commands.rows
            self._commands = self._random.sample(sorted(rows), len(rows))
        while (
            self._commands
            and not (action := self._window.commands[self._commands.pop()]).isEnabled()
        ):
            pass
        self._did("command", action.text())
        yield action.trigger

    def _switch(self, top):
        workspaces = self._window.workspaces
        if self._random.random() < 0.4:
            self._did("key", key := f"ctrl+{self._random.randint(1, len(workspaces.names))}")
            yield f"key --delay 0 {key}"
        else:
            self._did("panel", title := self._random.choice(list(workspaces.docks)))
            yield partial(workspaces.show_dock, title)

    def _undo(self, top):
        name, count = self._random.choice(["undo", "undo", "redo"]), self._random.randint(1, 4)
        self._did(name, f"{count} times")
        yield from [self._window.commands[name].trigger] * count

    def _come_back(self, top):
        """To the two cars and the track that the run is about, which other actions replace."""
        window = self._window
        if not window.session.b.car:
            self._did("command", "Pin as B")
            yield window.commands["pin"].trigger
        elif self._scripts and not window.document.vehicle.code:
            self._did("open", self._car.name)
            yield partial(window.files["A"].open, self._car)
        elif self._track.scene and not window.session.driving.track.scene:
            self._did("open", "the track")
            yield partial(window.tracks.open, self._track.scene.file)

    def _resize(self, top):
        self._did("resize", size := self._random.choice(SIZES))
        yield partial(self._window.resize, *size)

    def _save_script(self, top):
        if self._scripts:
            file, ending = (
                self._random.choice(list(self._scripts)),
                self._random.choice(SCRIPT_ENDINGS),
            )
            self._did("save", f"{file.name} with {ending!r}")
            yield partial(file.write_bytes, self._scripts[file] + ending.encode())

    def _answer(self, dialog):
        boxes = dialog.findChildren(QDialogButtonBox)
        buttons = [b for box in boxes for b in box.buttons() if b.isEnabled() and b.isVisible()]
        if buttons:
            button = self._random.choice(buttons)
            self._did("answer", _name(button))
            yield "mousemove {} {} click --delay 0 1".format(*self._point_in(button, button.rect()))
        else:
            self._did("answer", f"by closing {dialog.windowTitle()!r}")
            yield dialog.close

    def _choose_in(self, popup):
        rows = popup.actions() if isinstance(popup, QMenu) else []
        rows = [row for row in rows if row.isVisible() and not row.isSeparator()]
        if self._random.random() < 0.2:
            self._did("key", "Escape")
            yield "key --delay 0 Escape"
            return
        row = self._random.choice(rows) if rows else QAction()
        x, y = self._point_in(popup, popup.actionGeometry(row) if rows else popup.rect())
        self._did("choose", f"{row.text()!r} at {x},{y}")
        yield f"mousemove {x} {y}"
        yield "click --delay 0 1"

    def _choose_file(self, dialog):
        """It gets no random keys, so that only files in the temporary folder are ever named."""
        self.seen.add("QFileDialog")
        self._action = iter(["mouseup 1 mouseup 2 mouseup 3 keyup shift ctrl w a s d space"])
        if dialog.property("answered") or self._random.random() < 0.15:
            dialog.reject()
            return
        dialog.setProperty("answered", True)
        files = self._folder / "files"
        if dialog.fileMode() is QFileDialog.FileMode.Directory:
            choices = [files, files / "kart", *self._folder.glob("project")]
        elif dialog.acceptMode() is QFileDialog.AcceptMode.AcceptSave:
            choices = [files / f"{name}.{dialog.defaultSuffix()}" for name in ("One", "Two", "a b")]
        else:
            choices = self._files_for(dialog.selectedNameFilter())
        self._did(
            "file", f"{(path := self._random.choice(choices)).name} for {dialog.windowTitle()!r}"
        )
        # Until it has the focus, the field and the list of files rewrite each other.
        for view in dialog.findChildren(QAbstractItemView):
            view.clearSelection()
        with QSignalBlocker(field := dialog.findChild(QLineEdit)):
            field.setText(str(path))
        dialog.accept()

    def _files_for(self, name_filter):
        """Mostly one of a kind that is asked for."""
        own = sorted(each for each in (self._folder / "files").rglob("*") if each.is_file())
        project = sorted((self._folder / "project").rglob("*"))
        fitting = defaultdict(list)
        for file in (each for each in own + project if each.suffix):
            if f"*{file.suffix}" in name_filter and file.is_file():
                fitting[file.suffix].append(file)
        return self._random.choice([own, *list(fitting.values()) * 4])
