{{ opening }}

    /// <summary>A factor on the tyre's grip. Unity's default material stands for dry asphalt, where it is 1.</summary>
    public float On(Collider ground)
    {
        var material = ground != null ? ground.sharedMaterial : null;
        float asphalt = Friction(0.6f, WorkbenchCombine.Average);
        if (material == null || asphalt <= 0f) return 1f;
        // Unity numbers Multiply before Minimum, which is not their order of priority.
        int mode = (int)material.frictionCombine;
        return Friction(material.dynamicFriction, (WorkbenchCombine)(mode == 1 ? 2 : mode == 2 ? 1 : mode)) / asphalt;
    }

    float Friction(float ground, WorkbenchCombine mode)
    {
        switch (mode > frictionCombine ? mode : frictionCombine)
        {
            case WorkbenchCombine.Maximum: return Mathf.Max(dynamicFriction, ground);
            case WorkbenchCombine.Multiply: return dynamicFriction * ground;
            case WorkbenchCombine.Minimum: return Mathf.Min(dynamicFriction, ground);
            default: return 0.5f * (dynamicFriction + ground);
        }
    }
}
