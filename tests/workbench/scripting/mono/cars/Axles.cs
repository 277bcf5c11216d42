using System;
using System.Collections.Generic;
using UnityEngine;

// Axle classes, an anti-roll bar, a gearbox with a torque curve, and friction that changes in play.
public class Axles : MonoBehaviour
{
    [Serializable]
    public class Axle
    {
        public WheelCollider left, right;
        public bool drives, steers;
        public float bar = 4000f;

        public float Rpm => (left.rpm + right.rpm) / 2;

        public IEnumerable<WheelCollider> Wheels()
        {
            yield return left;
            yield return right;
        }
    }

    public enum Layout { Front, Rear, All = 4 }

    [Header("Engine")]
    [SerializeField] Layout layout = Layout.Rear;
    [Range(0, 900)] public float peak = 320;
    public float[] ratios = { 3.4f, 2.1f, 1.4f, 1f };
    public AnimationCurve torque = new AnimationCurve(
        new Keyframe(0, 0.4f, 0, 0.0002f), new Keyframe(3500, 1), new Keyframe(7000, 0.3f, -0.0004f, 0));
    public AnimationCurve lockBySpeed = AnimationCurve.Linear(0, 35, 30, 8);
    public AudioSource sound;

    const float FinalDrive = 3.7f;
    readonly List<Axle> axles = new List<Axle>();
    Rigidbody body;
    int gear;
    float steer, steerRate, gas;

    public float Speed { get; private set; }
    bool IsHandbrakeOn => Input.GetKey(KeyCode.Space);

    WheelCollider Wheel(string child) => transform.Find(child).GetComponent<WheelCollider>();

    void Awake()
    {
        body = GetComponent<Rigidbody>();
        body.centerOfMass += new Vector3(0, -0.2f, 0.1f);
        axles.Add(new Axle { left = Wheel("fl"), right = Wheel("fr"), steers = true });
        axles.Add(new Axle { left = Wheel("rl"), right = Wheel("rr"), bar = 2500 });
        switch (layout)
        {
            case Layout.Front: axles[0].drives = true; break;
            case Layout.Rear: axles[axles.Count - 1].drives = true; break;
            default: axles.ForEach(axle => axle.drives = true); break;
        }
    }

    void Update()
    {
        gas = Input.GetAxis("Vertical");
        if (Input.GetKeyDown(KeyCode.E)) gear = (gear + 1) % ratios.Length;
        if (sound != null) sound.pitch = 1 + Speed / 40;
        Debug.Log($"Gear {gear + 1} at {Speed:F1}");
    }

    void FixedUpdate()
    {
        Speed = Vector3.Dot(body.velocity, transform.forward);
        float wanted = Input.GetAxis("Horizontal") * lockBySpeed.Evaluate(Mathf.Abs(Speed));
        steer = Mathf.SmoothDamp(steer, wanted, ref steerRate, 0.15f, 90f);
        foreach (var axle in axles)
        {
            if (axle.steers) Ackermann(steer, out float inner, out float outer, axle);
            float revs = Mathf.Abs(axle.Rpm) * ratios[gear] * FinalDrive;
            if (axle.drives && revs > 6000 && gear < ratios.Length - 1) gear++;
            else if (axle.drives && revs < 900 && gear > 0) --gear;
            foreach (WheelCollider wheel in axle.Wheels())
            {
                bool opposes = Math.Sign(gas) * Speed < -1;
                wheel.motorTorque = axle.drives && !opposes ? gas * peak * torque.Evaluate(revs) * ratios[gear] : 0;
                wheel.brakeTorque = opposes ? 2000 * Math.Abs(gas) : IsHandbrakeOn && !axle.steers ? 3500 : 0;
                if (axle.steers) continue;
                WheelFrictionCurve curve = wheel.sidewaysFriction;
                curve.stiffness = Mathf.MoveTowards(curve.stiffness, IsHandbrakeOn ? 0.5f : 1.3f, 2 * Time.deltaTime);
                wheel.sidewaysFriction = curve;
                curve.stiffness = 99;  // A copy, so this does nothing.
            }
            AntiRoll(axle);
        }
        body.AddForce(-transform.up * 3 * body.velocity.sqrMagnitude);
    }

    static void Ackermann(float angle, out float inner, out float outer, Axle axle)
    {
        float tangent = Mathf.Tan(angle * Mathf.Deg2Rad);
        inner = Mathf.Rad2Deg * Mathf.Atan(2.6f * tangent / (2.6f - 0.75f * tangent));
        outer = Mathf.Rad2Deg * Mathf.Atan(2.6f * tangent / (2.6f + 0.75f * tangent));
        axle.right.steerAngle = inner;
        axle.left.steerAngle = outer;
    }

    float Travel(WheelCollider wheel, ref int grounded)
    {
        if (!wheel.GetGroundHit(out var hit)) return 1;
        grounded++;
        return (-wheel.transform.InverseTransformPoint(hit.point).y - wheel.radius) / wheel.suspensionDistance;
    }

    void AntiRoll(Axle axle)
    {
        int grounded = 0;
        float force = (Travel(axle.left, ref grounded) - Travel(axle.right, ref grounded)) * axle.bar;
        if (grounded == 0) return;
        body.AddForceAtPosition(axle.left.transform.up * -force, axle.left.transform.position);
        body.AddForceAtPosition(axle.right.transform.up * force, axle.right.transform.position);
    }
}
