using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

// Corners of C#. Each class that derives from Corner is run by itself.
public abstract class Corner : MonoBehaviour
{
    protected float x;
    protected int n;
    protected bool held;

    protected abstract void Run();

    void FixedUpdate()
    {
        x = Input.GetAxis("Horizontal") * 5;
        n = (int)(x * 2);
        held = Input.GetKey(KeyCode.E);
        Run();
    }

    protected void Out(params double[] values)
    {
        WheelCollider[] wheels = GetComponentsInChildren<WheelCollider>();
        for (int i = 0; i < values.Length; i++)
            if (i < 4) wheels[i].motorTorque = (float)values[i];
            else wheels[i - 4].steerAngle = (float)values[i];
    }
}

public class SmallIntegers : Corner
{
    byte b = 250;
    short s = 32000;
    protected override void Run()
    {
        b++;
        s += 500;
        char c = 'a';
        c++;
        Out(b, s, (sbyte)(n * 50), (ushort)n, c - 'a', (byte)(n * 40) / 7, -n % 3, n >> 1);
    }
}

public class WideIntegers : Corner
{
    uint seed = 12345;
    protected override void Run()
    {
        seed = seed * 1664525u + 1013904223u;
        seed ^= seed << 13;
        long big = (long)n * 3000000000L;
        Out(seed >> 20, seed % 100, big % 1000003, (1L << 40 >> 38) + (big >> 33), (uint)n / 65536, (int)big % 77, ~seed & 255, int.MaxValue + n);
    }
}

public class Promotions : Corner
{
    const bool Always = true;
    const int Three = 3;
    float half = 0.5f;
    int one = 1;
    float Half() => half;
    protected override void Run()
    {
        var mixed = Always ? Three : half;
        var sum = 0f;
        sum += n / 2;
        int whole = 7;
        whole /= 2;
        Out(mixed / 2, (one > 0 ? one : Half()) / 2, (held ? 1 : 2.0) / 4, sum / 4, whole, 1 / 2 * x, 7 / 2f, (Always ? n : x * 2) / 4);
    }
}

public class Enums : Corner
{
    enum Gear { Reverse = -1, Neutral, First, Second = First + 1 }
    Gear gear = Gear.Neutral, start = Gear.First;
    float Pick(int value) => 1;
    float Pick(Gear value) => 2;
    float Pick(float value) => 3;
    protected override void Run()
    {
        if (held && gear < Gear.Second) gear++;
        int sum = 0;
        foreach (Gear each in Enum.GetValues(typeof(Gear))) sum += (int)each;
        Out((int)gear, sum, Enum.GetNames(typeof(Gear)).Length, start.ToString() == "First" ? 1 : 0, gear.Equals(Gear.First) ? 1 : 0,
            Pick(n) + 10 * Pick(gear) + 100 * Pick(x), Pick(Gear.First), (int)(Gear)Enum.Parse(typeof(Gear), "Second"));
    }
}

public class Nullables : Corner
{
    float? last;
    Vector3? place;
    protected override void Run()
    {
        float change = last.HasValue ? x - last.Value : -1;
        last = held ? (float?)null : x;
        if (n > 3) place = new Vector3(x, 1, 2);
        Out(change, last ?? 9, last.GetValueOrDefault(), place?.x ?? -2, last > 0 ? 1 : 0, (last + 1) ?? 7, place.HasValue ? place.Value.z : 0, last == null ? 1 : 0);
    }
}

public class Closures : Corner
{
    readonly List<Func<float>> later = new List<Func<float>>();
    Func<int> counter;
    delegate void Change(ref float value);
    static Func<int> Counter() { int count = 0; return () => ++count; }
    void Start()
    {
        counter = Counter();
        for (int i = 0; i < 3; i++) { int copy = i; later.Add(() => copy * x + i); }
        foreach (int each in new[] { 1, 2 }) later.Add(() => each);
    }
    protected override void Run()
    {
        float total = 0;
        Action add = () => total += x;
        add += () => total *= 3;
        add();
        Change twice = (ref float value) => value *= 2;
        twice(ref total);
        Out(later[1](), later[3]() + later[4]() * 10, counter(), total, later[Mathf.Abs(n) % 3]());
    }
}

public class Structs : Corner
{
    interface ICounter { int Next(); }
    struct Counter : ICounter
    {
        public int count;
        public float Scale { get; set; }
        public int Next() => ++count;
    }
    Counter field;
    readonly Counter frozen = new Counter();
    Counter Property { get; set; }
    readonly List<Counter> list = new List<Counter> { new Counter() };
    readonly Counter[] array = new Counter[1];
    static void ByValue(Counter c) => c.Next();
    static void ByReference(ref Counter c) => c.Next();
    protected override void Run()
    {
        field.Next();
        field.Scale += x;
        ByValue(field);
        ByReference(ref field);
        frozen.Next();
        Property.Next();
        list[0].Next();
        array[0].Next();
        Vector3 v = new Vector3(x, 0, 3);
        v.normalized.Normalize();
        Rigidbody body = GetComponent<Rigidbody>();
        body.velocity.Normalize();
        Out(field.count, frozen.count, Property.count, list[0].count, array[0].count, field.Scale, v.z);
    }
}

public class Inheritance : Corner
{
    class A
    {
        public static int Order;
        public int first = ++Order, seen;
        public A() { seen = Value(); }
        public virtual int Value() => 1;
        public int Hidden() => 1;
    }
    class B : A
    {
        public int second = ++Order;
        public override int Value() => 20 + base.Value();
        public new int Hidden() => 2;
    }
    class Table<T> where T : A, new()
    {
        public static int Count;
        public T item = new T();
        public int this[int i] { get => item.Value() + i; set => Count = value; }
    }
    static class Tuning
    {
        public static readonly float Gain;
        static Tuning() { Gain = 3; }
    }
    A a, b;
    Table<B> table;
    void Start() { b = new B(); a = new A(); table = new Table<B>(); }
    protected override void Run()
    {
        A either = held ? a : b;
        table[0] += n;
        Out(b.first * 10 + ((B)b).second, b.seen, either.Value(), b.Hidden() * 10 + ((B)b).Hidden(), either is B derived ? derived.second : -1,
            (either as B)?.Hidden() ?? 5, Table<B>.Count + Table<A>.Count, Tuning.Gain);
    }
}

public class Jumps : Corner
{
    int finished;
    static int Factorial(int k) => k <= 1 ? 1 : k * Factorial(k - 1);
    int Guarded()
    {
        try { if (held) return 1; if (n < 0) throw new ArgumentException(); }
        catch (Exception) { return 4; }
        finally { finished++; }
        return 5;
    }
    protected override void Run()
    {
        int path = 0;
        switch (n)
        {
            case 0: path += 1; goto case 1;
            case 1: path += 10; goto default;
            case 2: break;
            default: path += 100; break;
        }
        float angle = x * 200;
        while (angle > 180) angle -= 360;
        int found = -1;
        for (int i = 0, j = 9; i < j; i++, j--) { if (i * j < n * 2) continue; found = i; break; }
        int turns = 0;
        for (int i = 0; i < Mathf.Clamp(n, 0, 5); i++) turns += i;
        Out(path, Guarded(), finished, Factorial(5), angle, found, turns);
    }
}

public class Allocations : Corner
{
    class Sample { public float value; public Sample(float value) { this.value = value; } }
    Sample now = new Sample(0), before = new Sample(0);
    float[] current = new float[1], previous = new float[1];
    protected override void Run()
    {
        before = now;
        now = new Sample(x);
        float[] old = current;
        current = new[] { x * 2 };
        float older = previous[0];
        previous = old;
        var fresh = new List<float>();
        for (int i = 0; i < 3; i++) if (n > i) fresh.Add(i + x);
        float weighted = 0;
        for (int i = 0; i < fresh.Count; i++) weighted += fresh[i] * i;
        for (int i = fresh.Count - 1; i >= 0; i--) if (fresh[i] > 3) fresh.RemoveAt(i);
        Out(now.value - before.value, current[0] - previous[0], fresh.Count, fresh.Sum(), older, weighted);
    }
}

public class Histories : Corner
{
    readonly float[] ring = new float[5];
    readonly List<float> recent = new List<float>();
    readonly Queue<Vector3> queue = new Queue<Vector3>();
    readonly Dictionary<int, int> counts = new Dictionary<int, int>();
    readonly float[] delay = new float[50], shifted = new float[60];
    int next;
    protected override void Run()
    {
        ring[next++ % ring.Length] = x;
        for (int i = delay.Length - 1; i > 0; i--) delay[i] = 0.1f * delay[i] + 0.9f * delay[i - 1];
        Array.Copy(shifted, 0, shifted, 1, shifted.Length - 1);
        delay[0] = shifted[0] = x;
        recent.Insert(0, x);
        if (recent.Count > 4) recent.RemoveAt(recent.Count - 1);
        if (queue.Count >= 3) queue.Dequeue();
        queue.Enqueue(Vector3.one * x);
        counts[n % 3] = counts.ContainsKey(n % 3) ? counts[n % 3] + 1 : 1;
        Out(ring.Average(), recent.Max(), recent[recent.Count - 1], queue.Peek().y, counts.Count, counts[n % 3], delay[49], shifted[59]);
    }
}

public class Texts : Corner
{
    string mode = "drive";
    int player = 2;
    protected override void Run()
    {
        if (held) mode = n > 0 ? "sport" : "snow";
        int gain;
        switch (mode) { case "sport": gain = 3; break; case "snow": gain = 1; break; default: gain = 2; break; }
        Out(gain, mode.Length, mode + "!" == "snow!" ? 1 : 0, "P" + player == "P2" ? 1 : 0, $"P{player}" == "P" + player.ToString() ? 1 : 0,
            mode[0] == 's' ? 1 : 0, nameof(mode).Length, ("a" + 'b').Length);
    }
}

public class Order : Corner
{
    int i;
    int Next() => ++i;
    static int Named(int a, int b = 5, int c = 7) => a * 100 + b * 10 + c;
    static T Larger<T>(T a, T b) where T : IComparable<T> => a.CompareTo(b) > 0 ? a : b;
    protected override void Run()
    {
        i = 0;
        int[] a = new int[4];
        a[i++] = i++;
        a[Next()] += Next();
        int k = n;
        k += k++ + ++k;
        int shorted = 0;
        bool either = held || ++shorted > 0;
        object boxed = n;
        Out(a[0] * 10 + a[3], k, shorted + (either ? 10 : 0), Named(c: Next(), a: Next()), Larger(x, 1f), (int)boxed, boxed is int ? 1 : 0, boxed is float ? 1 : 0);
    }
}

public class Nesting : Corner
{
    int stage, ticks;
    float level;
    void Start() { StartCoroutine(Outer()); }
    IEnumerator Outer()
    {
        while (true)
        {
            foreach (int each in new[] { 3, 5 })
            {
                stage = each;
                yield return new WaitForSeconds(0.04f);
            }
            for (int i = 0; i < 2; i++) { float kept = x; yield return null; level = kept; }
            for (int i = 0; i < 3; i++) { ticks += i; yield return null; }
        }
    }
    IEnumerable<float> Steps(int count) { for (int i = 0; i < count; i++) { if (i > n) yield break; yield return i * x; } }
    protected override void Run() => Out(stage, ticks, level, Steps(4).Sum());
}

public class States : Corner
{
    interface IState { IState Next(float x); float Gain { get; } }
    class Idle : IState
    {
        public IState Next(float x) => x > 2 ? new Going(x) : (IState)this;
        public float Gain => 0;
    }
    class Going : IState
    {
        float gain;
        public Going(float gain) { this.gain = gain; }
        public IState Next(float x) { gain += 0.1f; return x < -2 ? (IState)new Idle() : this; }
        public float Gain => gain;
    }
    IState state = new Idle();
    Action<float> handler;
    float level;
    void Rise(float by) => level += by;
    void Fall(float by) => level -= by;
    protected override void Run()
    {
        state = state.Next(x);
        if (held) { handler -= Fall; handler -= Rise; handler += Rise; }
        else if (n < -3) handler = Fall;
        handler?.Invoke(0.25f);
        Out(state.Gain, state is Idle ? 1 : 0, state.GetType() == typeof(Going) ? 1 : 0, level);
    }
}

public class PowerUps : Corner
{
    class Boost { public float left, amount; }
    struct Gear { public float ratio; public int top; }
    readonly List<Boost> active = new List<Boost>();
    readonly Boost small = new Boost { amount = 1 }, large = new Boost { amount = 10 };
    readonly List<Gear> gears = new List<Gear> { new Gear { ratio = 3, top = 2 }, new Gear { ratio = 2, top = 5 }, new Gear { ratio = 1, top = 9 } };
    void Give(Boost boost) { boost.left = 0.2f; if (!active.Contains(boost)) active.Add(boost); }
    protected override void Run()
    {
        if (held) Give(small);
        active.RemoveAll(each => (each.left -= 0.03f) < 0);
        if (n > 6) Give(large);
        float total = 0;
        for (int i = 0; i < active.Count; i++) total += active[i].amount * (i + 1);
        int gear = 0;
        while (gear < gears.Count - 1 && Math.Abs(n) > gears[gear].top) gear++;
        Out(total, active.Count, gears[gear].ratio, gears.FindIndex(each => each.top > n), gears.Where(each => each.top > n).Select(each => each.ratio).First());
    }
}

public class Members : Corner
{
    struct Controls { public float gas; public bool brake; public Vector3 aim; }
    class Pid
    {
        readonly float p, d;
        float last;
        public Pid(float p, float d = 0.5f) { this.p = p; this.d = d; }
        public Pid() : this(2) { }
        public float this[float error] { get { float change = error - last; last = error; return p * error + d * change; } }
    }
    static float shared;
    readonly Pid pid = new Pid();
    Controls now, before;
    float limited;
    float Limited { get { return limited; } set { limited = Mathf.Clamp(value, -2, 2); } }
    float[] lazy;
    float[] Lazy => lazy ?? (lazy = new float[] { 1, 2 });
    static bool Split(float value, out int whole, out float rest) { whole = (int)value; rest = value - whole; return whole != 0; }
    protected override void Run()
    {
        before = now;
        now = new Controls { gas = x, brake = held };
        now.aim.y += 2;
        float assigned = Limited = x * 2;
        Limited++;
        Lazy[held ? 1 : 0] += x;
        shared += 0.5f;
        Out(now.gas - before.gas + now.aim.y, now.brake && !before.brake ? 1 : 0, pid[x], assigned + 10 * Limited, Lazy[0], Lazy[1], shared,
            Split(x, out var whole, out var rest) ? whole * rest : -1);
    }
}
