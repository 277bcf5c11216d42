"""LayerMask."""

from collections.abc import Sequence

from physics.vm.operations import Op
from workbench.scripting.csharp.syntax import Type
from workbench.scripting.graph.nodes import Kind, Node, constant, operation
from workbench.scripting.library.stored import child
from workbench.scripting.runtime.context import Iterable, Run
from workbench.scripting.runtime.flow import chosen
from workbench.scripting.runtime.registry import Int, method
from workbench.scripting.runtime.values import Struct, Value
from workbench.scripting.world import Data

_BUILT_IN = ("Default", "TransparentFX", "Ignore Raycast", "", "Water", "UI")
_LAYERS = 32


class LayerMask(Struct, defaults=(constant(0),)):
    value: Node


def _names(run: Run) -> Sequence[str]:
    return (*(run.world.layers or _BUILT_IN), *[""] * _LAYERS)[:_LAYERS]


@method("LayerMask.load")
def load(run: Run, data: Data | None, type_: Type, path: str) -> LayerMask:
    """A file has the bits as an unsigned number."""
    bits = data if isinstance(data, str) else child(data, "m_Bits")
    return LayerMask(run.stored_number(bits, Kind.LONG).to(Kind.INT))


@method("LayerMask.from")
def from_int(value: Int) -> LayerMask:
    return LayerMask(value)


@method("int.from")
def to_int(mask: LayerMask) -> Node:
    return mask.value


@method("operator ~")
def invert(mask: LayerMask) -> Node:
    return -1 - mask.value


def _register_operator(sign: str, op: Op, kind: Kind = Kind.INT) -> None:
    @method(f"operator {sign}")
    def operate(a: LayerMask, b: LayerMask) -> Node:
        result = operation(op, kind, a.value, b.value)
        return ~result if sign == "!=" else result


_register_operator("&", Op.BIT_AND)
_register_operator("|", Op.BIT_OR)
_register_operator("^", Op.BIT_XOR)
_register_operator("<<", Op.SHIFT_LEFT)
_register_operator(">>", Op.SHIFT_RIGHT)
_register_operator("==", Op.EQUAL, Kind.BOOL)
_register_operator("!=", Op.EQUAL, Kind.BOOL)


@method("LayerMask.NameToLayer")
def name_to_layer(run: Run, layer_name: str) -> Node:
    """Without the project's list of layers, any name is taken to be a layer: the last."""
    names = _names(run)
    if layer_name and layer_name in names:
        return constant(names.index(layer_name))
    return constant(-1 if run.world.layers else _LAYERS - 1)


@method("LayerMask.LayerToName")
def layer_to_name(run: Run, layer: Int) -> Value:
    return chosen(layer, _names(run))


@method("LayerMask.GetMask")
def mask_of(run: Run, *layer_names: str) -> Node:
    layers = {int(name_to_layer(run, name).known or 0) for name in layer_names}
    return constant(sum(1 << layer for layer in layers - {-1}), Kind.LONG).to(Kind.INT)


@method("LayerMask.GetMask")
def mask_of_array(run: Run, layer_names: Iterable) -> Node:
    return mask_of(run, *(name for _, name in layer_names.entries(run) if isinstance(name, str)))
