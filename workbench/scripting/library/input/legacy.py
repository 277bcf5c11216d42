"""`Input`, and the two packages that add touch controls to it. Touch is idle."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import attrgetter

from workbench.scripting.graph.marks import Severity
from workbench.scripting.graph.nodes import FALSE, ZERO, Kind, Node, constant, most
from workbench.scripting.library.input.axes import AxisSettings, axis, pressure, settings_of
from workbench.scripting.library.input.buttons import Button, button, key, with_key
from workbench.scripting.library.input.key_names import KEY_CODES, KEY_NAMES, key_named
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.geometry import ORIGIN, Vector2, Vector3
from workbench.scripting.runtime.registry import REPLACED, Int, constants, enum, getter, method
from workbench.scripting.runtime.values import Value

EVERY_AXIS = "Input.hasEveryAxis"  # Pinned, it defines the axes that the defaults lack.
POINTER = "axis:Pointer"  # A press on the screen, from its left edge at -1 to its right at 1.
_WIDTH, _HEIGHT = 1920, 1080
_PACKAGES = ("CrossPlatformInputManager", "SimpleInput")
_MOUSE_BUTTONS = {number: f"Mouse{number}" for number in range(7)}
_READS: dict[str, Callable[[Button], Node]] = {
    "": attrgetter("is_held"),
    "Down": attrgetter("went_down"),
    "Up": attrgetter("went_up"),
}
_AxisRead = Callable[[Run, Sequence[AxisSettings]], Value]

REPLACED.update(_PACKAGES)
enum("KeyCode", **KEY_CODES)
constants("Screen", width=_WIDTH, height=_HEIGHT)
enum("TouchPhase", Began=0, Moved=1, Stationary=2, Ended=3, Canceled=4)
constants(
    "Input",
    touchCount=0,
    touchSupported=False,
    mousePresent=True,
    mouseScrollDelta=Vector2(ZERO, ZERO),
    acceleration=ORIGIN,
    inputString="",
)


def _register_axis_read(name: str, read: _AxisRead) -> None:
    @method(f"Input.{name}", f"CrossPlatformInputManager.{name}")
    def defined(run: Run, axis_name: str) -> Value:
        if entries := settings_of(run, axis_name):
            return read(run, entries)
        what = f'The input axis "{axis_name[:60]}"'

        def fail() -> Value:
            return run.unknown(what, "is not in the Input Manager", Severity.EXCEPTION)

        if run.world.axes is not None:
            return fail()
        # Outside a project nothing says which axes there are, and a working script's are there.
        is_loose = not run.world.unity_version
        why = f"is taken as {str(is_loose).lower()}, because there is no InputManager.asset"
        unknown = replace(run.unknown_called(EVERY_AXIS, why), as_number=constant(is_loose))
        exists = run.condition(unknown)
        return run.flow.branch(exists, lambda: read(run, [AxisSettings(axis_name)]), fail)

    @method(f"SimpleInput.{name}")
    def virtual(run: Run, axis_name: str) -> Value:
        """Its on-screen controls make axes of their own."""
        return read(run, settings_of(run, axis_name) or [AxisSettings(axis_name)])


def _register_button_reads(ending: str, read: Callable[[Button], Node]) -> None:
    def of_axis(run: Run, entries: Sequence[AxisSettings]) -> Node:
        return read(button(run, f"axis:{entries[0].name}", lambda: pressure(run, entries)))

    _register_axis_read(f"GetButton{ending}", of_axis)

    @method(f"Input.GetKey{ending}", f"SimpleInput.GetKey{ending}")
    def by_code(run: Run, key: Int) -> Value:
        return with_key(run, key, KEY_NAMES, read)

    @method(f"Input.GetKey{ending}")
    def by_name(run: Run, name: str) -> Value:
        if found := key_named(name):
            return read(key(run, found))
        return run.unknown(f'The key "{name[:60]}"', "does not exist", Severity.EXCEPTION)

    @method(f"Input.GetMouseButton{ending}", f"SimpleInput.GetMouseButton{ending}")
    def of_mouse(run: Run, button: Int) -> Value:
        if _reads_pointer(run) and run.settled(button) == 0:
            return read(_press(run))
        return with_key(run, button, _MOUSE_BUTTONS, read)


def _reads_pointer(run: Run) -> bool:
    """Elsewhere a click fires or boosts, and must not come with the steering."""
    return b"mousePosition" in run.text_of(run.where.file)


def _press(run: Run) -> Button:
    return button(run, "pointer", lambda: most(run.source("key:Mouse0"), abs(run.source(POINTER))))


@getter("Input.mousePosition")
def mouse_position(run: Run) -> Vector3:
    across = (1.0 + 0.9 * run.source(POINTER)) * (_WIDTH / 2)
    return Vector3(across.to(Kind.FLOAT), constant(_HEIGHT / 2, Kind.FLOAT), ZERO)


_register_axis_read("GetAxis", lambda run, entries: axis(run, entries).smooth.value)
_register_axis_read("GetAxisRaw", lambda run, entries: axis(run, entries).raw.value)
for _ending, _read in _READS.items():
    _register_button_reads(_ending, _read)


def any_key(run: Run) -> Button:
    """Any of our controls. It names no source, so that none is bound for its sake."""

    def level() -> Node:
        names = ("throttle", "handbrake", "steer")
        return sum((abs(run.port(name)) for name in names), run.port("brake")) * 1e9

    return button(run, "any", level)


@getter("Input.anyKey")
def is_any_key_held(run: Run) -> Node:
    return any_key(run).is_held


@getter("Input.anyKeyDown")
def did_any_key_go_down(run: Run) -> Node:
    return any_key(run).went_down


@method("CrossPlatformInputManager.AxisExists", "CrossPlatformInputManager.ButtonExists")
def is_virtual(name: str) -> Node:
    return FALSE
