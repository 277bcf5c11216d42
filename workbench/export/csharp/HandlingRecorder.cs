// Written by Handling Workbench, for Unity 2021.3 to Unity 6.
//
// Put this component beside a car's Rigidbody and press Play. It turns the car's other scripts off,
// moves the car to a flat floor of its own, and pulls away, steers and brakes for twelve seconds.
// The console then names a JSON file: open that with File > Check Against My Unity.

using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;
using UnityEngine;

[RequireComponent(typeof(Rigidbody))]
public class HandlingRecorder : MonoBehaviour
{
    [Tooltip("From the project's folder. Keep it outside Assets.")]
    public string folder = "Recordings";
    [Tooltip("Acceleration that the drive asks for, in m/s².")]
    public float acceleration = 3f;
    public float steerAngle = 4f;

    [Header("Substeps, which Unity cannot be asked for")]
    public float speedThreshold = 5f;
    public int stepsBelowThreshold = 12;
    public int stepsAboveThreshold = 4;

    const float Seconds = 12f, FloorHeight = -100f, Gap = 0.05f;

    Rigidbody body;
    WheelCollider[] wheels;
    bool[] isFront;
    GameObject floor;
    readonly StringBuilder rows = new StringBuilder();
    string json;
    int step;
    float steer, motor, brake;
    bool touched;

    void FixedUpdate()
    {
        if (json == null && !Begin()) return; // After every Start, so what those have set is recorded.
        float time = step * Time.fixedDeltaTime;
        WriteRow(time);
        if (time >= Seconds) { Finish(); return; }

        float torque = acceleration * body.mass * Radius(wheels[0]) / wheels.Length;
        motor = time >= 1f && time < 6f ? torque : 0f;
        brake = time >= 9f ? 1.5f * torque : 0f;
        steer = time >= 5f && time < 9f ? steerAngle * Mathf.Sin((time - 5f) * Mathf.PI / 2f) : 0f;
        for (int i = 0; i < wheels.Length; i++)
        {
            wheels[i].motorTorque = motor;
            wheels[i].brakeTorque = brake;
            wheels[i].steerAngle = isFront[i] ? steer : 0f;
        }
        step++;
    }

    void OnCollisionEnter(Collision collision) { touched = true; }

    bool Begin()
    {
        body = GetComponent<Rigidbody>();
        wheels = GetComponentsInChildren<WheelCollider>().Where(w => w.enabled && w.attachedRigidbody == body).ToArray();
        if (wheels.Length < 2)
        {
            Debug.LogError("The recorder needs a Rigidbody with at least two WheelColliders.", this);
            return enabled = false;
        }
        foreach (MonoBehaviour script in GetComponentsInChildren<MonoBehaviour>())
            if (script != null && script != this) script.enabled = false; // A missing script is null.

        // Front wheels are those clearly ahead of the middle of the wheelbase.
        Vector3[] mounts = wheels.Select(Mount).ToArray();
        float nose = mounts.Max(m => m.z), tail = mounts.Min(m => m.z);
        float span = Mathf.Max(nose - tail, mounts.Max(m => m.x) - mounts.Min(m => m.x));
        isFront = mounts.Select(m => m.z > (nose + tail) / 2f + 0.1f * span).ToArray();

        floor = new GameObject("Recorder Floor");
        floor.transform.position = Vector3.up * (FloorHeight - 5f);
        floor.AddComponent<BoxCollider>().size = new Vector3(1000f, 10f, 1000f);
        float height = Gap + wheels.Max(w => Radius(w) + Travel(w) - Mount(w).y);
        json = Description(height);
        body.position = transform.position = Vector3.up * (FloorHeight + height);
        body.rotation = transform.rotation = Quaternion.identity;
        body.angularVelocity = Velocity = Vector3.zero;
        body.interpolation = RigidbodyInterpolation.None;
        body.sleepThreshold = 0f;
        wheels[0].ConfigureVehicleSubsteps(speedThreshold, stepsBelowThreshold, stepsAboveThreshold);
        Physics.SyncTransforms();

        rows.Append("t,steer_deg,motor_front,motor_rear,brake_front,brake_rear,px,py,pz,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz");
        for (int i = 0; i < wheels.Length; i++)
            foreach (string column in new[] { "jounce", "load", "omega", "long_slip", "lat_slip", "grounded" })
                rows.Append(",w" + i + "_" + column);
        rows.Append(",body_contact\n");
        return true;
    }

    // A row holds the inputs of the step that has just ended, and the state after it.
    void WriteRow(float time)
    {
        Vector3 p = body.position - Vector3.up * FloorHeight, v = Velocity, w = body.angularVelocity;
        Quaternion q = body.rotation;
        rows.Append(Numbers(time, steer, motor, motor, brake, brake, p.x, p.y, p.z, q.x, q.y, q.z, q.w, v.x, v.y, v.z, w.x, w.y, w.z));
        foreach (WheelCollider wheel in wheels)
        {
            WheelHit hit = new WheelHit();
            bool grounded = step > 0 && wheel.GetGroundHit(out hit);
            Vector3 hub;
            Quaternion unused;
            wheel.GetWorldPose(out hub, out unused);
            float drop = Vector3.Dot(wheel.transform.TransformPoint(wheel.center) - hub, q * Vector3.up);
            float jounce = step > 0 ? (1f - wheel.suspensionSpring.targetPosition) * Travel(wheel) - drop : 0f;
            if (!grounded) hit = new WheelHit();
            rows.Append("," + Numbers(jounce, hit.force, Spin(wheel), hit.forwardSlip, hit.sidewaysSlip, grounded ? 1f : 0f));
        }
        rows.Append(touched ? ",1\n" : ",0\n");
    }

    void Finish()
    {
        string directory = Path.GetFullPath(Path.Combine(Application.dataPath, "..", folder));
        string name = "drive-" + DateTime.Now.ToString("yyyyMMdd-HHmmss", CultureInfo.InvariantCulture);
        Directory.CreateDirectory(directory);
        File.WriteAllText(Path.Combine(directory, name + ".csv"), rows.ToString());
        File.WriteAllText(Path.Combine(directory, name + ".json"), json.Replace("TRACE_FILE", name + ".csv"));
        Debug.Log("Recorded " + Path.Combine(directory, name + ".json"), this);
        enabled = false;
    }

    string Description(float height)
    {
#if UNITY_6000_0_OR_NEWER
        float drag = body.linearDamping, angularDrag = body.angularDamping;
#else
        float drag = body.drag, angularDrag = body.angularDrag;
#endif
        Quaternion q = body.inertiaTensorRotation;
        string start = Table(
            "position", List(Vector3.up * height), "rotation", "[0,0,0,1]", "velocity", "[0,0,0]",
            "angularVelocity", "[0,0,0]", "wheelOmega", "[" + Numbers(wheels.Select(Spin).ToArray()) + "]");
        return Table(
            "source", "\"Unity " + Application.unityVersion + "\"",
            "dt", Numbers(Time.fixedDeltaTime),
            "gravity", List(Physics.gravity),
            "rigidbody", Table(
                "mass", Numbers(body.mass), "inertiaTensor", List(body.inertiaTensor),
                "inertiaTensorRotation", "[" + Numbers(q.x, q.y, q.z, q.w) + "]",
                "centerOfMass", List(body.centerOfMass), "drag", Numbers(drag), "angularDrag", Numbers(angularDrag),
                "maxAngularVelocity", Numbers(body.maxAngularVelocity), "solverIterations", Numbers(body.solverIterations),
                "solverVelocityIterations", Numbers(body.solverVelocityIterations), "constraints", Numbers((int)body.constraints)),
            "substeps", Table(
                "speedThreshold", Numbers(speedThreshold), "stepsBelowThreshold", Numbers(stepsBelowThreshold),
                "stepsAboveThreshold", Numbers(stepsAboveThreshold)),
            "suspensionExpansionLimited", wheels[0].suspensionExpansionLimited ? "true" : "false",
            "wheels", "[" + string.Join(",", wheels.Select(Describe).ToArray()) + "]",
            "traces", Table("drive", Table("file", "\"TRACE_FILE\"", "groundNormal", "[0,1,0]", "initial", start)));
    }

    string Describe(WheelCollider wheel, int index)
    {
        JointSpring spring = wheel.suspensionSpring;
        return Table(
            "name", "\"w" + index + "\"", "position", List(Mount(wheel)), "center", "[0,0,0]",
            "mass", Numbers(wheel.mass), "radius", Numbers(Radius(wheel)), "wheelDampingRate", Numbers(wheel.wheelDampingRate),
            "suspensionDistance", Numbers(Travel(wheel)), "forceAppPointDistance", Numbers(wheel.forceAppPointDistance),
            "suspensionSpring", Table("spring", Numbers(spring.spring), "damper", Numbers(spring.damper), "targetPosition", Numbers(spring.targetPosition)),
            "forwardFriction", Curve(wheel.forwardFriction), "sidewaysFriction", Curve(wheel.sidewaysFriction));
    }

    static string Curve(WheelFrictionCurve c)
    {
        return Table(
            "extremumSlip", Numbers(c.extremumSlip), "extremumValue", Numbers(c.extremumValue),
            "asymptoteSlip", Numbers(c.asymptoteSlip), "asymptoteValue", Numbers(c.asymptoteValue), "stiffness", Numbers(c.stiffness));
    }

#if UNITY_6000_0_OR_NEWER
    Vector3 Velocity { get { return body.linearVelocity; } set { body.linearVelocity = value; } }
#else
    Vector3 Velocity { get { return body.velocity; } set { body.velocity = value; } }
#endif

    Vector3 Mount(WheelCollider wheel)
    {
        return Quaternion.Inverse(transform.rotation) * (wheel.transform.TransformPoint(wheel.center) - transform.position);
    }

    static float Radius(WheelCollider wheel) { return wheel.radius * Mathf.Abs(wheel.transform.lossyScale.y); }
    static float Travel(WheelCollider wheel) { return wheel.suspensionDistance * Mathf.Abs(wheel.transform.lossyScale.y); }
    static float Spin(WheelCollider wheel) { return wheel.rpm * Mathf.PI / 30f; }
    static string List(Vector3 v) { return "[" + Numbers(v.x, v.y, v.z) + "]"; }

    // With a decimal point in every language.
    static string Numbers(params float[] values)
    {
        return string.Join(",", values.Select(value => value.ToString("G9", CultureInfo.InvariantCulture)).ToArray());
    }

    static string Table(params string[] keysAndValues)
    {
        var pairs = Enumerable.Range(0, keysAndValues.Length / 2).Select(i => "\"" + keysAndValues[2 * i] + "\": " + keysAndValues[2 * i + 1]);
        return "{" + string.Join(",\n", pairs.ToArray()) + "}";
    }
}
