"""Car.js, which makes its WheelColliders at start at the transforms in its two lists."""

from dataclasses import dataclass, field

from physics.components.flip_reset import FlipReset
from physics.core.params import Model
from physics.parts.arcade_settings import Arcade
from workbench.cars.notes import Note, NoteKind
from workbench.common.rounding import significant
from workbench.unity.bindings import Part
from workbench.unity.controller import MILE_AN_HOUR
from workbench.unity.hierarchy import Attached, Body
from workbench.unity.tutorial.links import linked_nodes
from workbench.unity.tutorial.scripted import ScriptedCar

# A wheel's radius as a share of the wheelbase: the least and most that are believed, and a coupé's.
_SMALLEST, _LARGEST, _USUAL = 0.06, 0.3, 0.13


def find_arcade(body: Body) -> "ArcadeCar | None":
    """The first enabled Car.js, or else a disabled one: without it there is no car to open."""
    scripts = body.scripts_with("suspensionSpringFront", "frontWheels", "rearWheels")
    if not scripts:
        return None
    script = max(scripts, key=body.is_on)
    nodes = [linked_nodes(body, script.component, key) for key in ("frontWheels", "rearWheels")]
    return ArcadeCar(body, list(dict.fromkeys(nodes[0] + nodes[1])), script=script)


@dataclass
class ArcadeCar(ScriptedCar):
    model = Model.ARCADE
    script: Attached = field(kw_only=True)

    def _read_scripts(self) -> None:
        script = self.script.component
        self.known.append(script)
        text = "The Car Tutorial's Car.js, as the arcade model with its quirks."
        self.notes.append(script.note(NoteKind.READ, text, "arcade"))
        if not self.body.is_on(self.script):
            self._ignore("Car.js is disabled in the file; it is used all the same.", script)
        arcade, flip_reset = Part(Arcade), Part(FlipReset)
        arcade.read_declared(script, skip=("top_speed",))
        arcade.read_number("top_speed", script.require("topSpeed"), MILE_AN_HOUR)
        self._take_model(arcade)
        flip_reset.read_declared(script)
        flip_reset.unwritable[""] = "Car.js always resets a rolled car; lengthen its Reset Time"
        self.groups["flip_reset"] = flip_reset
        self._read_rigidbody(script)
        self._read_wheels()
        if set(linked_nodes(self.body, script, "frontWheels")) != self._front_nodes():
            self._ignore(
                "Car.js's Front Wheels are not the wheels at the front. Here their positions "
                "decide which get the front spring and the steering.",
                script,
            )

    def _read_wheels(self) -> None:
        parts = [self._placed_wheel(node) for node in self.wheel_nodes]
        heights, lengths = (
            [part.values[f"transform.position.{axis}"] for part in parts] for axis in "yz"
        )
        wheelbase = max(max(lengths) - min(lengths), 0.1)
        # Most models stand on their origin, which puts each hub one radius above it.
        stands = all(_SMALLEST <= height / wheelbase <= _LARGEST for height in heights)
        for index, part in enumerate(parts):
            part.values["radius"] = significant(heights[index] if stands else _USUAL * wheelbase, 3)
            part.unwritable["radius"] = "Car.js takes it from the tyre's mesh; resize that in Unity"
            self.guessed_fields.append(f"wheels.{index}.radius")
        basis = "the wheels' height above the car's origin" if stands else "the wheelbase"
        text = (
            f"The wheel radius is guessed from {basis}. Car.js takes it from the tyre's mesh, "
            "which is not in the file."
        )
        self.notes.append(Note(NoteKind.GUESSED, text, "wheels.all.radius"))
        self._take_wheels(parts)
        text = f"The positions of the {len(parts)} wheels that Car.js lists."
        self.notes.append(self.script.component.note(NoteKind.READ, text, "wheels"))
