/// <summary>The Rigidbody during one physics step: Read, add forces, then Write.</summary>
public class WorkbenchBody
{
    public readonly Rigidbody rigidbody;
    public Vector3 position, velocity, angularVelocity, centerOfMass;
    public Quaternion rotation;
    public Vector3 force, torque; // Added so far in this step, in the world.

    public WorkbenchBody(Rigidbody rigidbody) { this.rigidbody = rigidbody; }

    public float Mass => rigidbody.mass;
    public Vector3 Right => rotation * Vector3.right;
    public Vector3 Up => rotation * Vector3.up;
    public Vector3 LocalVelocity => Quaternion.Inverse(rotation) * velocity;

#if UNITY_6000_0_OR_NEWER
    Vector3 SavedVelocity { get => rigidbody.linearVelocity; set => rigidbody.linearVelocity = value; }
    public float Drag => rigidbody.linearDamping;
    public float AngularDrag => rigidbody.angularDamping;
#else
    Vector3 SavedVelocity { get => rigidbody.velocity; set => rigidbody.velocity = value; }
    public float Drag => rigidbody.drag;
    public float AngularDrag => rigidbody.angularDrag;
#endif

    public void Read()
    {
        position = rigidbody.position;
        rotation = rigidbody.rotation;
        velocity = SavedVelocity;
        angularVelocity = rigidbody.angularVelocity;
        centerOfMass = rigidbody.centerOfMass;
        force = torque = Vector3.zero;
    }

    public void Write()
    {
        rigidbody.AddForce(force);
        rigidbody.AddTorque(torque);
    }

    public void SetVelocity(Vector3 value) { SavedVelocity = velocity = value; }

    /// <summary>Turns the body about a point of its own, and leaves both velocities.</summary>
    public void TurnAbout(Vector3 point, Quaternion turn)
    {
        Vector3 arm = rotation * point;
        position += arm - turn * arm;
        rotation = turn * rotation;
        rigidbody.MovePosition(position);
        rigidbody.MoveRotation(rotation.normalized);
    }

    // A point is given from the body's origin, in its axes, and in metres whatever the scale.
    public Vector3 Arm(Vector3 point) => rotation * (point - centerOfMass);
    public Vector3 VelocityAt(Vector3 point) => velocity + Vector3.Cross(angularVelocity, Arm(point));

    public void AddForceAt(Vector3 push, Vector3 point)
    {
        force += push;
        torque += Vector3.Cross(Arm(point), push);
    }

    /// <summary>From the nose to the velocity, in radians and positive right.</summary>
    public float SlipAngle()
    {
        Vector3 v = LocalVelocity;
        return v.x * v.x + v.z * v.z >= 1f ? Mathf.Atan2(v.x, Mathf.Abs(v.z)) : 0f;
    }
}
