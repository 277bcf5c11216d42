{{ opening }}

    bool warned;

    public void Apply()
    {
        Rigidbody body = car.Body.rigidbody;
        body.maxAngularVelocity = maxAngularVelocity;
        body.solverIterations = solverIterations;
        body.solverVelocityIterations = solverVelocityIterations;
        if (car.OnColliders)
        {
            // These act on the whole car, through any one of its wheels.
            WheelCollider wheel = car.wheels[0].wheelCollider;
            wheel.ConfigureVehicleSubsteps(speedThreshold, stepsBelowThreshold, stepsAboveThreshold);
            wheel.suspensionExpansionLimited = suspensionExpansionLimited;
            wheel.ResetSprungMasses();
        }
        // The timestep, gravity and the bounce threshold belong to the whole project, so they are left alone.
        if (warned || (Mathf.Abs(Dt / fixedTimestep - 1f) <= 0.001f && (Physics.gravity - gravity).magnitude <= 0.01f)) return;
        Debug.LogWarning("The tune was made for a timestep of " + fixedTimestep + " s and gravity " + gravity + ". Set them in Project Settings.", this);
        warned = true;
    }
}
