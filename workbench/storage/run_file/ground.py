"""Which track a run was driven on, and what stands in for a scene that has gone.

`ground` is `proving_ground` or `scene`. For a scene, `scene` has a link to its `file`, the `digest`
of what is solid in it, and the `lowest` height that was driven at, where flat ground stands in.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

from physics.core.params import InputError
from physics.core.vectors import Vec3
from physics.world.ground import Terrain, plane
from workbench.cars.car import UNITY_SUFFIXES
from workbench.common.files import blaming
from workbench.common.progress import Progress
from workbench.common.trees import field, number
from workbench.driving.drive import Drive
from workbench.preset_file.links import link_to, linked_file
from workbench.tracks.proving_ground import PROVING_GROUND
from workbench.tracks.starts import START
from workbench.tracks.track import Place, Track, UserScene
from workbench.unity.track.loading import load_track

SCENE = "scene"


def ground_tree(drive: Drive, run: Path) -> dict[str, Any]:
    if not (scene := drive.track.scene):
        return {"ground": PROVING_GROUND.key}
    body, wheels = drive.recorded()
    heights = body["py"][wheels["grounded"].any(axis=1) | (body["body_contact"] != 0)]
    start = drive.tape.cue_at(drive.tape.last_reset(drive.tape.first)).place or drive.place
    lowest = start.spot.y + float((heights - body["py"][0]).min(initial=0.0))
    link = link_to(scene.file, run)
    return {"ground": SCENE, SCENE: {"file": link, "digest": scene.digest, "lowest": lowest}}


def track_of(tree: dict[str, Any], run: Path, progress: Progress) -> tuple[Track, str]:
    """With what the user should know of it."""
    if (ground := field(tree, "ground", str)) == PROVING_GROUND.key:
        return PROVING_GROUND, ""
    if ground != SCENE:
        raise InputError(f"it was driven on {ground!r:.40}, which this version lacks; upgrade")
    scene = field(tree, SCENE, dict)
    file = linked_file(scene, SCENE, UNITY_SUFFIXES, run)
    with blaming(SCENE):
        digest, spot = field(scene, "digest", str), Vec3(0.0, number(scene, "lowest"), 0.0)
    try:
        track = load_track(file, progress)
    except InputError as error:
        flat = Terrain((replace(plane(), center=spot),))
        track = Track("lost scene", flat, (Place(START, spot),), scene=UserScene(file, digest))
        cause = str(error).removeprefix(f"{file}: ")
        return track, f"Flat ground stands in for its scene, {scene['file']:.200} ({cause})."
    if track.scene and track.scene.digest != digest:
        return track, f"{file.name} has changed since, so driving on may not match the recording."
    return track, ""
