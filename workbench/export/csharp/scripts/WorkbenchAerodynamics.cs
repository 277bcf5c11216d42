{{ opening }}

    /// <summary>The damage that hits have added, from 0 to 1. Set it to 0 to repair the car.</summary>
    [NonSerialized] public float dents;

    const float AirDensity = 1.225f;
    const float FrontalFill = 0.85f, SideFill = 0.8f; // The share of its box that a car's outline fills.

    /// <summary>A hit that changes the speed by 3 m/s leaves no damage, and one of 30 leaves it all.</summary>
    public void Dent(float speedChange) { dents += Mathf.Max(speedChange - 3f, 0f) / 27f; }

    public void Push(WorkbenchBody body)
    {
        Vector3 v = body.LocalVelocity;
        if (v.magnitude < 1f) return;
        if (simulateDrag)
        {
            float frontal = FrontalFill * dimensions.x * dimensions.y * frontalCd * (1f + Mathf.Min(damage + dents, 1f) * damageDragEffect);
            float side = SideFill * dimensions.y * dimensions.z * sideCd;
            body.force -= body.rotation * new Vector3(side * v.x * Mathf.Abs(v.x), 0f, frontal * v.z * Mathf.Abs(v.z)) * (0.5f * AirDensity);
        }
        if (!simulateDownforce) return;
        float share = Mathf.Min(v.magnitude / maxDownforceSpeed, 1f);
        foreach (WorkbenchDownforcePoint point in downforcePoints)
            body.AddForceAt(body.Up * (-point.maxForce * share * share), point.position);
    }
}
