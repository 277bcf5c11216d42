"""The name of the scene that the car is in, which scripts ask so as to sit still in a menu."""

import re
from dataclasses import replace

from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.registry import getter, method
from workbench.scripting.runtime.values import Object, Value

_COMPARED = re.compile(rb'(?i:scene)[\w().]{0,100}\s{0,100}[=!]=\s*"([^"\n]{1,80})"')
_NO_DRIVING = re.compile("menu|lobby|garage|title|select|load|splash|shop|intro", re.IGNORECASE)


class ActiveScene(Object):
    type_names = ("Scene",)


@method("SceneManager.GetActiveScene")
def active_scene(run: Run) -> Value:
    return run.single("active scene", ActiveScene)


@getter("Scene.name")
def scene_name(run: Run, this: ActiveScene) -> Value:
    """A prefab is taken to be in the first scene that its script names and that is no menu."""
    if run.world.scene:
        return run.world.scene
    names = (
        each.decode(errors="replace") for each in _COMPARED.findall(run.text_of(run.where.file))
    )
    name = next((each for each in names if not _NO_DRIVING.search(each)), None)
    why = f'is taken as "{name}"' if name else "is not known, since a prefab was opened"
    return replace(run.unknown_called("Scene.name", why), as_text=name)
