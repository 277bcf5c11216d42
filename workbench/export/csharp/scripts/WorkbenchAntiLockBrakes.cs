{{ opening }}

    const float SlowestSpeed = 2.5f; // Below this the brakes may lock, so that the car stops.
    const float Gain = 0.6f; // The share of its error in spin that a wheel makes up in a step.

    // The tyre's own torque is read off the last step: the brake then, and the change in spin.
    public void Ease(WorkbenchWheel wheel)
    {
        float speed = wheel.RoadSpeed(), way = Math.Sign(speed);
        if (Mathf.Abs(speed) > SlowestSpeed && wheel.brakeTorque > 0f)
        {
            float slip = Mathf.Min(targetSlip * wheel.usefulSlip, 0.9f);
            float spin = way * wheel.spin, target = (1f - slip) * Mathf.Abs(speed) / wheel.scaledRadius;
            float response = (wheel.spinInertia + wheel.driveInertia) / Dt;
            float tyre = wheel.lastBrake + response * (spin - way * wheel.lastSpin);
            // A locked WheelCollider turns again only with no brake torque at all.
            float most = spin > 0f ? Mathf.Max(tyre + Gain * response * (spin - target), 0f) : 0f;
            wheel.brakeTorque = Mathf.Min(wheel.brakeTorque, most);
        }
        wheel.lastBrake = wheel.brakeTorque;
        wheel.lastSpin = wheel.spin;
    }
}
