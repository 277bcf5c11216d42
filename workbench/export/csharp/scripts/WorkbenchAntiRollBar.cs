{{ opening }}

    public void Push(WorkbenchBody body, WorkbenchWheel[] wheels)
    {
        foreach (WorkbenchWheel wheel in wheels)
        {
            if (!wheel.grounded) continue;
            float twist = wheel.compression - wheel.opposite.compression;
            body.AddForceAt(body.Up * (twist * (wheel.isFront ? front : rear)), wheel.RestingHub);
        }
    }
}
