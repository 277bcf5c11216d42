"""AlternatePhysicsModel: a script on each wheel, and one for each of the car's systems."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

import numpy as np

from physics.components.aerodynamics import AerodynamicResistance, Wing
from physics.components.anti_roll_bar import AntiRollBar
from physics.components.assists import TractionControl, TractionHelper
from physics.components.car_controller import CarController, DriveType
from physics.components.drivetrain import Drivetrain
from physics.components.input_ramps import InputRamps
from physics.core.params import Model, declared
from physics.parts.axles import corners
from physics.parts.pacejka_settings import Pacejka, PacejkaWheel
from physics.tyres.magic_formula import Lateral, Longitudinal, peak_slips
from workbench.cars.notes import Note, NoteKind
from workbench.unity.bindings import Binding, Part
from workbench.unity.controller import stand_in_controller
from workbench.unity.document import Scalar, UnityObject
from workbench.unity.floats import computed, single
from workbench.unity.hierarchy import Attached, Body
from workbench.unity.nodes import Node
from workbench.unity.poses import numbers_in
from workbench.unity.tutorial.links import linked_node, linked_nodes
from workbench.unity.tutorial.scripted import ScriptedCar

_SIGNATURES = {
    "Wheel": ("suspensionTravel", "a", "b"),
    "CarController": ("throttleTime", "steerTime"),
    "Drivetrain": ("gearRatios", "finalDriveRatio"),
    "AntiRollBar": ("wheel1", "wheel2", "coefficient"),
    "TractionHelper": ("compensationFactor",),
    "Wing": ("liftCoefficient",),
    "AerodynamicResistance": ("coefficients",),
}
_RATIOS = "gearRatios.Array.data["
_SLIP_LIMIT = 0.1  # The slip ratio at which the CarController closes the throttle.
_OUT_OF_REACH = 1000.0  # m/s. The scripts have no cap: gears and drag set the top speed.
_UPRIGHT = 0.999  # The cosine of a tilt that is too small to mention.


def find_pacejka(body: Body) -> "PacejkaCar | None":
    scripts = body.scripts_with(*_SIGNATURES["Wheel"])
    return PacejkaCar(body, [s.node for s in scripts if body.is_on(s)]) if scripts else None


@dataclass
class PacejkaCar(ScriptedCar):
    model = Model.PACEJKA
    scripts: dict[str, list[Attached]] = field(default_factory=dict)  # The enabled ones, by kind.

    def _read_scripts(self) -> None:
        text = "The Car Tutorial's AlternatePhysicsModel, as the Pacejka model with its quirks."
        self.notes.append(Note(NoteKind.READ, text, "pacejka"))
        self._sort_scripts()
        self.anchors += [wing.node for wing in self.scripts["Wing"]]
        controller, drivetrain = self._only("CarController"), self._only("Drivetrain")
        self._read_rigidbody(controller)
        self._take_wheels([self._read_wheel(script) for script in self.scripts["Wheel"]])
        model = Part(Pacejka, {"inertia_factor": 1.0}, unwritable={"": _lacking("CarController")})
        if controller:
            model.read_declared(controller)
        self._take_model(model)
        self._read_group("input_ramps", InputRamps, "CarController", controller)
        self._read_drivetrain(drivetrain, controller)
        self._read_traction_control(controller, self._read_drive_type(drivetrain))
        self._read_bars()
        self._read_wings()
        for name, group in (
            ("traction_helper", TractionHelper),
            ("aerodynamic_resistance", AerodynamicResistance),
        ):
            self._read_group(name, group, group.__name__, self._only(group.__name__))

    def _sort_scripts(self) -> None:
        for kind, signature in _SIGNATURES.items():
            found = self.body.scripts_with(*signature)
            self.known += [script.component for script in found]
            enabled = self.scripts[kind] = [s for s in found if self.body.is_on(s)]
            for script in found:
                text = f"The {kind} script on {script.node.name!r} is disabled, and is left out."
                if not self.body.is_on(script):
                    self._ignore(text, script.component)
            if enabled:
                text = f"{len(enabled)} {kind} scripts." if enabled[1:] else f"The {kind} script."
                self.notes.append(enabled[0].component.note(NoteKind.READ, text))

    def _only(self, kind: str) -> UnityObject | None:
        if len(found := self.scripts[kind]) > 1:
            text = f"Only the first of {len(found)} {kind} scripts is used."
            self._ignore(text, found[1].component)
        return found[0].component if found else None

    def _read_group(self, name: str, group: type, kind: str, script: UnityObject | None) -> Part:
        reason = f"disable the {kind} script in Unity" if script else _lacking(kind)
        part = self.groups[name] = Part(group, unwritable={"": reason})
        if script:
            part.read_declared(script)
        return part

    def _read_wheel(self, script: Attached) -> Part:
        part = self._placed_wheel(script.node)
        part.origin = script.component
        script.component.require("radius")  # No default can stand in for the wheel's size.
        part.read(script.component, "radius", "radius")  # In metres, whatever the object's scale.
        part.read(script.component, "suspension_distance", "suspensionTravel")
        for prefix, group in (
            ("pacejka.", PacejkaWheel),
            ("pacejka.longitudinal.", Longitudinal),
            ("pacejka.lateral.", Lateral),
        ):
            inner = Part(group)
            inner.read_declared(script.component)
            part.values |= {prefix + path: value for path, value in inner.values.items()}
            part.missing |= {prefix + path: key for path, key in inner.missing.items()}
            part.bindings += [replace(b, paths=(prefix + b.paths[0],)) for b in inner.bindings]
        self._note_tilt("Wheel", script)
        return part

    def _note_tilt(self, kind: str, script: Attached) -> None:
        if self.body.pose_of(node := script.node).rotation[1, 1] < _UPRIGHT:
            self._ignore(f"{kind} {node.name!r} is tilted; here it is upright.", script.component)

    def _read_drivetrain(self, script: UnityObject | None, controller: UnityObject | None) -> None:
        part = self._read_group("drivetrain", Drivetrain, "Drivetrain", script)
        if not script:
            return
        if part.missing.pop("shift_speed", None) and controller:
            part.read(controller, "shift_speed", "shiftSpeed")
        elif "shift_speed" not in part.values:
            part.unwritable["shift_speed"] = _lacking("CarController")
        stored = [s for path, s in script.properties.items() if path.startswith(_RATIOS)]
        if len(stored) < 3:
            raise script.error(
                f"gearRatios has {len(stored)} entries; give reverse, neutral and a forward gear"
            )
        reverse, neutral, *forward = stored
        part.read_number("reverse_ratio", reverse, 1.0 if reverse.number() > 0 else -1.0)
        if reverse.number() > 0 or neutral.number() != 0:
            self._ignore(
                "The first two Gear Ratios should be a negative reverse and a neutral of 0. "
                "Here the first drives backwards and the second is neutral all the same.",
                script,
                "drivetrain.gear_ratios",
            )
        part.values["gear_ratios"] = numbers_in(forward)
        part.bindings += [Binding((f"gear_ratios.{i}",), (s,), list) for i, s in enumerate(forward)]
        part.unwritable["gear_ratios"] = (
            f"its Drivetrain has {len(forward)} forward gears; resize Gear Ratios in Unity"
        )

    def _read_drive_type(self, drivetrain: UnityObject | None) -> set[Node]:
        """Gives the wheels that are driven here."""
        every, front = set(self.wheel_nodes), self._front_nodes()
        choices = {
            DriveType.REAR_WHEEL_DRIVE: every - front,
            DriveType.FRONT_WHEEL_DRIVE: front,
            DriveType.FOUR_WHEEL_DRIVE: every,
        }
        listed = set(linked_nodes(self.body, drivetrain, "poweredWheels")) if drivetrain else set()
        drive = next(kind for kind, nodes in choices.items() if listed & every <= nodes)
        part = self.groups["car_controller"] = Part(CarController)
        part.values = {"drive_type": drive, "top_speed": _OUT_OF_REACH}
        part.unwritable = {
            "": "the tutorial's scripts have no such setting",
            "drive_type": "change the Drivetrain's Powered Wheels in Unity",
        }
        if not drivetrain:
            mass = self.groups["rigidbody"].values["mass"]
            part.values |= stand_in_controller(mass, self.wheels).values
            self._guess(
                "The car has no enabled Drivetrain, so its torque is guessed from the mass and "
                "the wheel radius.",
                "car_controller",
            )
        elif listed != choices[drive]:
            self._guess(
                f"The Drivetrain's Powered Wheels match no drive type; {drive.label} is used.",
                "car_controller.drive_type",
            )
        return choices[drive]

    def _read_traction_control(self, controller: UnityObject | None, driven: set[Node]) -> None:
        part = self._read_group("traction_control", TractionControl, "CarController", None)
        if not controller:
            return
        part.switch = controller.find("tractionControl")
        part.unwritable = {
            "": "its CarController has no Traction Control switch",
            "slip_limit": f"the CarController's limit is fixed at a slip ratio of {_SLIP_LIMIT}",
            "cut_time": "the CarController uses Input Ramps' Throttle Release Time",
            "restore_time": "the CarController uses Input Ramps' Throttle Time",
        }
        if not controller.flag("tractionControl", False):
            return
        wheels = [w for w, n in zip(self.wheels, self.wheel_nodes, strict=True) if n in driven]
        tyres = [wheel.pacejka or PacejkaWheel() for wheel in wheels]
        peak = fmean(peak_slips(t.longitudinal, t.lateral).useful_ratio for t in tyres)
        ramps = InputRamps(**self.groups["input_ramps"].values)
        shortest = declared(TractionControl)["cut_time"].spec.limits[0]
        part.values = {
            "slip_limit": single(_SLIP_LIMIT / peak),
            "cut_time": max(ramps.throttle_release_time, shortest),
            "restore_time": max(ramps.throttle_time, shortest),
        }

    def _read_bars(self) -> None:
        part = self._read_group("anti_roll_bar", AntiRollBar, "AntiRollBar", None)
        places = dict(zip(self.wheel_nodes, corners(self.wheels), strict=True))
        bars: dict[str, dict[int, list[Scalar]]] = {"front": {}, "rear": {}}  # Then by axle.
        for bar in self.scripts["AntiRollBar"]:
            ends = [linked_node(self.body, bar.component, key) for key in ("wheel1", "wheel2")]
            one, other = (places.get(node) if node else None for node in ends)
            if one and other and one.axle == other.axle and one.side != other.side:
                axles = bars["front" if one.is_front else "rear"]
                axles.setdefault(one.axle, []).append(bar.component.require("coefficient"))
            else:
                text = "An AntiRollBar that does not span one axle is left out."
                self._ignore(text, bar.component)
        if not any(bars.values()):
            return
        for end, axles in bars.items():
            count = len({c.axle for c in places.values() if c.is_front == (end == "front")})
            if axles:
                _read_sum(part, end, [bar for row in axles.values() for bar in row], count)
                part.unwritable[end] = "disable the AntiRollBar script in Unity"
            else:
                part.values[end] = 0.0
            if axles and count > 1:
                text = f"The {end} anti-roll bars are averaged over {count} axles."
                self.notes.append(Note(NoteKind.IGNORED, text, f"anti_roll_bar.{end}"))

    def _read_wings(self) -> None:
        part = self._read_group("wing", Wing, "Wing", None)
        if not (wings := self.scripts["Wing"]):
            return
        part.unwritable[""] = "disable the Wing script in Unity"
        stored = [wing.component.require("liftCoefficient") for wing in wings]
        _read_sum(part, "lift_coefficient", stored)
        for wing in wings:
            self._note_tilt("Wing", wing)
        if len(wings) == 1:
            self._read_position(part, "position", wings[0].node)
            return
        points = [self.body.pose_of(wing.node).position for wing in wings]
        middle = np.array(_shares(numbers_in(stored))) @ np.array(points)
        part.values["position"] = [computed(number) for number in middle]
        part.unwritable["position"] = f"it has {len(wings)} Wings; move them in Unity"
        text = f"The {len(wings)} Wings act as one, at the centre of their lift."
        self._ignore(text, wings[0].component, "wing")


def _lacking(kind: str) -> str:
    return f"it has no enabled {kind} script for that; add or enable one in Unity"


def _shares(numbers: Sequence[float]) -> list[float]:
    total = sum(numbers)
    cancels = abs(total) <= 1e-6 * max(map(abs, numbers))
    return [1 / len(numbers) if cancels else number / total for number in numbers]


def _read_sum(part: Part, name: str, scalars: Sequence[Scalar], divisor: int = 1) -> None:
    """One field for several scripts' values, which keep their proportions when it changes."""
    numbers = numbers_in(scalars)
    part.keep(name, single(sum(numbers) / divisor), scalars[0])
    change = [share * divisor for share in _shares(numbers)]
    part.bindings.append(Binding((name,), tuple(scalars), lambda new: [new[0] * c for c in change]))
