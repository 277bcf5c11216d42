{{ opening }}

    public float SteeringLock { get; private set; }

    public void Prepare()
    {
        SteeringLock = car.wheels.Max(wheel => wheel.pacejka.maxSteeringAngle);
        foreach (WorkbenchWheel wheel in car.wheels) wheel.raycast = new WorkbenchPacejkaTyre(wheel, originalQuirks);
    }

    public void RunWheels()
    {
        foreach (WorkbenchWheel wheel in car.wheels) ((WorkbenchPacejkaTyre)wheel.raycast).Run();
    }
}
