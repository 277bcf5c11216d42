{{ opening }}

    float cut; // How far below wide open the throttle is held.

    public float Limit(float pedal)
    {
        float peak = 0f;
        foreach (WorkbenchWheel wheel in car.wheels)
            if (wheel.isDriven) peak += wheel.usefulSlip / car.carController.DrivenCount;
        cut = car.Wheelspin() > slipLimit * peak
            ? WorkbenchCar.Towards(Mathf.Max(cut, 1f - pedal), 1f, cutTime)
            : WorkbenchCar.Towards(cut, 0f, restoreTime);
        return Mathf.Min(pedal, 1f - cut);
    }
}
