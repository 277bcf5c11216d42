"""Between our world and the scripts' scene, which is ours turned about y and moved."""

from dataclasses import dataclass

from physics.core.compiling import kernel
from physics.core.vectors import Quat, Vec3, VecSlot, add, sub, vec


@dataclass(slots=True)
class Scene:
    ours: VecSlot  # One point, in our coordinates
    theirs: VecSlot  # and in the scripts'.
    half_sine: float  # Of the turn from ours to theirs.
    half_cosine: float


@kernel
def _turned(s: float, c: float, a: Vec3) -> Vec3:
    sine, cosine = 2.0 * s * c, 1.0 - 2.0 * s * s
    return Vec3(cosine * a.x + sine * a.z, a.y, cosine * a.z - sine * a.x)


@kernel
def _turned_rotation(s: float, c: float, q: Quat) -> Quat:
    return Quat(c * q.x + s * q.z, c * q.y + s * q.w, c * q.z - s * q.x, c * q.w - s * q.y)


@kernel
def their_vector(scene: Scene, ours: Vec3) -> Vec3:
    return _turned(scene.half_sine, scene.half_cosine, ours)


@kernel
def our_vector(scene: Scene, theirs: Vec3) -> Vec3:
    return _turned(-scene.half_sine, scene.half_cosine, theirs)


@kernel
def their_point(scene: Scene, ours: Vec3) -> Vec3:
    return add(vec(scene.theirs), their_vector(scene, sub(ours, vec(scene.ours))))


@kernel
def our_point(scene: Scene, theirs: Vec3) -> Vec3:
    return add(vec(scene.ours), our_vector(scene, sub(theirs, vec(scene.theirs))))


@kernel
def their_rotation(scene: Scene, ours: Quat) -> Quat:
    return _turned_rotation(scene.half_sine, scene.half_cosine, ours)


@kernel
def our_rotation(scene: Scene, theirs: Quat) -> Quat:
    return _turned_rotation(-scene.half_sine, scene.half_cosine, theirs)
