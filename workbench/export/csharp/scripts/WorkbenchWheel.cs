/// <summary>One wheel, on any model. It also moves the wheel that is seen.</summary>
public class WorkbenchWheel : WorkbenchPart
{
    [Tooltip("The mesh that steers, spins and follows the suspension. It may be empty.")]
    public Transform visual;

    [Header("Where there is no WheelCollider")]
{{ fields }}

    // Worked out when the car starts. Points are from the body's origin, and lengths are in metres.
    [NonSerialized] public Vector3 mount;
    [NonSerialized] public float scaledRadius, travel, bumpTravel, spinInertia;
    [NonSerialized] public float usefulSlip; // The slip ratio at which the tyre has nearly all its grip.
    [NonSerialized] public bool isFront, isDriven;
    [NonSerialized] public WorkbenchWheel opposite;
    [NonSerialized] public WheelCollider wheelCollider;
    [NonSerialized] public WorkbenchRaycastWheel raycast;

    // What the components ask for. Torques are in N·m, and the angle in degrees.
    [NonSerialized] public float motorTorque, brakeTorque, steerAngle, gripFactor = 1f, grip = 1f;
    [NonSerialized] public float driveFriction, driveInertia; // The engine's share, on a Pacejka wheel.
    [NonSerialized] public float lastBrake, lastSpin; // What the anti-lock brakes saw a step ago.

    // What the wheel is doing. Spin is in rad/s, and compression runs from 0 to 1.
    [NonSerialized] public bool grounded;
    [NonSerialized] public Collider ground;
    [NonSerialized] public float spin, compression, forwardSlip;

    float appliedGrip = 1f, forwardStiffness, sidewaysStiffness, rolledAngle;
    Transform posed;
    Quaternion visualRest;

    public Vector3 RestingHub => mount - Vector3.up * bumpTravel;
    public Vector3 Heading(float degrees) => car.Body.rotation * (Quaternion.AngleAxis(degrees, Vector3.up) * Vector3.forward);

    /// <summary>The hub's speed along the steered wheel.</summary>
    public float RoadSpeed() => Vector3.Dot(car.Body.VelocityAt(RestingHub), Heading(steerAngle));

    /// <summary>Below 4 m/s the divisor stays, which keeps the ratio calm.</summary>
    public float SlipRatio(float speed) => (spin * scaledRadius - speed) / Mathf.Max(Mathf.Abs(speed), 4f);

    public void Prepare(WorkbenchCar owner)
    {
        car = owner;
        WheelCollider c = GetComponent<WheelCollider>();
        if (c != null) c.enabled = car.OnColliders;
        wheelCollider = car.OnColliders ? c : null;
        float scale = Mathf.Abs(transform.lossyScale.y);
        scaledRadius = scale * (car.OnColliders ? c.radius : radius);
        travel = scale * (car.OnColliders ? c.suspensionDistance : suspensionDistance);
        mount = WorkbenchAxles.MountOf(car.transform, transform, car.OnColliders ? c.center : center);
        driveFriction = driveInertia = 0f;
        if (!car.OnColliders) return;
        bumpTravel = (1f - c.suspensionSpring.targetPosition) * travel;
        spinInertia = 0.5f * c.mass * scaledRadius * scaledRadius;
        usefulSlip = c.forwardFriction.extremumSlip;
    }

    public void ReadCollider()
    {
        grounded = wheelCollider.GetGroundHit(out WheelHit hit);
        ground = grounded ? hit.collider : null;
        forwardSlip = grounded ? hit.forwardSlip : 0f;
        compression = grounded ? WorkbenchAxles.CompressionOf(wheelCollider, car.Body.Up) : 0f;
        spin = wheelCollider.rpm * Mathf.PI / 30f;
    }

    public void WriteCollider()
    {
        wheelCollider.steerAngle = steerAngle;
        wheelCollider.motorTorque = motorTorque;
        wheelCollider.brakeTorque = brakeTorque;
        if (grip == appliedGrip) return;
        WheelFrictionCurve forward = wheelCollider.forwardFriction, sideways = wheelCollider.sidewaysFriction;
        if (appliedGrip == 1f) // The WheelCollider has its own values now, edits included.
        {
            forwardStiffness = forward.stiffness;
            sidewaysStiffness = sideways.stiffness;
        }
        forward.stiffness = forwardStiffness * grip;
        sideways.stiffness = sidewaysStiffness * grip;
        SetFriction(forward, sideways);
        appliedGrip = grip;
    }

    /// <summary>Sets the curves for full grip. Use it where a component may be scaling them.</summary>
    public void SetFriction(WheelFrictionCurve forward, WheelFrictionCurve sideways)
    {
        if (wheelCollider == null) wheelCollider = GetComponent<WheelCollider>();
        wheelCollider.forwardFriction = forward;
        wheelCollider.sidewaysFriction = sideways;
        appliedGrip = 1f;
    }

    void LateUpdate()
    {
        if (visual == null || visual == transform || car == null || !car.IsReady) return;
        Transform body = car.transform;
        if (posed != visual) visualRest = Quaternion.Inverse(body.rotation) * visual.rotation;
        posed = visual;
        rolledAngle = (rolledAngle + spin * Mathf.Rad2Deg * Time.deltaTime) % 360f;
        visual.position = body.position + body.rotation * (mount - Vector3.up * ((1f - compression) * travel));
        visual.rotation = body.rotation * Quaternion.Euler(new Vector3(rolledAngle, steerAngle, 0f)) * visualRest;
    }
}
