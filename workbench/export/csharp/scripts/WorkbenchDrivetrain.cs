{{ opening }}

    /// <summary>−1 is reverse, and 0 is neutral.</summary>
    public int Gear { get; private set; } = 1;
    public float Rpm { get; private set; }

    const float RpmPerRadian = 30f / Mathf.PI;
    float demand, shiftRemaining, holdRemaining;
    int lastLever;
    bool wasReversing;

    bool Quirks => car.pacejka != null && car.pacejka.originalQuirks;

    public void Drive(float pedal)
    {
        MoveLever();
        if (shiftRemaining > 0f)
        {
            pedal *= Mathf.Clamp01(1f - shiftRemaining / Mathf.Max(shiftSpeed, 1e-9f));
            shiftRemaining -= Dt;
        }
        float ratio = finalDriveRatio * (Gear > 0 ? gearRatios[Gear - 1] : Gear * reverseRatio);
        float count = car.carController.DrivenCount, meanSpin = 0f, roadSpin = 0f;
        foreach (WorkbenchWheel wheel in car.wheels)
        {
            if (!wheel.isDriven) continue;
            meanSpin += wheel.spin / count;
            roadSpin += wheel.RoadSpeed() / wheel.scaledRadius / count;
        }

        float shaftRpm = meanSpin * ratio * RpmPerRadian;
        Rpm = Mathf.Max(Gear == 0 ? Rpm : shaftRpm, minRpm + pedal * LaunchRpm());
        float friction = engineBaseFriction + engineRpmFriction * Rpm;
        float gross = (EngineTorque(Rpm) + friction) * pedal;
        if (Gear == 0)
        {
            Rpm += (gross - friction) / engineInertia * Dt * RpmPerRadian;
            if (!car.OnColliders) car.Body.torque -= (Quirks ? engineOrientation : car.Body.rotation * engineOrientation) * gross;
            if (Quirks) return; // The wheels keep what they were last given.
        }
        // Else friction alone would hold the wheels against a light throttle.
        else if (pedal > 0f && !Quirks) gross += friction * (1f - pedal) * Mathf.Clamp01(1f - shaftRpm / minRpm);

        foreach (WorkbenchWheel wheel in car.wheels)
            Feed(wheel, wheel.isDriven ? ratio / count : 0f, ratio, gross, friction, meanSpin);
        FollowDemand();
        if (automatic && Gear >= 1) ShiftAutomatically(roadSpin * ratio * RpmPerRadian);
    }

    /// <summary>At full throttle: two parabolas that meet at the torque peak, and a limiter.</summary>
    public float EngineTorque(float rpm)
    {
        float span = powerRpm - torqueRpm, atPower = maxPower * RpmPerRadian / powerRpm;
        float below = 1f - rpm / torqueRpm, past = span != 0f ? (rpm - torqueRpm) / span : 0f;
        float torque = rpm < torqueRpm
            ? maxTorque * (1f - below * below)
            : Mathf.Max(maxTorque - (maxTorque - atPower) * past * past, 0f);
        return torque * Mathf.Clamp01(1f - 0.006f * (rpm - maxRpm));
    }

    // What the slipping clutch adds to idle when pulling away.
    float LaunchRpm()
    {
        if (Quirks) return Gear == 1 ? 3000f : 0f;
        return Math.Abs(Gear) == 1 ? Mathf.Clamp(0.45f * maxRpm - minRpm, 0f, 3000f) : 0f;
    }

    void Feed(WorkbenchWheel wheel, float share, float ratio, float gross, float friction, float meanSpin)
    {
        wheel.driveFriction = car.OnColliders ? 0f : friction * Mathf.Abs(share);
        wheel.driveInertia = car.OnColliders ? 0f : engineInertia * ratio * share;
        // A stiffer lock than this would overshoot within a step.
        float coupling = Mathf.Min(differentialLockCoefficient, (wheel.spinInertia + wheel.driveInertia) / Dt);
        wheel.motorTorque = share != 0f ? gross * share + coupling * (meanSpin - wheel.spin) : 0f;
        if (!car.OnColliders) return;
        // Friction goes in as motor torque: as brake torque it would hold a stopped wheel for good.
        if (Mathf.Abs(meanSpin) * wheel.scaledRadius >= 1f) wheel.motorTorque -= friction * Mathf.Abs(share) * Math.Sign(meanSpin);
        else wheel.motorTorque = gross > 0f ? wheel.motorTorque - friction * share : 0f;
    }

    void MoveLever()
    {
        int lever = Math.Sign(car.shift);
        if (car.reverse) Gear = -1;
        else if (wasReversing) Gear = 1;
        else if (lever != 0 && lever != lastLever && Gear + lever >= -1 && Gear + lever <= gearRatios.Length)
        {
            Gear += lever;
            shiftRemaining = shiftSpeed;
        }
        wasReversing = car.reverse;
        lastLever = lever;
        Gear = Math.Min(Gear, gearRatios.Length);
    }

    // How hard the automatic thinks that the driver is trying.
    void FollowDemand()
    {
        float seconds = car.inputRamps != null ? car.inputRamps.throttleTime : 1f;
        if (!Quirks) demand = WorkbenchCar.Towards(demand, car.throttle, seconds);
        else if (car.brake > 0f) demand = WorkbenchCar.Towards(demand, -1f, seconds);
        else if (car.throttle > 0f) demand = WorkbenchCar.Towards(Mathf.Max(demand, 0f), Mathf.Max(car.throttle, demand), seconds);
    }

    // Without the quirks it does not shift up on wheelspin alone, nor straight back down.
    void ShiftAutomatically(float roadRpm)
    {
        float up = maxRpm * (0.5f + 0.5f * demand);
        holdRemaining -= Dt;
        if (Rpm >= up)
        {
            if (Gear == gearRatios.Length || (!Quirks && roadRpm < 0.7f * up)) return;
            Gear++;
            holdRemaining = 1.5f;
        }
        else if (Rpm <= maxRpm * (0.25f + 0.4f * demand) && Gear > 1)
        {
            bool hasRoom = Rpm * gearRatios[Gear - 2] < 0.95f * up * gearRatios[Gear - 1];
            if (Quirks || (hasRoom && holdRemaining < 0.5f * Dt)) Gear--;
        }
    }
}
