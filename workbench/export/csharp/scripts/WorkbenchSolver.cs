/// <summary>Finds the forces of bump stops and of tyres that are held still, for raycast wheels.</summary>
public class WorkbenchSolver
{
    struct Row { public Vector3 direction, lever, shove, twist; public float mass, least, most, lift, impulse; }

    public Vector3 inverseInertia, freeAxes; // Each is 0 on an axis that is frozen.

    readonly WorkbenchBody body;
    Row[] rows = new Row[0]; // Three for each wheel. One that is not needed has no limit.
    Quaternion principalAxes;
    Vector3 freeVelocity, freeSpin; // How the step would end without the rows.
    Vector3 velocity, spin; // What the rows add. Kept apart, since a fast car's speed would round it away.

    public WorkbenchSolver(WorkbenchBody body) { this.body = body; }

    public void Prepare()
    {
        int frozen = (int)body.rigidbody.constraints;
        Vector3 inertia = body.rigidbody.inertiaTensor;
        Func<float, int, float> inverse = (value, bit) => (frozen & bit) != 0 || value == 0f ? 0f : 1f / value;
        freeAxes = new Vector3(inverse(1f, 2), inverse(1f, 4), inverse(1f, 8));
        inverseInertia = new Vector3(inverse(inertia.x, 16), inverse(inertia.y, 32), inverse(inertia.z, 64));
    }

    /// <summary>The torque that changes the angular velocity by this much in a step.</summary>
    public Vector3 TorqueFor(Vector3 change)
    {
        Quaternion axes = body.rotation * body.rigidbody.inertiaTensorRotation;
        return axes * Vector3.Scale(body.rigidbody.inertiaTensor, Quaternion.Inverse(axes) * change) / Time.fixedDeltaTime;
    }

    public void Solve(WorkbenchWheel[] wheels)
    {
        float dt = Time.fixedDeltaTime;
        Rigidbody rigidbody = body.rigidbody;
        principalAxes = body.rotation * rigidbody.inertiaTensorRotation;
        int count = wheels.Length;
        if (rows.Length != 3 * count) rows = new Row[3 * count];
        bool bottomed = false, held = false;
        for (int i = 0; i < count; i++)
        {
            WorkbenchRaycastWheel wheel = wheels[i].raycast;
            float forward = wheel.forwardHold * dt, sideways = wheel.sidewaysHold * dt;
            rows[i] = RowOf(body.Up, wheels[i].RestingHub, 0f, wheel.overtravel > 0f ? float.PositiveInfinity : 0f, wheel.overtravel / dt);
            rows[count + i] = RowOf(wheel.forwardAxis, wheel.forcePoint, -forward, forward, 0f);
            rows[2 * count + i] = RowOf(wheel.sidewaysAxis, wheel.forcePoint, -sideways, sideways, 0f);
            bottomed |= wheel.overtravel > 0f;
            held |= forward > 0f || sideways > 0f;
        }
        if (!bottomed && !held) return;

        float kept = Mathf.Max(1f - dt * body.Drag, 1e-3f), keptSpin = Mathf.Max(1f - dt * body.AngularDrag, 1e-3f);
        Vector3 gravity = rigidbody.useGravity ? Physics.gravity : Vector3.zero;
        freeVelocity = Vector3.Scale(freeAxes, body.velocity + (gravity + body.force / body.Mass) * dt) * kept;
        freeSpin = (body.angularVelocity + SpinFrom(body.torque) * dt) * keptSpin;
        velocity = spin = Vector3.zero;

        Sweep(rigidbody.solverIterations, true);
        Vector3 moving = velocity, turning = spin;
        Sweep(rigidbody.solverVelocityIterations, false);
        foreach (Row row in rows)
        {
            body.force += row.direction * (row.impulse / (dt * kept));
            body.torque += row.lever * (row.impulse / (dt * keptSpin));
        }
        if (!bottomed) return;
        // A bump stop lifts the body clear without leaving it the speed of that lift.
        body.position += (moving - velocity) * dt;
        Vector3 half = (turning - spin) * (0.5f * dt);
        body.TurnAbout(body.centerOfMass, new Quaternion(half.x, half.y, half.z, 1f).normalized);
    }

    Vector3 SpinFrom(Vector3 impulse) => principalAxes * Vector3.Scale(inverseInertia, Quaternion.Inverse(principalAxes) * impulse);

    Row RowOf(Vector3 direction, Vector3 point, float least, float most, float lift)
    {
        var row = new Row { direction = direction, least = least, most = most, lift = lift };
        row.lever = Vector3.Cross(body.Arm(point), direction);
        row.shove = Vector3.Scale(freeAxes, direction) / body.Mass;
        row.twist = SpinFrom(row.lever);
        float response = Vector3.Dot(direction, row.shove) + Vector3.Dot(row.lever, row.twist);
        row.mass = response > 1e-18f ? 1f / response : 0f;
        return row;
    }

    void Sweep(int times, bool lifting)
    {
        for (int n = 0; n < times * rows.Length; n++)
        {
            Row row = rows[n % rows.Length];
            if (row.most <= 0f) continue;
            float speed = Vector3.Dot(row.direction, freeVelocity) + Vector3.Dot(row.direction, velocity) + Vector3.Dot(row.lever, freeSpin + spin);
            float impulse = Mathf.Clamp(row.impulse + ((lifting ? row.lift : 0f) - speed) * row.mass, row.least, row.most);
            velocity += row.shove * (impulse - row.impulse);
            spin += row.twist * (impulse - row.impulse);
            rows[n % rows.Length].impulse = impulse;
        }
    }
}
