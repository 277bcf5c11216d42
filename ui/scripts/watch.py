"""Reloads a car's scripts when the user saves one of them."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from physics.car.vehicle import Vehicle
from ui.edit_context import EditContext
from ui.scripts.status import broken_text
from ui.tasks import Tasks
from workbench import Car
from workbench.scripting.code import Scripts
from workbench.session.saved_scripts import Reloaded, SavedScripts
from workbench.session.scripts import is_slow_to_show
from workbench.session.slot import CarSlot
from workbench.unity.scripts.reloading import with_code_of

POLL_MILLISECONDS = 200


class ScriptWatch(QObject):
    noted = Signal(str)

    def __init__(self, editing: EditContext) -> None:
        super().__init__(editing)
        self._editing, self._session = editing, editing.session
        self._watches: dict[CarSlot, tuple[int, SavedScripts]] = {}
        self._tasks = Tasks(self)
        self._timer = QTimer(self, interval=POLL_MILLISECONDS)
        self._timer.timeout.connect(self._poll)
        editing.cars_changed.connect(self._follow)
        self._follow()

    def stop(self) -> None:
        self._timer.stop()

    def _follow(self) -> None:
        before, self._watches = self._watches, {}
        for slot in self._session.slots:
            opened, code = slot.document.opened, slot.document.vehicle.code
            if isinstance(code, Scripts):
                was = before.get(slot)
                if not was or (was[0], was[1].code) != (opened, code):
                    was = opened, SavedScripts(code, self._session.prepare)
                self._watches[slot] = was
        if not self._watches:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()

    def _poll(self) -> None:
        for slot, (_, watch) in self._watches.items():
            if slot.scripts.is_reloading != watch.is_compiling:
                slot.scripts.is_reloading = watch.is_compiling
                self._editing.scripts_changed.emit()
            if slot not in self._tasks.pending:
                car = slot.document.car
                done = partial(self._take, slot, watch, car, car.vehicle)
                self._tasks.submit(slot, lambda _, w=watch, c=car: w.look(c), done)  # type: ignore[misc]

    def _take(
        self, slot: CarSlot, watch: SavedScripts, car: Car, ready: Vehicle, news: Reloaded | None
    ) -> None:
        """The new code has been compiled with the values of `ready`."""
        if not news or self._watches.get(slot, (0, None))[1] is not watch:
            return
        if news.car is not car and (edited := slot.document.vehicle) != ready:
            vehicle = with_code_of(news.car.vehicle, edited)
            if is_slow_to_show(vehicle):
                again = partial(self._take, slot, watch, car, edited, news)
                self._tasks.submit(
                    slot, lambda _: self._session.prepare(vehicle), lambda _: again()
                )
                return
        was_broken, slot.scripts.broken = slot.scripts.broken, news.broken
        if news.car is not car:
            slot.document.take_scripts(news.car)
        if news.broken and news.broken != was_broken:
            self.noted.emit(f"Not reloaded. {broken_text(slot)}")
        elif news.changed or (was_broken and not news.broken):
            self.noted.emit(f"Reloaded {', '.join(news.changed) or 'the scripts'}.")
        if news.broken != was_broken:
            self._editing.scripts_changed.emit()
