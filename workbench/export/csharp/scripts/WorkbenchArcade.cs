{{ opening }}

    [NonSerialized] public float power;
    public int Gear { get; private set; } = 1;

    // Drive, brake and drag are accelerations in units of this, m/s².
    const float ForceScale = 0.02f;
    const float Coasting = 2f; // Without the quirks, lifting off slows the car by this, m/s².
    const float ParkingSpeed = 0.3f, SlowSlide = 5f, LongestRecovery = 5f;

    WorkbenchArcadeSuspension suspension;
    // Doubles, since rounding decides on which step a slide ends.
    double slide; // 1 under the handbrake, and falling to 0 as the side drag recovers.
    double recoverySeconds, heldSeconds;
    bool slideRefused;
    long seed;

    bool Pulled => car.handbrake > 0.5f;

    public void Prepare() { suspension = new WorkbenchArcadeSuspension(this); }

    public void RunWheels() { suspension.Run(); }

    public void PushAndTurn()
    {
        WorkbenchBody body = car.Body;
        Vector3 v = body.LocalVelocity, frontAxle = body.centerOfMass;
        float axis = car.brake > 0f ? -Direction(v.z) * car.brake : car.reverse ? -car.throttle : car.throttle;
        bool resting = car.brake > 0f || (!originalQuirks && (Pulled || axis == 0f));
        bool parked = resting && Mathf.Abs(v.z) < ParkingSpeed, canDrive = false, canSteer = false;
        foreach (WorkbenchWheel wheel in car.wheels)
        {
            if (wheel.isFront) frontAxle = new Vector3(0f, 0f, wheel.mount.z);
            canSteer |= wheel.grounded && wheel.isFront;
            canDrive |= wheel.grounded && !wheel.isFront;
            wheel.steerAngle = wheel.isFront ? car.steer * maximumTurn : 0f; // Only drawn.
            wheel.brakeTorque = parked ? 1e9f : 0f;
            wheel.gripFactor = Mathf.Max(1f - v.x * v.x / WorkbenchArcadeSuspension.FullGrip, 0f);
        }

        FollowHandbrake();
        BuildPower(axis, v.z);
        Vector3 push = Drag(v);
        if (canDrive && !parked) push.z += Thrust(axis, v.z, push.z);
        body.force += body.rotation * push * (body.Mass * ForceScale);
        if (canSteer) Steer(v, frontAxle);
    }

    static float Direction(float value) => value < 0f ? -1f : 1f;
    static float Reach(int gear) => 1f - Mathf.Pow(0.75f, gear); // A gear's share of Top Speed.

    // The most power in a gear. Without the quirks, top gear's matches the drag at Top Speed.
    float GearPower(int gear)
    {
        float speed = topSpeed * Reach(gear), most = speed * speed / Reach(numberOfGears);
        return originalQuirks ? most : most * Mathf.Max(dragMultiplier.z, 1f) / Reach(numberOfGears);
    }

    void FollowHandbrake()
    {
        double dt = Math.Round(Dt, 7);
        if (Pulled)
        {
            if (heldSeconds == 0f) slideRefused = originalQuirks && slide > 0f;
            heldSeconds += dt;
            slide = slideRefused ? 0f : 1f;
            recoverySeconds = Math.Min(heldSeconds, LongestRecovery);
            return;
        }
        heldSeconds = 0f;
        if (slide > 0f) slide = Math.Max(slide - dt / recoverySeconds, 0.0);
    }

    void BuildPower(float axis, float speed)
    {
        for (Gear = 1; Gear < numberOfGears && speed > topSpeed * Reach(Gear);) Gear++;
        float rate = axis == 0f ? -200f : -300f, share = 2f * power / GearPower(numberOfGears);
        if (axis != 0f && (Direction(axis) == Direction(speed) || (speed == 0f && !originalQuirks)))
            rate = 200f * (share < 1f ? 10f - 9f * share : 1.9f - 0.9f * share);
        power = Mathf.Clamp(power + rate * Dt, GearPower(Gear - 1), GearPower(Gear));
    }

    // In the body's axes.
    Vector3 Drag(Vector3 v)
    {
        float speed = Mathf.Max(v.magnitude, 1e-9f), side = dragMultiplier.x * (1f - 0.5f * (float)slide);
        float x = -side * v.x * Mathf.Abs(v.x) * topSpeed / speed;
        float y = -dragMultiplier.y * v.y * Mathf.Abs(v.y), z = -dragMultiplier.z * v.z * Mathf.Abs(v.z);
        if (slide > 0f)
        {
            Vector3 carry = (originalQuirks ? car.Body.velocity : v) * Mathf.Min(speed / topSpeed, 1f);
            x = x / 2f + carry.x;
            y += carry.y;
            z = z * (1f + Mathf.Abs(v.z) / speed) + carry.z;
        }
        if (Mathf.Abs(v.x) < SlowSlide && !Pulled) x = -side * v.x;
        return new Vector3(ShortOfReversing(x, v.x), ShortOfReversing(y, v.y), ShortOfReversing(z, v.z));
    }

    static float ShortOfReversing(float push, float speed)
    {
        return (speed + push * ForceScale * Dt) * speed < 0f ? -speed / (ForceScale * Dt) : push;
    }

    // Drive or brake along the nose.
    float Thrust(float axis, float speed, float drag)
    {
        float braking = GearPower(1), way = Math.Sign(speed);
        if (originalQuirks)
        {
            if (car.brake > 0f) return ShortOfReversing(drag - way * braking, speed) - drag;
            if (Direction(axis) != Direction(speed)) return braking * Direction(axis);
            return Pulled ? 0f : power * Direction(axis);
        }
        // Lifting off leaves the whole drag, several g at speed, so the engine takes up most of it.
        float coasting = -way * Coasting / ForceScale - (Pulled ? 0f : drag);
        if (car.brake > 0f || Pulled || axis == 0f)
            return ShortOfReversing(drag + coasting * (1f - car.brake) - way * braking * car.brake, speed) - drag;
        if (axis * speed < 0f) return braking * axis;
        float room = (topSpeed - Mathf.Abs(speed)) / (ForceScale * Dt) + Mathf.Abs(drag);
        return Math.Sign(axis) * Mathf.Min(Mathf.Max(power * Mathf.Abs(axis), coasting * Math.Sign(axis)), room);
    }

    // Turns the pose and leaves both velocities, so the car gains side speed.
    void Steer(Vector3 v, Vector3 frontAxle)
    {
        WorkbenchBody body = car.Body;
        float steer = car.steer, speed = v.magnitude, radius = 3f / Mathf.Cos(30f * steer * Mathf.Deg2Rad);
        float fastest = Mathf.Abs(minimumTurn + (maximumTurn - minimumTurn) * Mathf.Max(1f - 2f * speed / topSpeed, 0f)) / 10f;
        float rate = steer * Mathf.Clamp(v.z / radius, -fastest, fastest);
        if (rate != 0f) body.TurnAbout(Vector3.right * (radius * steer), Quaternion.AngleAxis(rate * Dt * Mathf.Rad2Deg, body.Up));
        if (slide <= 0f) return;

        float way = Math.Sign(steer), spinning = body.angularVelocity.y;
        if (steer == 0f) way = (originalQuirks ? spinning : Mathf.Abs(spinning)) < 1f ? Wobble() : spinning;
        float swing = 2f * speed * Mathf.Clamp01(1f - speed / topSpeed) * way;
        body.TurnAbout(originalQuirks ? Vector3.zero : frontAxle, Quaternion.AngleAxis(swing * Dt, body.Up));
    }

    // Its own random numbers, so that a drive repeats.
    float Wobble()
    {
        seed = (seed * 1103515245 + 12345) % 2147483648;
        return (float)(seed / 1073741824.0 - 1.0) * Mathf.Sqrt(ForceScale / Dt);
    }
}
