"""JsonUtility, for a text that is known when the scripts start, such as a TextAsset's."""

import json

from workbench.scripting.graph.marks import Severity
from workbench.scripting.library.scene.objects import SceneComponent
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.registry import getter, method
from workbench.scripting.runtime.values import Value
from workbench.scripting.world import Data

_DEEPEST = 32


@getter("TextAsset.text")
def text(this: SceneComponent) -> str:
    return this.component.text


@method("JsonUtility.FromJson")
def from_json(run: Run, text: str) -> Value:
    if run.section or not run.type_arguments:
        why = "is followed only while the scripts start"
        return run.unknown("`FromJson`", why, Severity.FAILURE).as_object()
    run.spend(len(text) // 10)
    try:
        tree = json.loads(text, parse_int=str, parse_float=str, parse_constant=str)
    except (ValueError, RecursionError):
        return run.throw("`FromJson`", "is given text that is not JSON, which ends the callback")
    return run.loaded(_as_stored(tree, 0), run.type_arguments[0])


def _as_stored(tree: object, depth: int) -> Data:
    if isinstance(tree, dict) and depth < _DEEPEST:
        return {key: _as_stored(each, depth + 1) for key, each in tree.items() if each is not None}
    if isinstance(tree, list) and depth < _DEEPEST:
        return [_as_stored(each, depth + 1) for each in tree]
    return tree if isinstance(tree, str) else "1" if tree is True else "0"
