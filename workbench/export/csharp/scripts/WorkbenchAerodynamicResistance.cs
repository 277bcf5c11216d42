{{ opening }}

    public void Push(WorkbenchBody body)
    {
        Vector3 v = body.LocalVelocity;
        var squares = new Vector3(v.x * Mathf.Abs(v.x), v.y * Mathf.Abs(v.y), v.z * Mathf.Abs(v.z));
        body.force -= body.rotation * Vector3.Scale(coefficients, squares) * 2f;
    }
}
