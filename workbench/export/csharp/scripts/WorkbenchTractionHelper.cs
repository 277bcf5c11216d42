{{ opening }}

    public float FrontGrip()
    {
        if (car.steer * car.Body.SlipAngle() <= 0f) return 1f;
        return 1f - Mathf.Clamp01(compensationFactor * Mathf.Abs(car.Body.angularVelocity.y));
    }
}
