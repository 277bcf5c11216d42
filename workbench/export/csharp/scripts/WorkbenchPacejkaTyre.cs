/// <summary>A raycast wheel on a Magic Formula tyre. Its spring has no preload and no bump stop.</summary>
public class WorkbenchPacejkaTyre : WorkbenchRaycastWheel
{
    const float FullAngleSpeed = 2f; // Below this the slip angle fades, m/s.
    const float ParkingSpeed = 0.5f; // Without the quirks, a slower tyre has static friction.
    const float LockedSlip = -0.8f, LongestSubstep = 0.005f;

    readonly bool quirks;
    readonly float fullLoad, peakRatio, peakAngle;
    WorkbenchMagicFormula forward, sideways;
    float lastSteer, grip, slipAngle;
    float squash; // The compression, which may pass 1.

    public WorkbenchPacejkaTyre(WorkbenchWheel wheel, bool quirks) : base(wheel)
    {
        this.quirks = quirks;
        WorkbenchPacejkaWheel p = wheel.pacejka;
        wheel.travel = Mathf.Max(wheel.travel, 1e-4f);
        wheel.bumpTravel = wheel.travel / 2f;
        wheel.spinInertia = p.inertia;
        fullLoad = 2f * Body.Mass * p.massFraction * Physics.gravity.magnitude;
        lastSteer = wheel.steerAngle;
        SetForcePoint(wheel.mount);

        // A curve with no peak gives its knee, or with the quirks the place where the original's search ends.
        Func<int, double> along = WorkbenchMagicFormula.Walk(p.longitudinal), across = WorkbenchMagicFormula.Walk(p.lateral);
        peakRatio = WorkbenchMagicFormula.PeakOf(along, quirks ? 0.734f : WorkbenchMagicFormula.Reaching(along, 0.8));
        peakAngle = WorkbenchMagicFormula.PeakOf(across, quirks ? 1.448f : WorkbenchMagicFormula.Reaching(across, 0.8));
        wheel.usefulSlip = WorkbenchMagicFormula.Reaching(along, 0.99);
    }

    float Inertia => wheel.spinInertia + wheel.driveInertia;
    float ResistingTorque => Mathf.Min(wheel.brakeTorque + wheel.pacejka.frictionTorque + wheel.driveFriction, float.MaxValue);

    public override void FindGround()
    {
        float reach = wheel.scaledRadius + wheel.travel, distance = Cast(wheel.mount, reach);
        wheel.grounded = distance <= reach;
        squash = Mathf.Max(reach - distance, 0f) / wheel.travel;
        wheel.compression = Mathf.Min(squash, 1f);
    }

    /// <summary>Spins the wheel, and adds its suspension and tyre forces to the body.</summary>
    public void Run()
    {
        if (wheel.grounded)
        {
            float load = fullLoad * squash;
            Vector3 velocity = Body.VelocityAt(forcePoint);
            forward = WorkbenchMagicFormula.Of(wheel.pacejka.longitudinal, load);
            sideways = WorkbenchMagicFormula.Of(wheel.pacejka.lateral, load);
            grip = wheel.pacejka.grip * wheel.grip;
            Vector3 tyre = quirks ? GripWithQuirks(velocity) : Grip(velocity);
            float strut = load - wheel.pacejka.damping * Vector3.Dot(velocity, normal);
            Body.AddForceAt(tyre + (quirks ? Body.Up : normal) * strut, forcePoint);
        }
        else wheel.spin = Spun(0f, Time.fixedDeltaTime);
        lastSteer = wheel.steerAngle;
    }

    // Implicit substeps, which do not chatter, and static friction for a car that stands.
    Vector3 Grip(Vector3 velocity)
    {
        Vector3 right = Measure(velocity, wheel.steerAngle, out float ahead, out float across);
        slipAngle = SlipAngle(velocity, ahead, across);
        float dt = Time.fixedDeltaTime, most = grip * (float)Math.Abs(forward.peak), meanPull = 0f, meanSide = 0f;
        int parts = (int)Math.Ceiling(dt / LongestSubstep - 1e-4);
        for (int part = 0; part < parts; part++)
        {
            float ratio = wheel.SlipRatio(ahead), slope = Combine(ratio, out float pull, out float side);
            if (ratio * Math.Sign(ahead) < LockedSlip)
            {
                Skid(ref pull, ref side, ahead, across);
                pull *= grip;
            }
            else pull = ImplicitPull(ahead, grip * Mathf.Max(slope, 0f) / Mathf.Max(Mathf.Abs(ahead), 4f), most, dt / parts);
            wheel.spin = Spun(pull, dt / parts);
            meanPull += pull / parts;
            meanSide += grip * side / parts;
        }
        wheel.forwardSlip = wheel.SlipRatio(ahead);

        // At low speed a tyre is stiff enough to throw the body back and forth within a step.
        meanSide = Within(meanSide, sideMass * Mathf.Abs(across) / dt);
        if (wheel.spin == 0f) meanPull = Within(meanPull, sideMass * Mathf.Abs(ahead) / dt);
        forwardAxis = Vector3.Cross(right, normal).normalized;
        sidewaysAxis = Vector3.Cross(normal, forwardAxis);
        if (Mathf.Abs(ahead) < ParkingSpeed && Mathf.Abs(across) < ParkingSpeed)
        {
            meanSide = 0f;
            sidewaysHold = grip * (float)Math.Abs(sideways.peak);
            if (wheel.spin == 0f)
            {
                meanPull = 0f;
                forwardHold = Mathf.Min(most, (ResistingTorque - Mathf.Abs(wheel.motorTorque)) / wheel.scaledRadius);
            }
        }
        return forwardAxis * meanPull + sidewaysAxis * meanSide;
    }

    // Explicit substeps, fewer as the wheel spins faster. The slip angle lags a step behind.
    Vector3 GripWithQuirks(Vector3 velocity)
    {
        Measure(velocity, lastSteer, out float ahead, out float across);
        slipAngle = SlipAngle(velocity, ahead, across);
        int parts = Math.Max((int)((100f - Mathf.Min(Mathf.Abs(wheel.spin), 100f)) / 10f), 1);
        Vector3 total = Vector3.zero;
        for (int part = 0; part < parts; part++)
        {
            Vector3 right = Measure(velocity, lastSteer + (wheel.steerAngle - lastSteer) * part / parts, out ahead, out across);
            wheel.forwardSlip = ahead != 0f ? wheel.SlipRatio(ahead) : 0f;
            Combine(wheel.forwardSlip, out float pull, out float side);
            if (wheel.forwardSlip < LockedSlip) Skid(ref pull, ref side, ahead, across);
            wheel.spin = Spun(grip * pull, Time.fixedDeltaTime / parts);
            Vector3 force = (Vector3.Cross(right, normal).normalized * pull + right * side) * grip;
            velocity += force * (Time.fixedDeltaTime / (Body.Mass * parts * parts));
            total += force / parts;
        }
        return total;
    }

    // Returns the direction of the steered axle.
    Vector3 Measure(Vector3 velocity, float steer, out float ahead, out float across)
    {
        Vector3 heading = wheel.Heading(steer), right = Vector3.Cross(Body.Up, heading);
        ahead = Vector3.Dot(velocity, heading);
        across = Vector3.Dot(velocity, right);
        return right;
    }

    static float SlipAngle(Vector3 velocity, float ahead, float across)
    {
        float fade = Mathf.Min(velocity.magnitude / FullAngleSpeed, 1f);
        return Mathf.Atan2(across, Mathf.Abs(ahead)) * fade * fade;
    }

    // Both forces follow one slip: the length of the two, each over its peak. Returns force over slip ratio.
    float Combine(float ratio, out float pull, out float side)
    {
        double along = ratio / peakRatio, across = -slipAngle / peakAngle;
        double total = Math.Max(Math.Sqrt(along * along + across * across), 1e-9);
        double secant = forward.Force(100.0 * total * peakRatio) / total;
        double lateral = quirks ? forward.Force(100.0 * total * peakAngle) : sideways.Force(total * peakAngle * 180.0 / Math.PI);
        pull = (float)(along * secant);
        side = (float)(across * lateral / total);
        return (float)(secant / peakRatio);
    }

    // A locked wheel's force lies against its motion.
    static void Skid(ref float pull, ref float side, float ahead, float across)
    {
        float factor = -(Mathf.Abs(pull) + Mathf.Abs(side)) / Mathf.Max(Mathf.Sqrt(ahead * ahead + across * across), 1e-12f);
        pull = factor * ahead;
        side = factor * across;
    }

    // The force that matches the slip which it leaves. The stiffness is force over slip speed.
    float ImplicitPull(float ahead, float stiffness, float most, float h)
    {
        float radius = wheel.scaledRadius, ifLocked = Within(-stiffness * ahead, most), way = Math.Sign(Spun(ifLocked, h));
        if (way == 0f) return ifLocked;
        float freeSlip = (wheel.spin + h * (wheel.motorTorque - way * ResistingTorque) / Inertia) * radius - ahead;
        return Within(stiffness * freeSlip / (1f + stiffness * h * radius * radius / Inertia), most);
    }

    // The spin after a substep. Friction pulls it towards zero without crossing.
    float Spun(float tyreForce, float h)
    {
        float spin = wheel.spin + h * (wheel.motorTorque - wheel.scaledRadius * tyreForce) / Inertia;
        return Mathf.MoveTowards(spin, 0f, h * ResistingTorque / Inertia);
    }

    static float Within(float value, float most) => Mathf.Clamp(value, -most, most);
}
