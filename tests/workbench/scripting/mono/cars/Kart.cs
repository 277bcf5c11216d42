using System;
using UnityEngine;

// A plain body: writes to the velocity and the pose, a struct with operators, tuples and flags.
public class Kart : MonoBehaviour
{
    [Serializable]
    public struct Stats
    {
        public float top, push;

        public static Stats operator +(Stats a, Stats b) => new Stats { top = a.top + b.top, push = a.push + b.push };
        public static implicit operator Stats(float both) => new Stats { top = both, push = both };
    }

    [Flags]
    enum State { None = 0, Grounded = 1, Drifting = 2, Boosted = 1 << 2 }

    public Stats stats = new Stats { top = 9, push = 12 };
    static readonly float[][] charges = { new[] { 0f, 1 }, new[] { 2f, 3, 5 } };
    Rigidbody body;
    State state;
    Vector3 aim = new Vector3(0.2f, 0.1f, 1);
    double charge;

    void OnEnable() => body = body ?? GetComponent<Rigidbody>();

    static (float ahead, float aside) Split(Vector3 local) => (local.z, local.x);

    static float Sum(params float[] parts)
    {
        float total = 0;
        int i = 0;
        do total += parts[i]; while (++i < parts.Length);
        return total;
    }

    void FixedUpdate()
    {
        Vector2 stick = Vector2.ClampMagnitude(new Vector2(Input.GetAxis("Horizontal"), Input.GetAxis("Vertical")), 1);
        state = Physics.Raycast(transform.position + Vector3.up, Vector3.down, 2f) ? State.Grounded : State.None;
        if (Input.GetKey(KeyCode.Space)) state |= State.Drifting;
        charge = state.HasFlag(State.Drifting) ? Math.Min(charge + 0.11, 2.9) : charge * 0.9;
        if (charge > 1 && (state & State.Drifting) == 0) state ^= State.Boosted;
        Stats now = stats + charges[(state & State.Boosted) != 0 ? 1 : 0][(int)charge % 2];

        var parts = Split(transform.InverseTransformDirection(body.velocity));
        if (parts.ahead < now.top) body.AddRelativeForce(Vector3.forward * stick.y * now.push, ForceMode.Acceleration);
        body.AddForce(transform.right * -parts.aside * 0.1f, ForceMode.VelocityChange);
        body.AddRelativeTorque(new Vector3(Mathf.DeltaAngle(transform.eulerAngles.x, 0), 0, Sum(stick.x, 2, parts.aside)) * 10);

        Vector3 flat = body.velocity;
        flat.y = 0;
        Vector3 capped = Vector3.MoveTowards(flat, Vector3.ClampMagnitude(flat, now.top), 0.5f);
        body.velocity = new Vector3(capped.x, body.velocity[1], capped.z);
        if (flat != Vector3.zero) body.angularVelocity = Vector3.Lerp(body.angularVelocity, Vector3.up * stick.x, 0.2f);

        aim = Vector3.RotateTowards(aim, transform.forward + transform.right * stick.x, 0.02f, 0.01f);
        Quaternion facing = Quaternion.LookRotation(Vector3.Slerp(aim, transform.right * 2, 0.3f), transform.up);
        body.AddForce(facing * new Vector3(100, 200, 300));
        body.MoveRotation(Quaternion.Lerp(body.rotation, facing, 0.1f) * Quaternion.AngleAxis(stick.x * 2, Vector3.up));
        transform.Translate(Vector3.forward * Mathf.InverseLerp(0, 180, Mathf.Abs(Vector3.SignedAngle(Vector3.right, aim, Vector3.up))));
    }
}
