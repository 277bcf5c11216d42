{{ opening }}

    float flippedSeconds;

    public void Watch()
    {
        WorkbenchBody body = car.Body;
        float roll = Mathf.Atan2(body.Right.y, body.Up.y) * Mathf.Rad2Deg;
        flippedSeconds = Mathf.Abs(roll) > 80f ? flippedSeconds + Dt : 0f;
        if (flippedSeconds <= resetTime) return;
        body.rigidbody.rotation = body.rotation *= Quaternion.AngleAxis(-roll, Vector3.forward);
        body.rigidbody.position = body.position += Vector3.up * 0.5f;
        body.rigidbody.angularVelocity = body.angularVelocity = Vector3.zero;
        body.SetVelocity(Vector3.zero);
        if (car.arcade != null) car.arcade.power = 0f;
        flippedSeconds = 0f;
    }
}
