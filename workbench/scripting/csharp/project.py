"""A project's scripts: which file declares a name, and which class a type means."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from pathlib import PurePosixPath
from time import thread_time

from workbench.scripting import limits
from workbench.scripting.csharp.classes import Class, Field, Method, Property, classes_in
from workbench.scripting.csharp.syntax import Syntax, Type, parse
from workbench.scripting.limits import MOST_FILE_BYTES, MOST_FILES, MOST_PARSED_BYTES
from workbench.scripting.remarks import Remark, ScriptError, Where

_DECLARATION = re.compile(rb"(?:class|struct|interface|enum|record)\s+@?(\w+)")
_EXTENSION = re.compile(rb"(\w+)\s*(?:<[\w\s,]*>)?\s*$")
_THIS = re.compile(rb"\(\s*(?:ref\s+|in\s+)?this\s+\w")
_OTHERS = ("System", "UnityEngine", "UnityEditor")  # Namespaces that are never the user's.
# Networking and other libraries that projects keep as source. They are treated as packages.
_LIBRARY = re.compile(
    rb"^[ \t]*namespace\s+(?:Mirror|Photon|ExitGames|FishNet|Fusion|Unity\.Netcode|Zenject|UniRx"
    rb"|VContainer|Cysharp|DG\.Tweening|FMOD|FMODUnity|TMPro|Cinemachine)\b(?!\.(?:Examples|Demo))",
    re.MULTILINE,
)
_MOST_BASES = 32


@lru_cache(maxsize=2 * MOST_FILES)  # A reload parses only the file that changed.
def _parsed(text: bytes, file: str, symbols: frozenset[str]) -> Syntax | Remark:
    try:
        return parse(text, file, symbols)
    except ScriptError as error:
        return error.remark


class SourceFiles:
    """The text of every script, by its path from the project's folder. It never changes."""

    def __init__(self, texts: Mapping[str, bytes]) -> None:
        self.texts = texts  # Of a file that is past the limit, one byte more than that.
        self._libraries: dict[str, bool] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return SourceFiles, (self.texts,)

    @cached_property
    def declaring(self) -> Mapping[str, list[str]]:
        """The files that seem to declare each type."""
        found = defaultdict(list)
        for file, text in sorted(self.texts.items()):
            for name in dict.fromkeys(_DECLARATION.findall(text)):
                found[name.decode()].append(file)
        return dict(found)

    @cached_property
    def extending(self) -> Mapping[str, list[str]]:
        """The same for extension methods."""
        found = defaultdict(list)
        for file, text in sorted(self.texts.items()):
            for this in _THIS.finditer(text):
                if name := _EXTENSION.search(text[max(this.start() - 80, 0) : this.start()]):
                    found[name[1].decode()].append(file)
        return dict(found)

    def is_library(self, file: str) -> bool:
        if file not in self._libraries:
            self._libraries[file] = bool(_LIBRARY.search(self.texts.get(file, b"")))
        return self._libraries[file]


class Project:
    """Parses a file when it is first needed. Whatever is wrong with one is a ScriptError."""

    def __init__(self, files: SourceFiles, symbols: frozenset[str]) -> None:
        self.files, self._symbols = files, symbols
        self._bytes, self._seconds = 0, 0.0  # Spent on parsing.
        self.opened: dict[str, list[Class] | Remark] = {}
        self._found: dict[tuple[str, str, int, Class | None], Class | None] = {}
        self._lineages: dict[Class, list[Class]] = {}
        self._outside_bases: dict[Class, str] = {}
        self._wholes: dict[tuple[str, int], Class] = {}

    def script_in(self, file: str) -> Class | None:
        """The class that Unity takes a file's components to be."""
        classes = [each for each in self._classes(file) if each.kind == "class"]
        named = [each for each in classes if each.name == PurePosixPath(file).stem]
        found = named or [each for each in classes if each.bases]
        return self._whole(found[0]) if found else None

    def find(self, type_: Type, within: Class | None) -> Class | None:
        """The user's own class that a type means, as it is written inside another."""
        key = type_.name, type_.qualifier, len(type_.arguments), within
        if key not in self._found:
            self._found[key] = None  # A class that is its own base must not be looked for again.
            try:
                self._found[key] = self._search(type_, within)
            except ScriptError:
                del self._found[key]
                raise
        return self._found[key]

    def base_of(self, owner: Class) -> tuple[Class, Type] | None:
        """The user's own base class, and how it is written."""
        for written in owner.bases[:1] if len(owner.parts) == 1 else owner.bases:
            base = self._outside(written, owner)
            if base and base.kind in ("class", "record") and base is not owner:
                return base, written
        return None

    def lineage(self, owner: Class) -> list[Class]:
        """The class and the user's own bases of it, nearest first."""
        if owner not in self._lineages:
            found = [owner]
            while len(found) < _MOST_BASES and (base := self.base_of(found[-1])):
                if base[0] in found:
                    break
                found.append(base[0])
            self._lineages[owner] = found
        return self._lineages[owner]

    def member(self, owner: Class, name: str) -> Field | Property | list[Method] | None:
        """Its own or inherited."""
        for each in self.lineage(owner):
            if (
                found := each.fields.get(name)
                or each.properties.get(name)
                or each.methods.get(name)
            ):
                return found
        return None

    def type_names(self, owner: Class) -> frozenset[str]:
        """Of the class and of all that it derives from or implements, the user's or not."""
        names, waiting, seen = {owner.name}, [owner], {owner}
        while waiting:
            each = waiting.pop()
            for written in each.bases:
                names.add(written.name)
                if (base := self._outside(written, each)) and base not in seen:
                    seen.add(base)
                    waiting.append(base)
        return frozenset(names)

    def outside_base(self, owner: Class) -> str:
        """The base that is not the user's, such as "MonoBehaviour"; empty for a plain class."""
        if owner not in self._outside_bases:
            last = self.lineage(owner)[-1]
            names = (each.name for each in last.bases if not self._outside(each, last))
            classes = (name for name in names if not re.match("I[A-Z]|[oO]bject$", name))
            self._outside_bases[owner] = next(classes, "")
        return self._outside_bases[owner]

    def extensions(self, name: str) -> Iterator[Method]:
        for file in dict.fromkeys(self.files.extending.get(name, ())):
            for owner in self._classes(file):
                for method in owner.methods.get(name, ()):
                    if method.parameters and "this" in method.parameters[0].modifiers:
                        yield method

    def _classes(self, file: str) -> list[Class]:
        if file not in self.opened:
            if self.files.is_library(file):
                return []
            if len(self.opened) >= MOST_FILES:
                raise ScriptError("The car", f"needs over {MOST_FILES} scripts", Where(file))
            try:
                self.opened[file] = classes_in(self._syntax(file))
            except ScriptError as error:
                self.opened[file] = error.remark
        if isinstance(found := self.opened[file], Remark):
            raise ScriptError(found.what, found.why, found.where)
        return found

    def _syntax(self, file: str) -> Syntax:
        if (text := self.files.texts.get(file)) is None:
            raise ScriptError("The script", "is missing", Where(file))
        if len(text) > MOST_FILE_BYTES:
            raise ScriptError("The script", f"is over {MOST_FILE_BYTES >> 20} MB", Where(file))
        if self._bytes + len(text) > MOST_PARSED_BYTES:
            why = f"needs over {MOST_PARSED_BYTES >> 20} MB of scripts"
            raise ScriptError("The car", why, Where(file))
        if self._seconds > limits.MOST_SECONDS:
            why = f"take over {limits.MOST_SECONDS:g} s to parse"
            raise ScriptError("The scripts", why, Where(file))
        start, found = thread_time(), _parsed(text, file, self._symbols)
        self._bytes, self._seconds = self._bytes + len(text), self._seconds + thread_time() - start
        if isinstance(found, Remark):
            raise ScriptError(found.what, found.why, found.where)
        return found

    def _called(self, name: str) -> list[Class]:
        files = self.files.declaring.get(name, ())
        return [each for file in files for each in self._classes(file) if each.name == name]

    def _whole(self, part: Class) -> Class:
        """A partial class with the members of all its parts."""
        if "partial" not in part.modifiers:
            return part
        key = part.full_name, len(part.type_parameters)
        if key not in self._wholes:
            whole = Class(part.parts[0], part.namespace, None, part.imports)
            for other in self._called(part.name):
                if other is not part and (other.full_name, len(other.type_parameters)) == key:
                    whole.parts += other.parts
                    whole.imports.namespaces.extend(other.imports.namespaces)
            self._wholes[key] = whole
        return self._wholes[key]

    def _outside(self, written: Type, owner: Class) -> Class | None:
        """A base, which cannot be one of the class's own or inherited nested types."""
        nested = self._nested(written.name, owner.outer) if not written.qualifier else None
        return nested or self._outermost(written, owner)

    def _nested(self, name: str, within: Class | None) -> Class | None:
        while within:
            for each in self.lineage(within):
                if name in each.nested:
                    return each.nested[name]
            within = within.outer
        return None

    def _search(self, type_: Type, within: Class | None) -> Class | None:
        if within and not type_.qualifier:
            if nested := self._nested(type_.name, within):
                return nested
            if alias := within.imports.aliases.get(type_.name):
                return self._outermost(alias, within)
            for static in within.imports.statics:
                if (owner := self._outermost(static, within)) and type_.name in owner.nested:
                    return owner.nested[type_.name]
        return self._outermost(type_, within)

    def _outermost(self, type_: Type, within: Class | None) -> Class | None:
        if type_.qualifier.partition(".")[0] in _OTHERS:
            return None
        if type_.qualifier:
            before, _, last = type_.qualifier.partition("<")[0].rpartition(".")
            if outer := self.find(Type(last, (), before), within):
                lineage = self.lineage(outer)
                return next((e.nested[type_.name] for e in lineage if type_.name in e.nested), None)
        names = within.namespace.split(".") if within and within.namespace else []
        visible = [".".join(names[:end]) for end in range(len(names), -1, -1)]
        used = within.imports.namespaces if within else []
        visible += [f"{above}.{each}".lstrip(".") for each in used for above in visible]
        ranks = {f"{n}.{type_.qualifier}".strip("."): i for i, n in reversed([*enumerate(visible)])}
        found = [e for e in self._called(type_.name) if e.namespace in ranks or not within]
        # A project may hold two copies of a script; the one nearest in its folders is meant.
        here = PurePosixPath(within.where.file).parts if within else ()
        found.sort(
            key=lambda each: (
                len(each.type_parameters) != len(type_.arguments),
                ranks.get(each.namespace, 0),
                -_shared(here, PurePosixPath(each.where.file).parts),
            )
        )
        return self._whole(found[0]) if found else None


def _shared(a: tuple[str, ...], b: tuple[str, ...]) -> int:
    return next((i for i, pair in enumerate(zip(a, b, strict=False)) if pair[0] != pair[1]), len(a))
