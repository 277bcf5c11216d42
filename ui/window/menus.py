"""What each menu holds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from textwrap import shorten
from typing import Any

from PySide6.QtWidgets import QWidget

from ui.actions import Action, Menu
from ui.compare.comparer import Comparer
from ui.dialogs import reporting
from ui.driving.live import LiveDrive
from ui.driving.view_settings import ViewSettings
from ui.edit_context import EditContext
from ui.export.controller import ExportController
from ui.files.file_controller import FileController
from ui.files.recent import recent_files
from ui.files.run_controller import RunController
from ui.surfaces.controller import SurfacesController
from ui.tracks.controller import TrackController
from ui.units import unit_actions
from ui.viewport.camera import Mode
from ui.widgets import literal
from ui.window.workspaces import WORKSPACES, Workspaces
from workbench.session.document import Step
from workbench.session.session import Session
from workbench.session.surfaces import SurfacesStep
from workbench.storage.library import bundled_presets, bundled_title, user_presets
from workbench.tracks.proving_ground import PROVING_GROUND

LONGEST_NAME = 40
SLOW_PACES = {"Half Speed": 0.5, "Quarter Speed": 0.25, "Tenth Speed": 0.1}


def _choice(text: str, choose: Callable[[], object], is_chosen: Callable[[], bool]) -> Action:
    return Action(text.lower().replace(" ", "_"), text, choose, checked=is_chosen)


def _presets(files: FileController) -> Iterator[Action]:
    for preset in bundled_presets() + user_presets():
        name = bundled_title(preset)[0] if preset.is_bundled else preset.name
        yield Action("", literal(name), partial(files.open, preset.path))


def file_menu(
    window: QWidget,
    session: Session,
    all_files: Mapping[str, FileController],
    exports: Mapping[str, ExportController],
    runs: RunController,
    start: list[Action],
) -> Menu:
    def files() -> FileController:
        return all_files[session.selected.letter]

    def on_car(key: str, text: str, run: Callable[[], object], *keys: str, **rest: Any) -> Action:
        """`text` has {} where it names the selected car."""

        def label() -> str:
            slot = session.selected
            name = literal(shorten(slot.document.car.name, LONGEST_NAME, placeholder="…"))
            return text.format(f" {name}" + (f" ({slot.letter})" if session.b.car else ""))

        return Action(key, text.format("").replace("'s", ""), run, keys, label=label, **rest)

    def opening(key: str, text: str, run: Callable[[], object], keys: str, words: str) -> Action:
        def label() -> str:
            return f"{text} as {session.selected.letter}…" if session.b.car else f"{text}…"

        return Action(key, f"{text}…", run, (keys,), label=label, words=words)

    def recent() -> Iterator[Action]:
        for path in (paths := recent_files()):
            yield Action("", literal(str(path)), partial(files().open, path))
        if not paths:
            yield Action("", "No recent files", lambda: None, enabled=lambda: False)

    def check_unity() -> None:
        from ui.files.unity_check import UnityCheck

        check = window.findChild(UnityCheck) or UnityCheck(window)
        check.show()
        check.raise_()

    def has_source() -> bool:
        return bool(files().document.car.source)

    def is_ready() -> bool:
        return bool(session.a.drive)

    def exporter() -> ExportController:
        return exports[session.selected.letter]

    rows: list[Action | Menu | None] = [
        *start,
        opening("open", "Open", lambda: files().choose_and_open(), "Ctrl+O", "prefab scene import"),
        opening(
            "open_project",
            "Open Unity Project",
            lambda: files().choose_project(),
            "Ctrl+Shift+O",
            "folder import game",
        ),
        Menu("Preset as A", partial(_presets, all_files["A"])),
        Menu("Open Recent", recent),
        None,
        on_car("save", "Save{}", lambda: files().save(), "Ctrl+S"),
        on_car("save_as", "Save{} As…", lambda: files().save_as(), "Ctrl+Shift+S"),
        on_car(
            "apply",
            "Apply{} to Unity File…",
            lambda: exporter().apply(),
            "Ctrl+U",
            enabled=has_source,
            words="write back prefab diff",
        ),
        on_car(
            "export",
            "Export{}…",
            lambda: exporter().export(),
            "Ctrl+E",
            button="Export",
            words="unitypackage package prefab onto script c# extras json material",
        ),
        Action("restore", "Restore Backup…", lambda: exporter().restore(), words="undo revert"),
        Action("check_unity", "Check Against My Unity…", check_unity, enabled=is_ready),
        None,
        Action("open_run", "Open Run…", runs.open, enabled=is_ready),
        on_car("save_run", "Save{}'s Run…", runs.save, enabled=is_ready),
        None,
        Action("quit", "Quit", window.close, ("Ctrl+Q",)),
    ]
    return Menu("&File", rows)


def edit_menu(editing: EditContext) -> Menu:
    def row(name: str, *keys: str) -> Action:
        history = partial(editing.session.history, redo=name == "Redo")

        def steps() -> Sequence[Step | SurfacesStep]:
            return history().undo_steps if name == "Undo" else history().redo_steps

        def label() -> str:
            is_of_a_car = editing.other_car and history() is editing.document
            car = f" in {editing.letter}" if is_of_a_car else ""
            return f"{name} {literal(steps()[-1].label)}{car}" if steps() else name

        run = partial(editing.go_back, redo=name == "Redo")
        return Action(name.lower(), name, run, keys, steps, label=label)

    return Menu("&Edit", [row("Undo", "Ctrl+Z"), row("Redo", "Ctrl+Shift+Z", "Ctrl+Y")])


def view_menu(editing: EditContext, view: ViewSettings, workspaces: Workspaces) -> Menu:
    spaces = [
        Action(
            f"workspace_{name.lower()}",
            f"{name} Workspace",
            partial(workspaces.switch_to, name),
            (f"Ctrl+{number}",),
            partial(lambda each: each in workspaces.names, name),
            partial(lambda each: workspaces.current == each, name),
            button=name,
            tip=WORKSPACES[name].tip if name in WORKSPACES else "The layout that you had before",
        )
        for number, name in enumerate(workspaces.names, 1)
    ]
    cameras = [
        _choice(
            mode.value, partial(view.set_camera, mode), partial(lambda m: view.camera is m, mode)
        )
        for mode in Mode
    ]
    units = unit_actions(lambda: editing.units, editing.set_units)
    next_camera = Action("next_camera", "Next Camera", view.next_camera, ("C",))
    return Menu(
        "&View",
        [
            *spaces,
            Menu("&Panels", [dock.toggleViewAction() for dock in workspaces.docks.values()]),
            Action("reset_layout", "Reset Layout", workspaces.reset),
            None,
            Menu("&Camera", [*cameras, None, next_camera]),
            Action("frame", "Frame the Car", view.framing_asked.emit, ("F",)),
            Action("x_ray", "X-Ray", view.toggle_x_ray, ("X",), checked=lambda: view.x_ray),
            Action(
                "generic_body",
                "Generic Body",
                view.toggle_generic_body,
                checked=lambda: view.generic_body,
                tip="Draw our own body in place of the car's model",
                words="mesh model",
            ),
            Menu("&Units", units),
        ],
    )


def drive_menu(
    live: LiveDrive, timeline: list[Action], surfaces: SurfacesController, tracks: TrackController
) -> Menu:
    driving = live.driving
    paces = [
        _choice(text, partial(live.set_pace, pace), partial(lambda p: driving.slow_pace == p, pace))
        for text, pace in SLOW_PACES.items()
    ]
    places = [
        Action(
            f"go_to_{place.name.lower()}",
            place.name,
            partial(live.reset, place),
            shown=lambda: driving.track is PROVING_GROUND,
        )
        for place in PROVING_GROUND.places
    ]
    rows: list[Action | Menu | None] = [
        Action(
            "pause",
            "Pause",
            lambda: live.set_paused(not live.paused),
            ("P",),
            checked=lambda: live.paused,
            icon="pause",
        ),
        Action("step", "Step", live.step, (".",), icon="step"),
        *live.commands(),
        Action(
            "slow_motion",
            "Slow Motion",
            lambda: live.set_pace(driving.slow_pace if driving.pace == 1.0 else 1.0),
            ("T",),
            checked=lambda: driving.pace < 1.0,
            icon="slow-motion",
        ),
        Menu("Slow Motion Rate", paces),
        Action("reset", "Reset", live.reset, ("R",), icon="reset"),
        Menu("&Go To", [*places, *tracks.places(), None, Menu("My Surfaces", surfaces.places)]),
        Menu("Sur&faces", surfaces.commands()),
        Action(
            "mute",
            "Mute",
            lambda: live.set_muted(not live.muted),
            ("M",),
            checked=lambda: live.muted,
            icon="mute",
        ),
        None,
        *timeline,
    ]
    return Menu("&Drive", rows)


def compare_menu(
    window: QWidget,
    session: Session,
    files: dict[str, FileController],
    live: LiveDrive,
    view: ViewSettings,
    comparer: Comparer,
) -> Menu:
    driving = session.driving

    def replace_b(replace: Callable[[], None]) -> None:
        if files["B"].may_discard():
            with reporting(window, "Cannot compare"):
                replace()

    def swap() -> None:
        if not any(each.is_writing() for each in files.values()):
            session.swap()

    def has_b() -> bool:
        return bool(session.b.car)

    rows: list[Action | Menu | None] = [
        *comparer.commands(),
        None,
        Action("pin", "Pin as B", partial(replace_b, session.pin), ("Ctrl+B",)),
        Menu("Preset as B", partial(_presets, files["B"])),
        Action("open_b", "File as B…", files["B"].choose_and_open),
        None,
        Action("split", "Split View", view.toggle_split, ("V",), has_b, lambda: view.is_split),
        Action(
            "same_path",
            "Same Path",
            lambda: live.rejoin(not driving.takes_path),
            ("L",),
            has_b,
            lambda: driving.takes_path,
        ),
        Action("rejoin", "Put B on A", lambda: live.rejoin(driving.takes_path), ("B",), has_b),
        Action("swap", "Swap A and B", swap, ("N",), has_b),
        Action("clear_b", "Clear B", partial(replace_b, session.clear_b), enabled=has_b),
    ]
    return Menu("&Compare", rows)
