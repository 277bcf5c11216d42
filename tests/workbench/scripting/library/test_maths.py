"""Each of Unity's rules against numbers that were worked out by hand."""

from math import pi, sqrt

import numpy as np
import pytest

from tests.workbench.scripting.harness import bench, results
from tests.workbench.scripting.library.snippets import value_of

HALF = sqrt(0.5)
DECAY = 1 / (1 + 1 + 0.48 + 0.235)  # SmoothDamp's, where ω·dt is 1.

NUMBERS = {
    "Mathf.Lerp(2f, 6f, 0.25f)": 3,
    "Mathf.Lerp(2f, 6f, 1.5f)": 6,
    "Mathf.LerpUnclamped(2f, 6f, 1.5f)": 8,
    "Mathf.InverseLerp(10f, 2f, 8f)": 0.25,
    "Mathf.InverseLerp(2f, 10f, -1f)": 0,
    "Mathf.InverseLerp(2f, 2f, 5f)": 0,
    "Mathf.SmoothStep(0f, 32f, 0.25f)": 5,
    "Mathf.SmoothStep(0f, 32f, 2f)": 32,
    "Mathf.Sign(0f)": 1,
    "Math.Sign(0f)": 0,
    "math.sign(-3f)": -1,
    "new Vector3(Mathf.Round(2.5f), Mathf.Round(3.5f), Mathf.RoundToInt(-0.5f))": (2, 4, 0),
    "Math.Round(2.5f, MidpointRounding.AwayFromZero)": 3,
    "Math.Round(1.256f, 2)": 1.26,
    "new Vector2(Mathf.FloorToInt(-1.5f), Mathf.CeilToInt(-1.5f))": (-2, -1),
    "new Vector2(Convert.ToInt32(2.7f), (int)2.7f)": (3, 2),
    "Mathf.Clamp(7 * one, 0, 5) / 2": 2,
    "Mathf.Clamp(7f, 0, 5) / 2": 2.5,
    "Mathf.Clamp(1f, 4f, 2f)": 4,
    "Mathf.Max(1f, 7f, 3f) + Mathf.Min(new[] { 4f, 2f, 9f })": 9,
    "Mathf.MoveTowards(1f, 5f, 1.5f)": 2.5,
    "Mathf.MoveTowards(1f, 5f, 9f)": 5,
    "Mathf.MoveTowards(1f, 5f, -1f)": 0,
    "Mathf.Repeat(-1f, 3f)": 2,
    "Mathf.PingPong(4f, 3f)": 2,
    "Mathf.DeltaAngle(1080f, 90f)": 90,
    "Mathf.DeltaAngle(10f, 350f)": -20,
    "Mathf.LerpAngle(350f, 10f, 0.75f)": 365,
    "Mathf.MoveTowardsAngle(10f, 350f, 5f)": 5,
    "Mathf.Approximately(1f, 1.0000001f) && !Mathf.Approximately(0f, 0.0000001f)": 1,
    "Mathf.Pow(3f, 2) + Mathf.Pow(4f, 0.5f) + Mathf.Log(8f, 2f) + Mathf.Log10(100f)": 16,
    "Mathf.Atan2(1f, -1f) * Mathf.Rad2Deg": 135,
    "Mathf.Atan(1f) + Mathf.Acos(0f) + Mathf.Asin(0.5f)": pi * 11 / 12,
    "float.IsNaN(Mathf.Sqrt(-1f)) && float.IsInfinity(1f / 0f)": 1,
    "math.remap(0f, 10f, 100f, 200f, 15f)": 250,
    # ω = 2, so the gap of -8 gives a push of 2 × -8 × 0.5.
    "float v = 0; float x = Mathf.SmoothDamp(0f, 8f, ref v, 1f, Mathf.Infinity, 0.5f);"
    "new Vector2(x, v)": (8 - 16 * DECAY, 16 * DECAY),
    "float v = 0; Mathf.SmoothDamp(0f, 8f, ref v, 1f, 2f, 0.5f)": 2 - 4 * DECAY,
    "float v = 99; new Vector2(Mathf.SmoothDamp(0f, 8f, ref v, 1f, 99f, 0.5f), v)": (8, 0),
    "float v = 0; Mathf.SmoothDampAngle(0f, 352f, ref v, 1f, 99f, 0.5f)": 16 * DECAY - 8,
}
VECTORS = {
    "new Vector3(0f, 3f, 4f).normalized": (0, 0.6, 0.8),
    "new Vector3(0.000009f, 0f, 0f).normalized": (0, 0, 0),
    "new Vector3(0.000011f, 0f, 0f).normalized": (1, 0, 0),
    "new Vector3(0.000009f, 0f, 0f) == Vector3.zero": 1,
    "new Vector3(0.000011f, 0f, 0f) == Vector3.zero": 0,
    "new Vector3(0.000009f, 0f, 0f).Equals(Vector3.zero)": 0,
    "Vector3.Cross(Vector3.up * 2f, Vector3.forward)": (2, 0, 0),
    "Vector3.Lerp(Vector3.zero, Vector3.one, 3f)": (1, 1, 1),
    "Vector3.Slerp(Vector3.right, Vector3.up * 3f, 0.5f)": (2 * HALF, 2 * HALF, 0),
    "Vector3.Slerp(Vector3.right, Vector3.up, 2f)": (0, 1, 0),
    "Vector3.Slerp(Vector3.zero, Vector3.up, 0.5f)": (0, 0.5, 0),
    "Vector3.Slerp(Vector3.forward, Vector3.back, 0.5f).magnitude": 1,
    "Vector3.RotateTowards(Vector3.right, Vector3.up * 5f, Mathf.PI / 6f, 1f)": (sqrt(3), 1, 0),
    "Vector3.RotateTowards(Vector3.right, Vector3.right * 5f, 1f, 0f)": (1, 0, 0),
    "Vector3.MoveTowards(Vector3.zero, new Vector3(0f, 6f, 8f), 5f)": (0, 3, 4),
    "Vector3.MoveTowards(Vector3.one * 1f, Vector3.one, 0f)": (1, 1, 1),
    "Vector3.ClampMagnitude(new Vector3(0f, 6f, 8f), 5f)": (0, 3, 4),
    "Vector3.ClampMagnitude(Vector3.up * 0f, 5f)": (0, 0, 0),
    "Vector3.ProjectOnPlane(new Vector3(1f, 2f, 3f), Vector3.up * 5f)": (1, 0, 3),
    "Vector3.Project(new Vector3(1f, 2f, 3f), Vector3.up * 0f)": (0, 0, 0),
    "Vector3.Reflect(new Vector3(1f, -2f, 0f), Vector3.up)": (1, 2, 0),
    "Vector3.SignedAngle(Vector3.forward, Vector3.left * 2f, Vector3.up)": -90,
    "Vector3.Angle(Vector3.forward, Vector3.left * 0f)": 0,
    "Vector2.SignedAngle(Vector2.right, new Vector2(1f, 1f))": 45,
    "Vector2.Perpendicular(new Vector2(1f, 2f)) * new Vector2(2f, 3f)": (-4, 3),
    "Vector2 flat = new Vector3(3f, 4f, 9f); Vector3 back = flat; back": (3, 4, 0),
    "Vector2.Distance(new Vector3(3f, 4f, 9f), Vector3.zero)": 5,
    "var v = Vector3.one; v[one] = 5f; v.Scale(new Vector3(2f, 2f, 3f)); v.x += v[2]; v": (
        5,
        10,
        3,
    ),
    "var v = Vector3.one; v.Set(0f, 0f, 7f); v.Normalize(); v": (0, 0, 1),
    "Vector3 a = Vector3.up * 2f, b = new Vector3(3f, 3f, 0f);"
    "Vector3.OrthoNormalize(ref a, ref b); a + b": (1, 1, 0),
    "var v = Vector3.zero; Vector3.SmoothDamp(v, new Vector3(0f, 6f, 8f), ref v, 1f, 5f, 0.5f)": (
        (0, 3 - 6 * DECAY, 4 - 8 * DECAY)
    ),
    "new Ray(Vector3.one, Vector3.down * 4f).GetPoint(3f)": (1, -2, 1),
    "new Plane(Vector3.up, Vector3.one * 2f).GetDistanceToPoint(Vector3.up * 5f)": 3,
    "var b = new Bounds(Vector3.zero, Vector3.one * 2f); b.Encapsulate(Vector3.up * 5f);"
    "b.size + b.center": (2, 8, 2),
    "LayerMask mask = 5 * one; (mask & 1 << 2) + ~mask + mask.value": 3,
    'LayerMask.GetMask("Water", "Default") + LayerMask.NameToLayer("UI")': 22,
}
ROTATIONS = {
    "Quaternion.Euler(0f, 90f, 0f) * Vector3.forward": (1, 0, 0),
    # Z takes right to up, X takes that forward, and Y takes that to the right.
    "Quaternion.Euler(90f, 90f, 90f) * Vector3.right": (1, 0, 0),
    "Quaternion.Euler(90f, 0f, 90f) * Vector3.right": (0, 0, 1),
    "Quaternion.Euler(-10f, 380f, -30f).eulerAngles": (350, 20, 330),
    "Quaternion.Euler(120f, 0f, 0f).eulerAngles": (60, 180, 180),
    "Quaternion.Euler(90f, 50f, 20f).eulerAngles": (90, 30, 0),
    "(Quaternion.Euler(7f, 33f, 0f) * Quaternion.Euler(-7f, 0f, 0f)).eulerAngles": (0, 33, 0),
    "var q = Quaternion.identity; q.eulerAngles = Vector3.up * 90f; q": (0, HALF, 0, HALF),
    "Quaternion.AngleAxis(90f, Vector3.right * 3f)": (HALF, 0, 0, HALF),
    "Quaternion.AngleAxis(90f, Vector3.right * 0f)": (0, 0, 0, 1),
    "Quaternion.Inverse(Quaternion.Euler(0f, 90f, 0f)) * Vector3.forward": (-1, 0, 0),
    "Quaternion.LookRotation(new Vector3(1f, 0f, -1f)).eulerAngles": (0, 135, 0),
    "Quaternion.LookRotation(Vector3.back * 1f) * Vector3.one": (-1, 1, -1),
    "Quaternion.LookRotation(Vector3.back * 1f, Vector3.down) * Vector3.one": (1, -1, -1),
    "Quaternion.LookRotation(Vector3.forward * 1f, Vector3.down) * Vector3.one": (-1, -1, 1),
    "Quaternion.LookRotation(Vector3.up * 1f) * Vector3.one": (1, 1, -1),
    "Quaternion.LookRotation(Vector3.up * 0f)": (0, 0, 0, 1),
    "Quaternion.FromToRotation(Vector3.up * 2f, Vector3.right)": (0, 0, -HALF, HALF),
    "Quaternion.FromToRotation(Vector3.up * 1f, Vector3.down) * Vector3.up": (0, -1, 0),
    "Quaternion.Angle(Quaternion.Euler(0f, 350f, 0f), Quaternion.Euler(0f, 50f, 0f))": 60,
    "Quaternion.Slerp(Quaternion.identity, Quaternion.Euler(0f, 240f, 0f), 0.25f).eulerAngles": (
        (0, 330, 0)
    ),
    "Quaternion.Slerp(Quaternion.identity, Quaternion.Euler(0f, 40f, 0f), 3f).eulerAngles.y": 40,
    "Quaternion.Slerp(Quaternion.identity, Quaternion.identity, 0.3f)": (0, 0, 0, 1),
    "Quaternion.Lerp(Quaternion.identity, new Quaternion(0f, 1f, 0f, 0f), 0.25f)": (
        (0, 1 / sqrt(10), 0, 3 / sqrt(10))
    ),
    "Quaternion.RotateTowards(Quaternion.identity, Quaternion.Euler(0f, 90f, 0f), 20f)"
    ".eulerAngles.y": 20,
    "Quaternion.Euler(0f, 0f, 70f).ToAngleAxis(out float a, out Vector3 v); v * a": (0, 0, 70),
    "Quaternion.Euler(0f, 0.01f, 0f) == Quaternion.identity": 1,
}
RAMP = "var c = AnimationCurve.Linear(1f, 10f, 3f, 30f);"
CURVES = {
    f"{RAMP} new Vector3(c.Evaluate(0f), c.Evaluate(1.5f), c.Evaluate(9f))": (10, 15, 30),
    f"{RAMP} c.postWrapMode = WrapMode.Loop; c.preWrapMode = WrapMode.PingPong;"
    "new Vector2(c.Evaluate(3.5f), c.Evaluate(0.75f))": (15, 12.5),
    "AnimationCurve.EaseInOut(0f, 0f, 4f, 32f).Evaluate(1f)": 5,
    "AnimationCurve.Constant(0f, 1f, 7f).Evaluate(0.3f)": 7,
    "new AnimationCurve().Evaluate(1f)": 0,
    # Hermite's weight for the first tangent is 1/8 halfway, times the width. The keys get sorted.
    "new AnimationCurve(new Keyframe(2f, 0f), new Keyframe(0f, 0f, 0f, 4f)).Evaluate(1f)": 1,
    "new AnimationCurve(new Keyframe(0f, 3f, 0f, Mathf.Infinity), new Keyframe(1f, 9f))"
    ".Evaluate(0.9f)": 3,
    # Halfway along this Bézier, the time is 3/8 × (1 + 1) + 1/8, and the value 3/8 × 8 + 1/8 × 8.
    "new AnimationCurve(new Keyframe(0f, 0f, 0f, 0f, 0f, 1f), new Keyframe(1f, 8f, 0f, 0f, 0f, 0f))"
    ".Evaluate(0.875f)": 4,
    f"{RAMP} c.keys[0].value = 99f; c.Evaluate(1f)": 10,
    f"{RAMP} var keys = c.keys; keys[0].value = 99f; c.keys = keys; c.Evaluate(1f)": 99,
    f"{RAMP} int at = c.MoveKey(0, new Keyframe(5f, 7f)); new Vector2(at, c.Evaluate(6f))": (1, 7),
    "var c = new AnimationCurve(); c.AddKey(2, 8f); c.AddKey(0, 0f);"
    "new Vector3(c.AddKey(2, 5f), c.length, c.Evaluate(0.5f))": (-1, 2, 2),
}
CASES = NUMBERS | VECTORS | ROTATIONS | CURVES


@pytest.mark.parametrize("is_live", [False, True], ids=["folded", "in play"])
@pytest.mark.parametrize("code", CASES)
def test_a_rule_gives_what_was_worked_out_by_hand(code, is_live):
    assert value_of(code, is_live) == pytest.approx(CASES[code], rel=2e-6, abs=1e-6)


def test_random_draws_fill_their_ranges_and_an_integers_excludes_its_top():
    car = bench(
        """System.Random dice = new System.Random(4); void FixedUpdate() {
        Out(Random.Range(-1, 2), dice.Next(3), Random.Range(2f, 4f), Random.onUnitSphere.magnitude,
            Random.insideUnitCircle.sqrMagnitude); }"""
    )

    whole, dice, real, sphere, disc = np.array([car.step()[:5] for _ in range(400)]).T

    assert (set(whole), set(dice)) == ({-1, 0, 1}, {0, 1, 2})
    assert 2 <= real.min() < real.max() <= 4
    assert sphere == pytest.approx(1, abs=1e-6)
    # Four standard errors of a uniform draw's mean. On a disc, the radius squared is uniform.
    assert ((real.mean() - 2) / 2, disc.mean()) == pytest.approx((0.5, 0.5), abs=4 / sqrt(12 * 400))


def test_a_draw_for_a_sound_costs_nothing_and_leaves_the_others_alone():
    shake = "\nOut(Random.value); }"
    plain = bench("void FixedUpdate() {" + shake)
    noisy = bench("AudioSource horn; void FixedUpdate() { horn.pitch = Random.value;" + shake)

    assert noisy.program == plain.program


def test_perlin_noise_is_a_named_guess():
    car = bench("void FixedUpdate() { Out(Mathf.PerlinNoise(Time.time, 0)); }")

    assert car.step()[0] == 0.5
    assert "Mathf.PerlinNoise" in str(car.build.findings.guesses[0])


def test_a_curve_a_vector_and_a_mask_come_from_the_file():
    keys = [{"time": "0", "value": "1", "outSlope": "Infinity"}, {"time": "2", "value": "5"}]
    data = {
        "curve": {"m_Curve": keys, "m_PreInfinity": "2", "m_PostInfinity": "1"},
        "offset": {"x": "1", "y": "-2.5", "z": "3"},
        "mask": {"m_Bits": "4294967295"},
    }
    members = "public AnimationCurve curve; public Vector3 offset; public LayerMask mask;"

    found = results("Out(curve.Evaluate(x), offset.y, mask.value);", members, x=3.9, data=data)

    assert found == [1, -2.5, -1]  # The curve loops back to 1.9, before its step.
