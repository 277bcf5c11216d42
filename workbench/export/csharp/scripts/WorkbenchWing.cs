{{ opening }}

    public void Push(WorkbenchBody body)
    {
        body.AddForceAt(body.Up * (liftCoefficient * body.velocity.sqrMagnitude), position);
    }
}
