/// <summary>Tells which wheel is which from positions alone: names and order say nothing dependable.</summary>
public static class WorkbenchAxles
{
    public static void Arrange(WorkbenchWheel[] wheels)
    {
        float nose = wheels.Max(w => w.mount.z), tail = wheels.Min(w => w.mount.z);
        // Wheels closer than this along the car share an axle.
        float slack = 0.1f * Mathf.Max(nose - tail, wheels.Max(w => w.mount.x) - wheels.Min(w => w.mount.x));
        WorkbenchWheel[] left = wheels;
        while (left.Length > 0)
        {
            float line = left.Max(w => w.mount.z);
            WorkbenchWheel[] axle = left.Where(w => line - w.mount.z <= slack).OrderBy(w => w.mount.x).ToArray();
            for (int i = 0; i < axle.Length; i++)
            {
                axle[i].isFront = line > (nose + tail) / 2f + slack;
                axle[i].opposite = axle[axle.Length - 1 - i];
            }
            left = left.Where(w => line - w.mount.z > slack).ToArray();
        }
    }

    /// <summary>The hub at full compression, from the body's origin, in its axes.</summary>
    public static Vector3 MountOf(Transform body, Transform wheel, Vector3 center)
    {
        return Quaternion.Inverse(body.rotation) * (wheel.TransformPoint(center) - body.position);
    }

    /// <summary>From 0 at full droop to 1 at full compression.</summary>
    public static float CompressionOf(WheelCollider wheel, Vector3 up)
    {
        float travel = wheel.suspensionDistance * Mathf.Abs(wheel.transform.lossyScale.y);
        wheel.GetWorldPose(out Vector3 hub, out Quaternion _);
        float drop = Vector3.Dot(wheel.transform.TransformPoint(wheel.center) - hub, up);
        return travel > 0f ? Mathf.Clamp01(1f - drop / travel) : 0f;
    }
}
