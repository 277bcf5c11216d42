"""The colour and the main texture of a Unity material."""

import re
from collections.abc import Callable
from math import isfinite
from pathlib import Path

from physics.core.vectors import clamp
from workbench.meshes.looks import Paint
from workbench.unity.document import Scalar, UnityObject

BUILT_IN = "0000000000000000f000000000000000"
_ENTRY = re.compile(r"m_SavedProperties\.m_(?:TexEnvs|Floats|Colors)\.Array\.data\[\d+\]\.")
_BLENDED_FROM, _CUT_OUT_FROM = 2501, 2450  # Render queues.
# Shader Graph's and other people's shaders have names of their own.
_OTHER_TEXTURE = re.compile("albedo|base|diffuse|main|^_?texture", re.IGNORECASE)


def _saved(material: UnityObject) -> dict[str, Scalar]:
    """By paths such as `_Color.r`. Before 5.5, an entry had its name as `first`."""
    found, name = {}, ""
    for path, scalar in material.properties.items():
        if entry := _ENTRY.match(path):
            rest = path[entry.end() :]
            name = scalar.text if rest == "first.name" else name
            found[name + rest[6:] if rest.startswith("second") else rest] = scalar
    return found


def paint_of(material: UnityObject, texture_at: Callable[[str], Path | None]) -> Paint:
    """A material keeps the keys of the shaders that it had before, so its shader decides."""
    saved = _saved(material)

    def number(path: str, default: float) -> float:
        value = saved[path].number() if path in saved else default
        return value if isfinite(value) else default

    is_built_in = material.guid("m_Shader") == BUILT_IN
    colour = "_Color" if is_built_in or "_BaseColor.r" not in saved else "_BaseColor"
    red, green, blue, alpha = (clamp(number(f"{colour}.{part}", 1.0), 0.0, 1.0) for part in "rgba")
    used = [path.partition(".")[0] for path in saved if path.endswith(".m_Texture.guid")]
    names = ["_MainTex"]
    if not is_built_in:
        names = ["_BaseMap", "_BaseColorMap", *names, *filter(_OTHER_TEXTURE.search, used)]
    name = next((each for each in names if each in used), "")
    queue = found.integer() if (found := material.find("m_CustomRenderQueue")) else -1
    if is_built_in:
        mode = number("_Mode", 0.0)
        is_blended, is_cut_out = mode >= 2, mode == 1
    else:
        is_blended = bool(number("_Surface", 0.0) or number("_SurfaceType", 0.0))
        is_cut_out = bool(number("_AlphaClip", 0.0) or number("_AlphaCutoffEnable", 0.0))
    is_blended = is_blended or queue >= _BLENDED_FROM
    return Paint(
        (red, green, blue),
        alpha if is_blended else 1.0,
        texture_at(saved[f"{name}.m_Texture.guid"].text.lower()) if name else None,
        (number(f"{name}.m_Scale.x", 1.0), number(f"{name}.m_Scale.y", 1.0)),
        (number(f"{name}.m_Offset.x", 0.0), number(f"{name}.m_Offset.y", 0.0)),
        is_cut_out or is_blended or queue >= _CUT_OUT_FROM,
    )
