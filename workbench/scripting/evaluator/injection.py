"""What Zenject and VContainer hand to `[Inject]` members before Awake. Installers do not run."""

import re

from workbench.scripting.csharp.classes import Class
from workbench.scripting.csharp.syntax import Type
from workbench.scripting.evaluator.core import Core
from workbench.scripting.evaluator.instances import field_cell
from workbench.scripting.evaluator.objects import Script
from workbench.scripting.runtime.values import Value

_READS_KEYS = re.compile(rb"Input\.Get(?:Axis|Key)|ReadValue|Keyboard\.current")


def inject(run: Core, script: Script) -> None:
    for cls in reversed(run.project.lineage(script.cls)):
        if b"Inject" not in run.text_of(cls.where.file):
            continue
        for declared in cls.fields.values():
            if "Inject" in declared.attributes and not declared.is_static:
                cell = field_cell(run, script, declared)
                run.flow.write(cell, _service(run, cell.type))
        for method in (each for methods in cls.methods.values() for each in methods):
            if "Inject" in method.attributes:
                run.where = method.syntax.where
                types = (run.resolved(p.type, cls, script.generics) for p in method.parameters)
                run.send(script, method.name, *(_service(run, each) for each in types))


def _service(run: Core, type_: Type) -> Value:
    cls = run.class_of(type_)
    if cls and cls.kind == "interface":
        cls = _keyboard_class(run, cls)
    found = run.script_of(run.type_of(cls)) if cls else None
    why = "is injected in the game, and is not read here"
    return found or run.unknown_called(type_.name, why).as_object()


def _keyboard_class(run: Core, interface: Class) -> Class | None:
    """Of those that implement it, the one that a desktop build would be given."""
    implementing = re.compile(
        rf"class\s+(\w+)\s*:[^{{;]{{0,200}}\b{re.escape(interface.name)}\b".encode()
    )
    for _, text in sorted(run.project.files.texts.items()):
        if interface.name.encode() in text and _READS_KEYS.search(text):
            for name in implementing.findall(text):
                return run.project.find(Type(name.decode()), None)
    return None
