"""Reading the members of one of Unity's values from a file's data, which may lack any of them."""

from collections.abc import Mapping

from workbench.scripting.graph.nodes import Kind, Node
from workbench.scripting.runtime.context import Run
from workbench.scripting.world import Data


def child(data: Data | None, key: str) -> Data | None:
    return data.get(key) if isinstance(data, Mapping) else None


def below(path: str, name: str) -> str:
    """Empty where the car has no fields for the value."""
    return f"{path}.{name}" if path else ""


def stored_member(run: Run, data: Data | None, key: str, kind: Kind, path: str) -> Node:
    return run.stored_number(child(data, key), kind, below(path, key))
