// Unity's maths, written from its scripting reference, and by other routes than our compiler's library.

using System;
using System.Linq;

namespace UnityEngine
{
    public static class Mathf
    {
        public const float PI = (float)Math.PI, Deg2Rad = (float)(Math.PI / 180), Rad2Deg = (float)(180 / Math.PI);
        public const float Infinity = float.PositiveInfinity, Epsilon = float.Epsilon;
        public static float Abs(float x) => Math.Abs(x);
        public static int Abs(int x) => Math.Abs(x);
        public static float Min(params float[] values) => values.Min();
        public static float Max(params float[] values) => values.Max();
        public static int Min(int a, int b) => Math.Min(a, b);
        public static int Max(int a, int b) => Math.Max(a, b);
        public static float Sign(float x) => x < 0 ? -1 : 1;
        public static float Clamp(float x, float min, float max) => x < min ? min : x > max ? max : x;
        public static int Clamp(int x, int min, int max) => x < min ? min : x > max ? max : x;
        public static float Clamp01(float x) => Clamp(x, 0f, 1f);
        public static float Sqrt(float x) => (float)Math.Sqrt(x);
        public static float Sin(float x) => (float)Math.Sin(x);
        public static float Cos(float x) => (float)Math.Cos(x);
        public static float Tan(float x) => (float)Math.Tan(x);
        public static float Asin(float x) => (float)Math.Asin(x);
        public static float Atan(float x) => (float)Math.Atan(x);
        public static float Atan2(float y, float x) => (float)Math.Atan2(y, x);
        public static float Exp(float x) => (float)Math.Exp(x);
        public static float Log(float x) => (float)Math.Log(x);
        public static float Pow(float x, float y) => (float)Math.Pow(x, y);
        public static float Floor(float x) => (float)Math.Floor(x);
        public static float Round(float x) => (float)Math.Round(x, MidpointRounding.ToEven);
        public static int RoundToInt(float x) => (int)Round(x);
        public static int FloorToInt(float x) => (int)Math.Floor(x);
        public static int CeilToInt(float x) => (int)Math.Ceiling(x);
        public static float LerpUnclamped(float a, float b, float t) => (float)(a * (1.0 - t) + (double)b * t);
        public static float Lerp(float a, float b, float t) => LerpUnclamped(a, b, Clamp01(t));
        public static float InverseLerp(float a, float b, float x) => a == b ? 0 : Clamp01((x - a) / (b - a));
        public static float SmoothStep(float a, float b, float t) => Lerp(a, b, 3 * Pow(Clamp01(t), 2) - 2 * Pow(Clamp01(t), 3));
        public static float MoveTowards(float x, float target, float most) => x < target ? Min(x + most, target) : Max(x - most, target);
        public static float Repeat(float t, float length) => (float)(((double)t % length + length) % length);
        public static float PingPong(float t, float length) => (float)Math.Abs(Math.IEEERemainder(t, 2.0 * length));
        public static float DeltaAngle(float a, float b) => (float)Math.IEEERemainder((double)b - a, 360);
        public static float LerpAngle(float a, float b, float t) => a + Clamp01(t) * DeltaAngle(a, b);
        public static bool Approximately(float a, float b) => Abs(a - b) <= 1e-6f * Max(Abs(a), Abs(b));

        // Game Programming Gems 4, chapter 1.10.
        public static float SmoothDamp(float from, float to, ref float speed, float time, float maxSpeed = Infinity)
        {
            double omega = 2.0 / time, x = omega * Time.deltaTime, decay = 1 / (1 + x + 0.48 * x * x + 0.235 * x * x * x);
            double change = Clamp(from - to, -maxSpeed * time, maxSpeed * time), temp = (speed + omega * change) * Time.deltaTime;
            float next = (float)(from - change + (change + temp) * decay);
            bool passes = to > from ? next > to : next <= to;
            speed = passes ? 0 : (float)((speed - omega * temp) * decay);
            return passes ? to : next;
        }
    }

    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) { this.x = x; this.y = y; }
        public static Vector2 zero => new Vector2();
        public float magnitude => ((Vector3)this).magnitude;
        public Vector2 normalized => ((Vector3)this).normalized;
        public static Vector2 ClampMagnitude(Vector2 v, float most) => Vector3.ClampMagnitude(v, most);
        public static Vector2 operator *(Vector2 a, float k) => new Vector2(a.x * k, a.y * k);
        public static implicit operator Vector3(Vector2 v) => new Vector3(v.x, v.y, 0);
        public static implicit operator Vector2(Vector3 v) => new Vector2(v.x, v.y);
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public static Vector3 zero => new Vector3();
        public static Vector3 one => new Vector3(1, 1, 1);
        public static Vector3 right => new Vector3(1, 0, 0);
        public static Vector3 up => new Vector3(0, 1, 0);
        public static Vector3 down => -up;
        public static Vector3 forward => new Vector3(0, 0, 1);
        public float this[int i] => i == 0 ? x : i == 1 ? y : z;
        public float sqrMagnitude => Dot(this, this);
        public float magnitude => Mathf.Sqrt(sqrMagnitude);
        public Vector3 normalized => magnitude > 1e-5f ? this / magnitude : zero;
        public void Normalize() => this = normalized;
        public static float Dot(Vector3 a, Vector3 b) => a.x * b.x + a.y * b.y + a.z * b.z;
        public static float Distance(Vector3 a, Vector3 b) => (b - a).magnitude;
        public static Vector3 Scale(Vector3 a, Vector3 b) => new Vector3(a.x * b.x, a.y * b.y, a.z * b.z);
        public static Vector3 Cross(Vector3 a, Vector3 b) =>
            new Vector3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
        public static Vector3 Lerp(Vector3 a, Vector3 b, float t) =>
            new Vector3(Mathf.Lerp(a.x, b.x, t), Mathf.Lerp(a.y, b.y, t), Mathf.Lerp(a.z, b.z, t));
        public static Vector3 Project(Vector3 v, Vector3 on) => on.normalized * Dot(v, on.normalized);
        public static Vector3 ProjectOnPlane(Vector3 v, Vector3 normal) => v - Project(v, normal);
        public static Vector3 Reflect(Vector3 v, Vector3 normal) => v - 2 * Dot(v, normal) * normal;
        public static Vector3 ClampMagnitude(Vector3 v, float most) => v.magnitude > most ? v.normalized * most : v;
        public static Vector3 MoveTowards(Vector3 a, Vector3 b, float most) => a + ClampMagnitude(b - a, most);
        public static float Angle(Vector3 a, Vector3 b) => Mathf.Atan2(Cross(a, b).magnitude, Dot(a, b)) * Mathf.Rad2Deg;
        public static float SignedAngle(Vector3 a, Vector3 b, Vector3 axis) => Dot(Cross(a, b), axis) < 0 ? -Angle(a, b) : Angle(a, b);
        static Vector3 Turned(Vector3 a, Vector3 b, float degrees) => Quaternion.AngleAxis(degrees, Cross(a, b)) * a.normalized;
        public static Vector3 Slerp(Vector3 a, Vector3 b, float t) =>
            Turned(a, b, Angle(a, b) * Mathf.Clamp01(t)) * Mathf.Lerp(a.magnitude, b.magnitude, t);
        public static Vector3 RotateTowards(Vector3 a, Vector3 b, float radians, float change) =>
            Turned(a, b, Math.Min(Angle(a, b), radians * Mathf.Rad2Deg)) * Mathf.MoveTowards(a.magnitude, b.magnitude, change);
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => a + -b;
        public static Vector3 operator -(Vector3 a) => a * -1f;
        public static Vector3 operator *(Vector3 a, float k) => new Vector3(a.x * k, a.y * k, a.z * k);
        public static Vector3 operator *(float k, Vector3 a) => a * k;
        public static Vector3 operator /(Vector3 a, float k) => new Vector3(a.x / k, a.y / k, a.z / k);
        public static bool operator ==(Vector3 a, Vector3 b) => Distance(a, b) < 1e-5f;
        public static bool operator !=(Vector3 a, Vector3 b) => !(a == b);
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; }
        Quaternion(Vector3 v, float w) : this(v.x, v.y, v.z, w) { }
        Vector3 Axis => new Vector3(x, y, z);
        public static Quaternion identity => new Quaternion(0, 0, 0, 1);
        float Length => Mathf.Sqrt(Dot(this, this));
        public Quaternion normalized => new Quaternion(Axis / Length, w / Length);
        public static float Dot(Quaternion a, Quaternion b) => Vector3.Dot(a.Axis, b.Axis) + a.w * b.w;
        public static Quaternion Inverse(Quaternion q) => new Quaternion(-q.Axis, q.w);
        public static Quaternion AngleAxis(float degrees, Vector3 axis) => axis.sqrMagnitude == 0 ? identity
            : new Quaternion(axis / axis.magnitude * (float)Math.Sin(degrees * Math.PI / 360), (float)Math.Cos(degrees * Math.PI / 360));
        public static Quaternion Euler(Vector3 e) => Euler(e.x, e.y, e.z);
        public static Quaternion Euler(float x, float y, float z) =>
            AngleAxis(y, Vector3.up) * (AngleAxis(x, Vector3.right) * AngleAxis(z, Vector3.forward));
        public static Quaternion FromToRotation(Vector3 a, Vector3 b) => AngleAxis(Vector3.Angle(a, b), Vector3.Cross(a, b));
        public static Quaternion LookRotation(Vector3 ahead) => LookRotation(ahead, Vector3.up);
        public static Quaternion LookRotation(Vector3 ahead, Vector3 up)
        {
            Quaternion aim = FromToRotation(Vector3.forward, ahead);
            return AngleAxis(Vector3.SignedAngle(aim * Vector3.up, Vector3.ProjectOnPlane(up, ahead), ahead), ahead) * aim;
        }
        public void ToAngleAxis(out float angle, out Vector3 axis)
        {
            angle = 2 * Mathf.Atan2(Axis.magnitude, w) * Mathf.Rad2Deg;
            axis = angle == 0 ? Vector3.right : Axis / Axis.magnitude;
        }
        public static Quaternion Slerp(Quaternion a, Quaternion b, float t)
        {
            Quaternion between = b * Inverse(a);
            between.ToAngleAxis(out float angle, out Vector3 axis);
            return AngleAxis((angle > 180 ? angle - 360 : angle) * Mathf.Clamp01(t), axis) * a;
        }
        public static Quaternion Lerp(Quaternion a, Quaternion b, float t)
        {
            float side = Mathf.Sign(Dot(a, b));
            return new Quaternion(Vector3.Lerp(a.Axis, b.Axis * side, t), Mathf.Lerp(a.w, b.w * side, t)).normalized;
        }
        public static Quaternion operator *(Quaternion a, Quaternion b) =>
            new Quaternion(b.Axis * a.w + a.Axis * b.w + Vector3.Cross(a.Axis, b.Axis), a.w * b.w - Vector3.Dot(a.Axis, b.Axis));
        public static Vector3 operator *(Quaternion q, Vector3 v) =>
            v + Vector3.Cross(q.Axis, Vector3.Cross(q.Axis, v) + v * q.w) * 2f;
        public Vector3 eulerAngles
        {
            get
            {
                Vector3 nose = this * Vector3.forward;
                float roll = Mathf.Atan2((this * Vector3.right).y, (this * Vector3.up).y);
                Vector3 signed = new Vector3(-Mathf.Asin(nose.y), Mathf.Atan2(nose.x, nose.z), roll) * Mathf.Rad2Deg;
                return new Vector3(Mathf.Repeat(signed.x, 360), Mathf.Repeat(signed.y, 360), Mathf.Repeat(signed.z, 360));
            }
        }
    }

    public struct Ray
    {
        public Vector3 origin, direction;
        public Ray(Vector3 origin, Vector3 direction) { this.origin = origin; this.direction = direction.normalized; }
        public Vector3 GetPoint(float distance) => origin + distance * direction;
    }

    public struct Keyframe
    {
        public float time, value, inTangent, outTangent;
        public Keyframe(float time, float value, float inTangent = 0, float outTangent = 0)
        {
            this.time = time; this.value = value; this.inTangent = inTangent; this.outTangent = outTangent;
        }
    }

    public class AnimationCurve
    {
        public Keyframe[] keys;
        public AnimationCurve(params Keyframe[] keys) { this.keys = keys.OrderBy(key => key.time).ToArray(); }
        public static AnimationCurve EaseInOut(float t0, float v0, float t1, float v1) =>
            new AnimationCurve(new Keyframe(t0, v0), new Keyframe(t1, v1));
        public static AnimationCurve Linear(float t0, float v0, float t1, float v1) =>
            new AnimationCurve(new Keyframe(t0, v0, 0, (v1 - v0) / (t1 - t0)), new Keyframe(t1, v1, (v1 - v0) / (t1 - t0), 0));
        public float Evaluate(float time)
        {
            if (time <= keys[0].time) return keys[0].value;
            if (time >= keys.Last().time) return keys.Last().value;
            Keyframe a = keys.Last(key => key.time <= time), b = keys.First(key => key.time > time);
            double h = b.time - a.time, t = (time - a.time) / h, t2 = t * t, t3 = t2 * t;
            return (float)((2 * t3 - 3 * t2 + 1) * a.value + (t3 - 2 * t2 + t) * h * a.outTangent
                + (3 * t2 - 2 * t3) * b.value + (t3 - t2) * h * b.inTangent);
        }
    }
}
