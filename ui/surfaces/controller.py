"""The commands on the ground's surfaces, and keeping the viewport up with them."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog

from ui.actions import Action
from ui.dialogs import reporting
from ui.driving.live import LiveDrive
from ui.edit_context import EditContext
from ui.saving import ask_output, backup_text
from ui.surfaces.notice import GripNotice
from ui.viewport import Viewport
from ui.widgets import literal
from workbench.common.file_names import file_stem
from workbench.export.material import plan_material
from workbench.unity.materials import SUFFIX


class SurfacesController(QObject):
    done = Signal(str)  # For the status bar.
    show_asked = Signal()  # The dock has something new.

    def __init__(self, editing: EditContext, live: LiveDrive, viewport: Viewport) -> None:
        """`editing` follows the selected car."""
        super().__init__(viewport)
        self.editing, self._live, self._viewport = editing, live, viewport
        self.document = editing.session.driving.surfaces
        self.notice = GripNotice(editing)
        viewport.add_banner(self.notice)
        self._folder: Path | None = None  # Of the last material that was opened or exported.
        self._drawn: object = None
        self._places = self.document.now.added_places
        live.shown.connect(self._draw_ground)
        live.plots_due.connect(self.notice.refresh)
        editing.surfaces_changed.connect(self._follow_edit)

    def commands(self) -> list[Action]:
        document = self.document
        return [
            Action(
                "open_material",
                "Open Physics Material…",
                self.choose_and_open,
                button="Open…",
                tip="Lay a patch of a .physicMaterial, and put the car on it. In a scene, "
                "give its values to the selected surface",
            ),
            Action(
                "export_surface",
                "Export Surface…",
                self.export,
                button="Export…",
                tip="Write this surface as a .physicMaterial",
            ),
            Action(
                "duplicate_surface",
                "Duplicate Surface",
                self._duplicate,
                enabled=lambda: document.now.takes_patches,
                button="Duplicate",
                tip="Lay a new patch with this surface's values",
            ),
            Action(
                "remove_surface",
                "Remove Surface",
                document.remove,
                enabled=lambda: document.selected in document.now.added_places,
                button="Remove",
                tip="Take an added surface away. Its file stays",
            ),
            Action(
                "drive_on_surface",
                "Drive on Surface",
                self._go_to_selected,
                enabled=lambda: document.now.place_on(document.selected),
                button="Drive on It",
                tip="Put the car on this surface",
            ),
            Action(
                "revert_surface",
                "Revert Surface",
                document.revert,
                enabled=lambda: document.material != document.original,
                button="Revert",
                tip="Go back to the values that this surface came with",
            ),
            Action(
                "use_own_surfaces",
                "Use My Surfaces",
                document.use_own,
                enabled=lambda: document.is_from_run,
                tip="Drive on your own surfaces, and not the saved run's",
            ),
        ]

    def places(self) -> Iterator[Action]:
        """For Go To."""
        for name, place in self.document.now.added_places.items():
            yield Action("", literal(name), partial(self._live.reset, place))
        yield Action("", "Open Physics Material…", self.choose_and_open)

    def choose_and_open(self) -> None:
        window, kinds = self._viewport.window(), f"Physics materials (*{SUFFIX});;All files (*)"
        name, _ = QFileDialog.getOpenFileName(
            window, "Open Physics Material", str(self._start_folder()), kinds
        )
        if name:
            self.open(Path(name))

    def open(self, path: Path) -> None:
        with reporting(self._viewport.window(), "Cannot open"):
            self.document.open(path)
            self._folder = path.absolute().parent
            if self.document.now.takes_patches:
                self._go_to_selected()
            self.show_asked.emit()
            self.done.emit(f"Opened {path.name} as the surface {self.document.selected}")

    def export(self) -> None:
        window, name = self._viewport.window(), self.document.selected
        start = self._start_folder() / f"{file_stem(name)}{SUFFIX}"
        if path := ask_output(window, f"Export {name}", "Physics material", start):
            with reporting(window, "Cannot export"):
                car = self.editing.document.car
                written = plan_material(self.document.material, car, path).write()
                self._folder = path.parent
                self.done.emit(f"Exported {path.name}{backup_text(written)}")

    def _start_folder(self) -> Path:
        source = self.editing.document.car.source
        return self._folder or (source.file.parent if source else Path.cwd())

    def _duplicate(self) -> None:
        with reporting(self._viewport.window(), "Cannot duplicate"):
            self.document.duplicate()

    def _go_to_selected(self) -> None:
        self._live.reset(self.document.now.place_on(self.document.selected))

    def _follow_edit(self) -> None:
        driving, now = self._live.driving, self.document.now
        before, self._places = self._places, now.added_places
        if driving.place in before.values() and driving.place not in self._places.values():
            driving.reset(now.track.places[0])  # Its patch is gone.
        if self._live.paused:
            self._live.redraw_soon()

    def _draw_ground(self) -> None:
        """Not for an edit of a material, which looks the same, so that skid marks stay."""
        if drive := self._live.drive:
            surfaces = drive.shown_surfaces
            if (drive, surfaces.layout) != self._drawn:
                self._drawn = drive, surfaces.layout
                self._viewport.set_terrain(surfaces.terrain)
