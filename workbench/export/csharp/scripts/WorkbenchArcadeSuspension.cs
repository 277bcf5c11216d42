/// <summary>The arcade model's wheels, which only carry the car and resist sliding.</summary>
public class WorkbenchArcadeSuspension
{
    public const float FullGrip = 300f; // The tyres' extremum value.
    const float LongestSubstep = 0.005f; // The short, stiff springs need this.

    readonly WorkbenchCar car;
    // The substeps move this copy of the body. Only its changes of velocity are kept.
    Vector3 shift, velocity, spin;
    Quaternion turn, rotation; // The small turn is kept apart, so that rounding does not pile up.

    public WorkbenchArcadeSuspension(WorkbenchArcade settings)
    {
        car = settings.car;
        float[] shares = SprungMasses();
        for (int i = 0; i < shares.Length; i++) car.wheels[i].raycast = new Strut(car.wheels[i], settings, Mathf.Max(shares[i], 0f));
    }

    public void Run()
    {
        WorkbenchBody body = car.Body;
        int substeps = (int)Math.Ceiling(Time.fixedDeltaTime / LongestSubstep - 1e-4);
        float h = Time.fixedDeltaTime / substeps;
        Vector3 gainedSpin = shift = Vector3.zero;
        velocity = body.velocity;
        spin = body.angularVelocity;
        turn = Quaternion.identity;
        rotation = body.rotation;
        for (int n = 0; n < substeps; n++)
        {
            Vector3 force = Vector3.zero, torque = Vector3.zero;
            foreach (WorkbenchWheel wheel in car.wheels)
            {
                Vector3 push = ((Strut)wheel.raycast).Push(this, h, n == 0);
                force += push;
                torque += Vector3.Cross(rotation * (wheel.raycast.forcePoint - body.centerOfMass), push);
            }
            body.force += force / substeps;
            velocity += Vector3.Scale(car.Solver.freeAxes, force) * (h / body.Mass);
            gainedSpin += rotation * Vector3.Scale(car.Solver.inverseInertia, Quaternion.Inverse(rotation) * torque) * h;
            spin = body.angularVelocity + gainedSpin;
            shift += velocity * h;
            turn = (new Quaternion(0.5f * h * spin.x, 0.5f * h * spin.y, 0.5f * h * spin.z, 1f) * turn).normalized;
            rotation = turn * body.rotation;
        }
        body.torque += car.Solver.TorqueFor(gainedSpin);
    }

    // The most even shares of the mass that balance about its centre.
    float[] SprungMasses()
    {
        Vector3 middle = Vector3.zero;
        foreach (WorkbenchWheel wheel in car.wheels) middle += wheel.mount / car.wheels.Length;
        Vector3[] places = car.wheels.Select(wheel => wheel.mount - middle).ToArray();
        Vector3 centre = car.Body.centerOfMass - middle;
        double xx = places.Sum(p => p.x * p.x), xz = places.Sum(p => p.x * p.z), zz = places.Sum(p => p.z * p.z);
        double a = 0.0, b = 0.0, determinant = xx * zz - xz * xz, spread = xx + zz;
        if (determinant > 1e-6 * spread * spread)
        {
            a = (zz * centre.x - xz * centre.z) / determinant;
            b = (xx * centre.z - xz * centre.x) / determinant;
        }
        else if (spread > 0.0) // The wheels are in one line.
        {
            a = centre.x / spread;
            b = centre.z / spread;
        }
        return places.Select(p => (float)(car.Body.Mass * (1.0 / places.Length + a * p.x + b * p.z))).ToArray();
    }

    // Force over load at a slip speed, on the friction curve of Unity 3 and 4.
    static float GripAt(float slip)
    {
        float t = slip - 1f;
        float value = slip < 1f ? slip * (1f + slip - slip * slip) : slip < 2f ? 1f - 0.5f * t * t * (3f - 2f * t) : 0.5f;
        return FullGrip / 760f * (slip < 0.5f ? 1f : slip * value);
    }

    class Strut : WorkbenchRaycastWheel
    {
        readonly float spring, damper, sprungMass, droop;
        Vector3 groundPoint; // From the centre of mass.
        float lastJounce = float.NaN;

        public Strut(WorkbenchWheel wheel, WorkbenchArcade p, float share) : base(wheel)
        {
            float full = wheel.isFront ? p.suspensionSpringFront : p.suspensionSpringRear, gravity = Physics.gravity.magnitude;
            wheel.travel = Mathf.Max(p.suspensionRange, 1e-4f);
            droop = wheel.travel * (share * gravity < full ? share * gravity / full : 1f);
            wheel.bumpTravel = wheel.travel - droop;
            wheel.spinInertia = 0.5f * Body.Mass / 1500f * wheel.scaledRadius * wheel.scaledRadius;
            wheel.isDriven = false;
            spring = full / wheel.travel;
            damper = p.suspensionDamper / 50f * Mathf.Sqrt(spring * share);
            sprungMass = gravity > 0f ? spring * droop / gravity : share;
            // The tyres grip hard enough to trip a tall car, so they act near its centre of mass.
            Vector3 foot = wheel.RestingHub - Vector3.up * wheel.scaledRadius, arm = Body.centerOfMass - foot;
            SetForcePoint(foot + Vector3.up * (p.originalQuirks ? 0f : Mathf.Max(arm.y - 0.25f * Mathf.Abs(arm.x), 0f)));
        }

        Vector3 Top => wheel.mount + Vector3.up * wheel.scaledRadius;

        // One ray a step. Every substep then takes the hit for an endless plane.
        public override void FindGround()
        {
            float distance = Cast(Top, 3f * wheel.scaledRadius + wheel.travel);
            if (wheel.ground != null) groundPoint = Body.Arm(Top) - Body.Up * distance;
        }

        public Vector3 Push(WorkbenchArcadeSuspension copy, float h, bool isFirst)
        {
            Vector3 up = copy.rotation * Vector3.up, start = copy.rotation * (Top - Body.centerOfMass);
            float upright = Vector3.Dot(normal, up), height = Vector3.Dot(normal, copy.shift + start - groundPoint);
            float distance = wheel.ground != null && upright > 0f && height >= 0f ? height / upright : float.PositiveInfinity;
            float raw = 2f * wheel.scaledRadius + wheel.bumpTravel - distance, jounce = Mathf.Clamp(raw, -droop, wheel.bumpTravel);
            float rate = float.IsNaN(lastJounce) ? 0f : (jounce - lastJounce) / h;
            lastJounce = jounce;
            wheel.grounded = raw > -droop;
            wheel.compression = (jounce + droop) / wheel.travel;
            if (wheel.brakeTorque != 0f) wheel.spin = 0f;
            if (!wheel.grounded) return Vector3.zero;
            if (isFirst && raw > wheel.bumpTravel) overtravel = upright * (raw - wheel.bumpTravel);

            // The preload carries the weight. Only the spring is clamped: the damper may pull.
            float down = -Vector3.Dot(Physics.gravity, up);
            float load = (Mathf.Max(sprungMass * Mathf.Max(down, 0f) + spring * jounce, 0f) + damper * rate) * upright;
            if (down > 0f) load -= sprungMass * Vector3.Dot(normal, Physics.gravity + up * down);
            float available = wheel.grip * load, share = h / Time.fixedDeltaTime;
            if (available <= 0f) return normal * load;

            forwardAxis = Vector3.Cross(copy.turn * Body.Right, normal).normalized;
            sidewaysAxis = Vector3.Cross(normal, forwardAxis);
            Vector3 sliding = copy.velocity + Vector3.Cross(copy.spin, start - up * distance);
            float ahead = Vector3.Dot(sliding, forwardAxis);
            sidewaysHold += share * available * GripAt(Mathf.Abs(Vector3.Dot(sliding, sidewaysAxis)));
            if (wheel.brakeTorque == 0f) return normal * load + forwardAxis * Roll(ahead, available, h);
            forwardHold += share * available * GripAt(Mathf.Abs(ahead));
            return normal * load;
        }

        // The force that brings a free wheel towards the road's speed.
        float Roll(float ahead, float available, float h)
        {
            float radius = wheel.scaledRadius, slip = wheel.spin * radius - ahead, free = Mathf.Abs(slip);
            float compliance = h * (radius * radius / wheel.spinInertia + 1f / sideMass), low = 0f, high = 0f;
            if (free > compliance * available * Mathf.Min(GripAt(free), GripAt(0f)))
            {
                high = free; // Bisects for the slip whose own friction leaves that slip.
                for (int i = 0; i < 20; i++)
                {
                    float middle = 0.5f * (low + high);
                    if (middle + compliance * available * GripAt(middle) < free) low = middle;
                    else high = middle;
                }
            }
            float force = Math.Sign(slip) * (free - high) / compliance;
            wheel.spin -= h * radius * force / wheel.spinInertia;
            return force;
        }
    }
}
