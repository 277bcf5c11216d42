"""UnityEngine.Random and System.Random. The draws are ours, and repeat from run to run."""

import math
import zlib

from physics.vm.operations import Op
from workbench.scripting.csharp.syntax import Type
from workbench.scripting.graph.nodes import ZERO, Kind, Node, constant, function
from workbench.scripting.library.mathf import double
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.geometry import Quaternion, Vector2, Vector3
from workbench.scripting.runtime.registry import Float, Int, getter, method
from workbench.scripting.runtime.values import Object, Value

# Park and Miller's generator, whose products are exact in a double.
_MODULUS, _MULTIPLIER = 2**31 - 1, 48_271


class Generator(Object):
    type_names = ("Random",)


def _draw(run: Run) -> Node:
    """A double between 0 and 1. Each line has a seed, so a draw for a sound is sliced away."""
    first = zlib.crc32(str(run.where).encode(errors="replace")) % (_MODULUS - 1) + 1
    seed = run.single(("random", run.where), lambda: run.cell(double(first), Type("double")))
    drawn: Node = seed.value * double(_MULTIPLIER) % double(_MODULUS)
    run.flow.write(seed, drawn)
    return drawn / double(_MODULUS)


@getter("Random.value")
def value(run: Run) -> Node:
    return _draw(run).to(Kind.FLOAT)


@method("Random.Range", "Random.RandomRange")
def real_between(run: Run, min_inclusive: Float, max_inclusive: Float) -> Node:
    return min_inclusive + (max_inclusive - min_inclusive) * value(run)


@method("Random.Range", "Random.RandomRange")
def whole_between(run: Run, min_inclusive: Int, max_exclusive: Int) -> Node:
    span = max_exclusive.to(Kind.DOUBLE) - min_inclusive
    return min_inclusive + (span * _draw(run)).to(Kind.INT)


def _on_circle(run: Run, radius: Node) -> Vector2:
    angle = value(run) * math.tau
    return Vector2(function(Op.COS, angle), function(Op.SIN, angle)) * radius


@getter("Random.insideUnitCircle")
def inside_circle(run: Run) -> Vector2:
    return _on_circle(run, function(Op.SQRT, value(run)))


@getter("Random.onUnitSphere")
def on_sphere(run: Run) -> Vector3:
    height = value(run) * 2.0 - 1.0
    return Vector3(*_on_circle(run, function(Op.SQRT, 1.0 - height * height)).values, height)


@getter("Random.insideUnitSphere")
def inside_sphere(run: Run) -> Vector3:
    return on_sphere(run) * function(Op.POWER, value(run), 1.0 / 3.0)


@getter("Random.rotation", "Random.rotationUniform")
def rotation(run: Run) -> Quaternion:
    share = value(run)
    first, second = (_on_circle(run, function(Op.SQRT, each)) for each in (share, 1.0 - share))
    return Quaternion(*first.values, *second.values)


@method("Random.InitState")
def set_seed(seed: Value) -> None:
    """Unity's sequence for a seed is not published, so ours stays."""


@method("Random.new")
def new_generator(run: Run, seed: Value = ZERO) -> Generator:
    return run.single("generator", Generator)


@method("Random.NextDouble")
def next_double(run: Run, this: Generator) -> Node:
    return _draw(run)


@method("Random.Next")
def next_below(run: Run, this: Generator, max_value: Int | None = None) -> Node:
    return whole_between(run, constant(0), max_value or constant(_MODULUS))


@method("Random.Next")
def next_between(run: Run, this: Generator, min_value: Int, max_value: Int) -> Node:
    return whole_between(run, min_value, max_value)
