"""The file ids that Unity gives the objects in a model."""

from collections import Counter
from collections.abc import Iterable

from workbench.common.xxhash64 import xxhash64
from workbench.unity.document import ClassId
from workbench.unity.graphics.model_meta import ModelMeta

ROOT = "//RootNode"


def type_name(class_id: ClassId) -> str:
    return class_id.name.title().replace("_", "")


def numbered(names: Iterable[str]) -> list[str]:
    """Repeats get ` 1`, ` 2` and so on."""
    counts, found = Counter[str](), dict[str, None]()
    for name in names:
        while (unique := f"{name} {counts[name]}" if counts[name] else name) in found:
            counts[name] += 1
        found[unique] = None
    return list(found)


class Ids:
    """Ask for a model's objects depth first: those of one name are told apart by their order."""

    def __init__(self, meta: ModelMeta) -> None:
        self._meta, self._counts = meta, Counter[tuple[int, str]]()
        self._given, self._unused = {0}, {key: iter(ids) for key, ids in meta.ids.items()}

    def of_asset(self, class_id: ClassId, name: str) -> int:
        """A mesh or a material."""
        return self._next(class_id, name, name)

    def of_object(self, class_id: ClassId, name: str, path: str) -> int:
        """A GameObject or a component. The root has no path."""
        hashed = listed = name if path else ROOT
        if self._meta.ids_go_by_path:
            part = "" if class_id is ClassId.GAME_OBJECT else type_name(class_id)
            hashed = "/".join(filter(None, (f"{ROOT}/root", path, part)))
        return self._next(class_id, listed, hashed)

    def _next(self, class_id: ClassId, listed: str, hashed: str) -> int:
        old = listed.replace(".", "_")  # As older versions spelt it.
        key = class_id, listed if (class_id, listed) in self._unused else old
        for each in self._unused.get(key) or ():
            if each not in self._given:
                self._given.add(each)
                return each
        self._counts[class_id, hashed] += 1
        words = f"Type:{type_name(class_id)}->{hashed}{self._counts[class_id, hashed] - 1}"
        return xxhash64(words.encode(errors="replace"))
