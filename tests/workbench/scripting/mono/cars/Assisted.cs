using System;
using System.Collections.Generic;
using System.Linq;
using Garage;
using UnityEngine;

// Interfaces, inheritance, events, lambdas, extension methods, LINQ, a Dictionary and try.
namespace Garage
{
    public interface IAssist
    {
        float Limit(WheelCollider wheel, float torque);
    }

    public abstract class Assist : IAssist
    {
        protected readonly float strength;
        public static int Made;

        protected Assist(float strength) { this.strength = strength; Made++; }
        protected abstract float Excess(WheelHit hit);
        public virtual float Limit(WheelCollider wheel, float torque) =>
            wheel.GetGroundHit(out WheelHit hit) ? torque / (1 + strength * Excess(hit)) : torque * 0.1f;
    }

    public class Traction : Assist
    {
        public Traction() : base(4) { }
        protected override float Excess(WheelHit hit) => Mathf.Max(0, Mathf.Abs(hit.forwardSlip) - 0.02f);
    }

    public sealed class Stability : Assist
    {
        public event Action<float> Acted;

        public Stability(float strength = 2.5f) : base(strength) { }
        protected override float Excess(WheelHit hit) => hit.sidewaysSlip.Squared();
        public override float Limit(WheelCollider wheel, float torque)
        {
            float limited = base.Limit(wheel, torque);
            Acted?.Invoke(torque - limited);
            return limited;
        }
    }

    public static class Extensions
    {
        public static float Squared(this float x) => x * x;
        public static bool IsFront(this WheelCollider wheel) => wheel.transform.localPosition.z > 0;
        public static T Second<T>(this IList<T> items) => items[1];
    }

    public class Window<T>
    {
        readonly Queue<T> items = new Queue<T>();
        public int Size { get; set; } = 3;
        public IEnumerable<T> Items => items;

        public void Push(T item)
        {
            items.Enqueue(item);
            while (items.Count > Size) items.Dequeue();
        }
    }
}

public abstract class Driven : MonoBehaviour
{
    protected WheelCollider[] wheels;
    protected Rigidbody body;

    protected virtual float Power => 100;
    protected virtual void Start()
    {
        wheels = GetComponentsInChildren<WheelCollider>();
        if (!TryGetComponent(out body)) enabled = false;
    }
    protected abstract void Drive(float gas);
    void FixedUpdate() => Drive(Input.GetAxis("Vertical") * Power);
}

public class Assisted : Driven
{
    enum Mode { Eco, Sport, Snow }

    readonly Dictionary<Mode, float> gains = new Dictionary<Mode, float> { { Mode.Eco, 0.6f }, { Mode.Sport, 1.4f } };
    readonly Dictionary<WheelCollider, float> heat = new Dictionary<WheelCollider, float>();
    readonly Dictionary<string, Func<float, float>> maps = new Dictionary<string, Func<float, float>>
    {
        ["soft"] = x => x * Mathf.Abs(x),
        ["direct"] = x => x,
    };
    readonly List<Garage.IAssist> assists = new List<Garage.IAssist>();
    readonly Window<float> loads = new Window<float> { Size = 5 };
    IEnumerable<WheelCollider> grounded, ranked;
    Mode mode;
    string map = "soft";
    float? lastSpeed;
    float lost;

    protected override float Power => base.Power * 6;

    protected override void Start()
    {
        base.Start();
        var stability = new Garage.Stability(strength: 3);
        stability.Acted += amount => lost += Mathf.Abs(amount);
        stability.Acted += Fade;
        assists.AddRange(new Garage.IAssist[] { new Garage.Traction(), stability });
        grounded = wheels.Where(wheel => wheel.isGrounded);
        foreach (var wheel in wheels) heat[wheel] = Garage.Assist.Made;
    }

    void Fade(float amount) { lost *= 0.9f; }

    void Update()
    {
        if (Input.GetKeyDown(KeyCode.E)) mode = (Mode)(((int)mode + 1) % 3);
        if (Input.GetKeyUp(KeyCode.Space)) map = map == "soft" ? "direct" : "soft";
    }

    float Checked(float gas)
    {
        if (gas < -400) throw new InvalidOperationException("Too much");
        return gas;
    }

    protected override void Drive(float gas)
    {
        if (!gains.TryGetValue(mode, out float gain)) gain = 0.3f;
        try { gas = Checked(gas); }
        catch (InvalidOperationException) { gas = -100; }
        finally { gas *= gain; }

        foreach (var wheel in wheels.Where(each => !each.IsFront()))
            wheel.motorTorque = assists.Aggregate(gas, (torque, assist) => assist.Limit(wheel, torque));
        foreach (var wheel in wheels.Where(Garage.Extensions.IsFront))
            wheel.steerAngle = 30 * maps[map](Input.GetAxis("Horizontal"));

        foreach (var wheel in wheels) heat[wheel] = heat[wheel] * 0.95f + Mathf.Abs(wheel.rpm) * 0.01f;
        WheelCollider fastest = ranked?.FirstOrDefault();
        ranked = grounded.OrderByDescending(wheel => wheel.rpm);
        foreach (KeyValuePair<WheelCollider, float> pair in heat)
            pair.Key.brakeTorque = pair.Key == fastest ? lost + pair.Value : 0;

        loads.Push(grounded.Sum(wheel => { wheel.GetGroundHit(out var hit); return hit.force; }));
        float speed = body.velocity.magnitude, change = speed - (lastSpeed ?? speed);
        lastSpeed = speed;
        body.AddRelativeForce(new Vector3(grounded.Count(), -0.05f * loads.Items.Average(), -100 * change));
        if (wheels.All(wheel => wheel.isGrounded) && wheels.Any(wheel => wheel.rpm > 50))
            body.AddTorque(Vector3.up * (wheels.Max(wheel => wheel.rpm) - wheels.Second().rpm));
    }
}
