{{ opening }}

    public int DrivenCount { get; private set; }

    Vector3 pivot; // The middle of the rear wheels.
    float wheelbase, torqueCut, lastHeading;

    public void Prepare()
    {
        foreach (WorkbenchWheel wheel in car.wheels)
            wheel.isDriven = driveType != (wheel.isFront ? WorkbenchDriveType.RearWheelDrive : WorkbenchDriveType.FrontWheelDrive);
        DrivenCount = Math.Max(car.wheels.Count(wheel => wheel.isDriven), 1);
        WorkbenchWheel[] rear = car.wheels.Where(wheel => !wheel.isFront).ToArray();
        pivot = Vector3.zero;
        foreach (WorkbenchWheel wheel in rear) pivot += wheel.mount / rear.Length;
        wheelbase = Mathf.Max(car.wheels.Max(wheel => wheel.mount.z) - pivot.z, 1e-6f);
    }

    public void Control()
    {
        bool grounded = true;
        float frontGrip = car.tractionHelper != null ? car.tractionHelper.FrontGrip() : 1f;
        foreach (WorkbenchWheel wheel in car.wheels)
        {
            wheel.steerAngle = car.OnColliders ? SteerAngle(wheel) : car.steer * wheel.pacejka.maxSteeringAngle;
            Brake(wheel);
            wheel.gripFactor = wheel.isFront ? frontGrip : 1f;
            grounded &= wheel.grounded;
        }
        float pedal = car.tractionControl != null ? car.tractionControl.Limit(car.throttle) : car.throttle;
        if (car.drivetrain != null) car.drivetrain.Drive(pedal);
        else Drive(pedal);

        WorkbenchBody body = car.Body;
        if (car.OnColliders && grounded && steerHelper != 0f) HelpSteering(body);
        if (body.velocity.magnitude > topSpeed) body.SetVelocity(body.velocity * (topSpeed / body.velocity.magnitude));
        if (car.OnColliders) body.force -= body.Up * (downforce * body.velocity.magnitude);
    }

    float SteerAngle(WorkbenchWheel wheel)
    {
        if (!wheel.isFront) return 0f;
        float angle = car.steer * maximumSteerAngle;
        if (speedSensitiveSteering)
        {
            float share = Mathf.Min(car.Body.velocity.magnitude / highSpeed, 1f);
            angle /= 1f + Mathf.Max(Mathf.Abs(maximumSteerAngle) / highSpeedSteerAngle - 1f, 0f) * share * share;
        }
        // With Ackermann, each wheel aims about a centre that lies level with the rear wheels.
        float curvature = Mathf.Tan(Mathf.Clamp(angle, -89f, 89f) * Mathf.Deg2Rad) / wheelbase;
        Vector3 arm = wheel.mount - pivot;
        return angle + ackermann * (Mathf.Atan2(arm.z * curvature, 1f - arm.x * curvature) * Mathf.Rad2Deg - angle);
    }

    void Brake(WorkbenchWheel wheel)
    {
        float share = wheel.isFront ? brakeBias : 1f - brakeBias;
        wheel.brakeTorque = car.OnColliders
            ? Pressed(brakeTorque, 2f * car.brake * share)
            : Pressed(wheel.pacejka.brakeFrictionTorque, car.brake);
        if (car.antiLockBrakes != null) car.antiLockBrakes.Ease(wheel);
        if (!car.OnColliders) wheel.brakeTorque += Pressed(wheel.pacejka.handbrakeFrictionTorque, car.handbrake);
        else if (!wheel.isFront) wheel.brakeTorque = Mathf.Max(wheel.brakeTorque, Pressed(handbrakeTorque, car.handbrake));
    }

    // Scripts use the largest float, or infinity, for "locked".
    static float Pressed(float torque, float share) => share > 0f ? Mathf.Min(torque * share, float.MaxValue) : 0f;

    void Drive(float pedal)
    {
        float share = (motorTorque - torqueCut) / DrivenCount;
        float change = car.OnColliders ? 10f * tractionControl : 0f;
        foreach (WorkbenchWheel wheel in car.wheels)
        {
            wheel.motorTorque = pedal * (car.reverse ? -reverseTorque : wheel.isDriven ? share : 0f);
            if (!wheel.isDriven) continue;
            bool spinning = wheel.forwardSlip >= slipLimit && torqueCut <= motorTorque;
            torqueCut = spinning ? torqueCut + change : Mathf.Max(torqueCut - change, 0f);
        }
        if (change == 0f) torqueCut = 0f;
    }

    void HelpSteering(WorkbenchBody body)
    {
        float heading = body.rotation.eulerAngles.y, turned = heading - lastHeading;
        if (Mathf.Abs(turned) < 10f) body.SetVelocity(Quaternion.AngleAxis(turned * steerHelper, Vector3.up) * body.velocity);
        lastHeading = heading;
    }
}
