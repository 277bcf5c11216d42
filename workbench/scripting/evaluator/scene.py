"""The world's objects as values, and scripts that stand in for those that the file lacks."""

from collections import ChainMap
from dataclasses import replace
from pathlib import PurePosixPath

from workbench.scripting.csharp.classes import Class
from workbench.scripting.csharp.syntax import Type
from workbench.scripting.evaluator.core import Core, Made
from workbench.scripting.evaluator.instances import BEHAVIOUR, is_behaviour, outside_names
from workbench.scripting.evaluator.objects import Instance, Script
from workbench.scripting.graph.marks import Doubt
from workbench.scripting.graph.nodes import FALSE, TRUE
from workbench.scripting.library.scene.objects import (
    STAND_IN,
    GameObject,
    Lifecycle,
    SceneComponent,
)
from workbench.scripting.remarks import Remark, ScriptError
from workbench.scripting.runtime import registry
from workbench.scripting.runtime.values import Value
from workbench.scripting.world import Component, SceneObject

_CALLBACKS = ("Awake", "OnEnable", "Start", "Update", "LateUpdate", "FixedUpdate")


class Scene:
    def __init__(self, run: Core) -> None:
        self._run = run
        self._objects: dict[str, SceneObject] = {}  # These two are what the scripts have added.
        self._components: dict[str, Component] = {}
        self._classes: dict[str, Class] = {}
        self._made: dict[str, Value] = {}
        run.world = replace(
            run.world,
            objects=ChainMap(self._objects, run.world.objects),  # type: ignore[arg-type]
            components=ChainMap(self._components, run.world.components),  # type: ignore[arg-type]
        )

    def get(self, key: str) -> Value:
        if key not in self._made:
            with self._run.beforehand():
                self._made[key] = self._make(key)
        return self._made[key]

    def made(self, kind: type[Made]) -> list[Made]:
        return [each for each in self._made.values() if isinstance(each, kind)]

    def has_callbacks(self, key: str) -> bool:
        """Whether anything would come of running it."""
        if not isinstance(script := self.get(key), Script):
            return False
        lineage = self._run.project.lineage(script.cls)
        return any(name in each.methods for each in lineage for name in _CALLBACKS)

    def _make(self, key: str) -> Value:
        run = self._run
        if key in run.world.objects:
            return GameObject(run, key)
        if not (component := run.world.components.get(key)):
            return run.unknown("A reference", "leads to nothing that was read").as_object()
        try:
            cls = self._classes.get(key) or (
                component.script and run.project.script_in(component.script)
            )
        except ScriptError as error:
            return run.failed(error).as_object()
        if cls and cls.name not in registry.REPLACED:
            return self._script(key, cls)
        attaching = registry.METHODS.get(f"{component.type}.attach", ())
        if made := next(filter(None, (each(run, key) for each in attaching)), None):
            return made
        made = SceneComponent(run, key)
        if component.script:  # A library's.
            made.type_names = (PurePosixPath(component.script).stem, *made.type_names)
        return made

    def _script(self, key: str, cls: Class) -> Script:
        run, script = self._run, Script.__new__(Script)
        names = outside_names(run, cls)
        if "Object" not in names:  # Its base is a package's.
            is_asset = not run.world.components[key].owner
            names += ("Object",) if is_asset else BEHAVIOUR
        Instance.__init__(script, cls, run.generics_of(cls, run.type_of(cls)), names)
        SceneComponent.__init__(script, run, key)
        script.stored, script.path = script.component.data, script.component.path
        script.script_key = key
        if key.startswith(STAND_IN):
            why = "could not be read from the opened file, so its class's own values stand in"
            script.doubt = Doubt(Remark(f"The {cls.name}", why, cls.where))
        for derive in registry.METHODS.get(f"{names[0]}.derive", ()):
            derive(run, script)
        return script

    def new_object(self, name: str, key: str = "") -> GameObject:
        key = key or f"added {len(self._objects)}"
        self._objects[key] = SceneObject(name, components=(f"{key} transform",))
        self._components[f"{key} transform"] = Component("Transform", key)
        made: GameObject = self.get(key)
        return made

    def _add(self, key: str, cls: Class, owner: GameObject | None) -> Script:
        self._classes[key] = cls
        self._components[key] = Component(
            "MonoBehaviour", owner.key if owner else "", cls.where.file
        )
        if owner:
            owner.component_keys.append(key)
        made: Script = self.get(key)
        return made

    def new_script(self, type_: Type, owner: GameObject) -> Script | None:
        run = self._run
        if not (cls := run.class_of(type_)):
            return None

        def make() -> Script:
            script = self._add(f"added {cls.name} {len(self._components)}", cls, owner)
            script.exists.value = FALSE
            self.run_too(script)
            return script

        script = run.allocate(make)
        run.flow.write(script.exists, TRUE)
        assert script.lifecycle
        script.lifecycle.follow(run)
        return script

    def run_too(self, script: Script) -> None:
        run = self._run
        script.lifecycle = Lifecycle(run, script, run.given.runs.get(script.cls.name))
        run.scripts.append(script)
        run.is_stale = True

    def key_of_class(self, cls: Class) -> str:
        """Of the script or the asset in the file that is of this class, if there is one."""
        run = self._run
        for script in run.scripts:
            if cls in run.project.lineage(script.cls):
                return str(script.key)
        files = {part.file for part in cls.parts}
        keys = (key for key, each in run.given.world.components.items() if each.script in files)
        return next(keys, "") if "Object" in outside_names(run, cls) else ""

    def script_of(self, type_: Type) -> Value:
        run = self._run
        if not (cls := run.class_of(type_)) or cls.kind != "class":
            return None
        return self.get(key) if (key := self.key_of_class(cls)) else self.stand_in(cls)

    def stand_in(self, cls: Class) -> Script:
        key = f"{STAND_IN} {cls.where.file} {cls.full_name}"
        if key not in self._made:
            self._run.given.stand_ins[key] = cls
            owner = (
                self.new_object(cls.name, f"{key} object") if is_behaviour(self._run, cls) else None
            )
            self._add(key, cls, owner)
        made: Script = self._made[key]
        return made
