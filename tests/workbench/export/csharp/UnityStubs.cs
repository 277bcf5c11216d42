// The little of UnityEngine that the exported scripts use, written from Unity's scripting reference.
// Nothing moves here: a test sets each step's state, and reads back what a script asked for.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;

namespace UnityEngine
{
    public static class Mathf
    {
        public const float PI = (float)Math.PI, Deg2Rad = PI / 180f, Rad2Deg = 180f / PI;
        public static float Abs(float x) => Math.Abs(x);
        public static float Min(float a, float b) => Math.Min(a, b);
        public static float Max(float a, float b) => Math.Max(a, b);
        public static int Max(int a, int b) => Math.Max(a, b);
        public static float Clamp(float x, float low, float high) => Min(Max(x, low), high);
        public static float Clamp01(float x) => Clamp(x, 0f, 1f);
        public static float Sqrt(float x) => (float)Math.Sqrt(x);
        public static float Sin(float x) => (float)Math.Sin(x);
        public static float Cos(float x) => (float)Math.Cos(x);
        public static float Pow(float x, float y) => (float)Math.Pow(x, y);
        public static float Tan(float x) => (float)Math.Tan(x);
        public static float Atan2(float y, float x) => (float)Math.Atan2(y, x);
        public static float MoveTowards(float x, float target, float most) =>
            Abs(target - x) <= most ? target : x + Math.Sign(target - x) * most;
    }

    [Serializable]
    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public static Vector3 zero => new Vector3();
        public static Vector3 right => new Vector3(1, 0, 0);
        public static Vector3 up => new Vector3(0, 1, 0);
        public static Vector3 forward => new Vector3(0, 0, 1);
        public float sqrMagnitude => Dot(this, this);
        public float magnitude => Mathf.Sqrt(sqrMagnitude);
        public Vector3 normalized => magnitude > 1e-5f ? this / magnitude : zero;
        public static Vector3 operator -(Vector3 a) => a * -1f;
        public static float Dot(Vector3 a, Vector3 b) => a.x * b.x + a.y * b.y + a.z * b.z;
        public static Vector3 Scale(Vector3 a, Vector3 b) => new Vector3(a.x * b.x, a.y * b.y, a.z * b.z);
        public static Vector3 Cross(Vector3 a, Vector3 b) =>
            new Vector3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => a + b * -1f;
        public static Vector3 operator *(Vector3 a, float k) => new Vector3(a.x * k, a.y * k, a.z * k);
        public static Vector3 operator /(Vector3 a, float k) => new Vector3(a.x / k, a.y / k, a.z / k);
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; }
        Quaternion(Vector3 v, float w) : this(v.x, v.y, v.z, w) { }
        Vector3 Axis => new Vector3(x, y, z);
        public static Quaternion identity => new Quaternion(0, 0, 0, 1);
        float Length => Mathf.Sqrt(Axis.sqrMagnitude + w * w);
        public Quaternion normalized => new Quaternion(Axis / Length, w / Length);
        public static Quaternion Inverse(Quaternion q) => new Quaternion(q.Axis * -1f, q.w);
        public static Quaternion AngleAxis(float degrees, Vector3 axis) =>
            new Quaternion(axis * Mathf.Sin(degrees * Mathf.Deg2Rad / 2), (float)Math.Cos(degrees * Math.PI / 360));
        public static Quaternion Euler(Vector3 e) =>
            AngleAxis(e.y, Vector3.up) * AngleAxis(e.x, Vector3.right) * AngleAxis(e.z, Vector3.forward);
        public static Quaternion operator *(Quaternion a, Quaternion b) =>
            new Quaternion(b.Axis * a.w + a.Axis * b.w + Vector3.Cross(a.Axis, b.Axis), a.w * b.w - Vector3.Dot(a.Axis, b.Axis));
        public static Vector3 operator *(Quaternion q, Vector3 v) =>
            v + Vector3.Cross(q.Axis, Vector3.Cross(q.Axis, v) + v * q.w) * 2f;
        public Vector3 eulerAngles  // Only the heading, from 0 to 360.
        {
            get
            {
                Vector3 nose = this * Vector3.forward;
                float heading = Mathf.Atan2(nose.x, nose.z) * Mathf.Rad2Deg;
                return Vector3.up * (heading < 0f ? heading + 360f : heading);
            }
        }
    }

    public class Object { public string name = "Object"; }
    public class TextAsset : Object { public string text; }

    public class GameObject : Object
    {
        public Transform transform = new Transform();
        public GameObject(string name) { this.name = name; }
        public T AddComponent<T>() where T : Component => (T)AddComponent(typeof(T));
        public Component AddComponent(Type type)
        {
            var added = (Component)Activator.CreateInstance(type);
            added.gameObject = this;
            Component.Scene.Add(added);
            return added;
        }
    }

    public class Component : Object
    {
        public static readonly List<Component> Scene = new List<Component>();
        public static int MissingScripts;  // Unity lists each as a null MonoBehaviour.
        public GameObject gameObject;
        public Transform transform => gameObject.transform;
        public T GetComponent<T>() => Scene.Where(each => each.gameObject == gameObject).OfType<T>().FirstOrDefault();
        public T GetComponentInParent<T>() => Scene.OfType<T>().FirstOrDefault();
        public T[] GetComponentsInChildren<T>() =>
            Scene.OfType<T>().Concat(new T[typeof(T) == typeof(MonoBehaviour) ? MissingScripts : 0]).ToArray();
    }

    public class Transform
    {
        public Transform parent;
        public Vector3 localPosition, lossyScale = new Vector3(1, 1, 1);
        Quaternion localRotation = Quaternion.identity;
        public Quaternion rotation { get => parent == null ? localRotation : parent.rotation; set => localRotation = value; }
        public Vector3 position
        {
            get => parent == null ? localPosition : parent.TransformPoint(localPosition);
            set => localPosition = parent == null ? value : Quaternion.Inverse(parent.rotation) * (value - parent.position);
        }
        public void SetParent(Transform to, bool keepsPlace) => parent = to;
        public Vector3 TransformPoint(Vector3 local) => position + rotation * Vector3.Scale(local, lossyScale);
    }

    public class MonoBehaviour : Component { public bool enabled = true; }
    public enum RigidbodyConstraints { None = 0 }
    public enum RigidbodyInterpolation { None }

    public class Rigidbody : Component
    {
#if UNITY_6000_0_OR_NEWER
        public Vector3 linearVelocity { get => Speed; set => Speed = value; }
        public float linearDamping { get => Drag; set => Drag = value; }
        public float angularDamping { get => AngularDrag; set => AngularDrag = value; }
#else
        public Vector3 velocity { get => Speed; set => Speed = value; }
        public float drag { get => Drag; set => Drag = value; }
        public float angularDrag { get => AngularDrag; set => AngularDrag = value; }
#endif
        public float mass, maxAngularVelocity, sleepThreshold, Drag, AngularDrag;
        public int solverIterations, solverVelocityIterations;
        public bool useGravity = true;
        public RigidbodyConstraints constraints;
        public RigidbodyInterpolation interpolation;
        public Vector3 angularVelocity, centerOfMass, inertiaTensor, Speed, Force, Torque;
        public Quaternion inertiaTensorRotation = Quaternion.identity;
        public Vector3 position { get => transform.position; set => transform.position = value; }
        public Quaternion rotation { get => transform.rotation; set => transform.rotation = value; }
        public void MovePosition(Vector3 to) => position = to;
        public void MoveRotation(Quaternion to) => rotation = to;
        public void AddForce(Vector3 force) => Force += force;
        public void AddTorque(Vector3 torque) => Torque += torque;
    }

#if UNITY_6000_0_OR_NEWER
    public enum PhysicsMaterialCombine { Average = 0, Multiply = 1, Minimum = 2, Maximum = 3 }
    public class PhysicsMaterial : Object { public float dynamicFriction; public PhysicsMaterialCombine frictionCombine; }
#else
    public enum PhysicMaterialCombine { Average = 0, Multiply = 1, Minimum = 2, Maximum = 3 }
    public class PhysicMaterial : Object { public float dynamicFriction; public PhysicMaterialCombine frictionCombine; }
#endif

    public class Collider : Component
    {
        public bool enabled = true;
        public Rigidbody attachedRigidbody => GetComponentInParent<Rigidbody>();
#if UNITY_6000_0_OR_NEWER
        public PhysicsMaterial sharedMaterial;
        public void Cover(float friction, int mode) =>
            sharedMaterial = new PhysicsMaterial { dynamicFriction = friction, frictionCombine = (PhysicsMaterialCombine)mode };
#else
        public PhysicMaterial sharedMaterial;
        public void Cover(float friction, int mode) =>
            sharedMaterial = new PhysicMaterial { dynamicFriction = friction, frictionCombine = (PhysicMaterialCombine)mode };
#endif
    }

    public class BoxCollider : Collider { public Vector3 size; }
    public class Collision { public Vector3 impulse; }
    public struct JointSpring { public float spring, damper, targetPosition; }
    public struct WheelFrictionCurve { public float extremumSlip, extremumValue, asymptoteSlip, asymptoteValue, stiffness; }
    public struct WheelHit { public Collider collider; public float force, forwardSlip, sidewaysSlip; }

    public class WheelCollider : Collider
    {
        public float mass, radius, wheelDampingRate, suspensionDistance, forceAppPointDistance;
        public float motorTorque, brakeTorque, steerAngle, rpm;
        public bool suspensionExpansionLimited;
        public Vector3 center;
        public JointSpring suspensionSpring;
        public WheelFrictionCurve forwardFriction, sidewaysFriction;
        public static float[] Substeps = new float[3];
        public WheelHit Hit;
        public bool Grounded;
        public float Jounce;
        public bool GetGroundHit(out WheelHit hit) { hit = Hit; return Grounded; }
        public void ConfigureVehicleSubsteps(float speed, int below, int above) => Substeps = new[] { speed, below, above };
        public void ResetSprungMasses() { }
        public void GetWorldPose(out Vector3 hub, out Quaternion turn)
        {
            float drop = (1f - suspensionSpring.targetPosition) * suspensionDistance * transform.lossyScale.y - Jounce;
            turn = transform.rotation;
            hub = transform.TransformPoint(center) - turn * Vector3.up * drop;
        }
    }

    public static class Time { public static float fixedDeltaTime = 0.02f, deltaTime = 0.02f, unscaledTime; }
    public static class Application { public static string dataPath, unityVersion = "stub"; }

    public struct RaycastHit { public float distance; public Vector3 normal; public Collider collider; public Rigidbody rigidbody; }
    public enum QueryTriggerInteraction { Ignore }
    public struct LayerMask
    {
        public static implicit operator int(LayerMask mask) => 0;
        public static implicit operator LayerMask(int bits) => new LayerMask();
    }

    public static class Physics
    {
        public const int DefaultRaycastLayers = -5;
        public static readonly Collider Ground = new Collider();

        // The ground is the plane y = 0. Every ray first meets the car's own body, which a script must skip.
        public static int RaycastNonAlloc(Vector3 start, Vector3 way, RaycastHit[] hits, float reach, int layers, QueryTriggerInteraction triggers)
        {
            hits[0] = new RaycastHit { distance = 0.01f, normal = -way, rigidbody = Ground.attachedRigidbody };
            hits[1] = new RaycastHit { distance = -start.y / way.y, normal = Vector3.up, collider = Ground };
            return way.y < 0f && start.y >= 0f && hits[1].distance <= reach ? 2 : 1;
        }

        public static Vector3 gravity = new Vector3(0, -9.81f, 0);
        public static void SyncTransforms() { }
    }

    public static class Debug
    {
        public static void Log(object text, Object context) => Console.Error.WriteLine(text);
        public static void LogWarning(object text, Object context) => Console.Error.WriteLine("warning: " + text);
        public static void LogError(object text, Object context) => Console.Error.WriteLine("error: " + text);
    }

    public static class JsonUtility
    {
        const string Token = @"""(?:\\.|[^""\\])*""|[\[\]{}]|[^\s,:\[\]{}]+";

        // Fills public fields by name, skips keys that have none, and leaves fields that have no key.
        public static T FromJson<T>(string json) =>
            (T)Read(typeof(T), new Queue<string>(Regex.Matches(json, Token).Cast<Match>().Select(m => m.Value)));

        static string Peek(Queue<string> tokens) =>
            tokens.Count > 0 ? tokens.Peek() : throw new ArgumentException("JSON parse error");

        static object Read(Type type, Queue<string> tokens)
        {
            string first = Peek(tokens);
            tokens.Dequeue();
            if (first != "[" && first != "{")
                return type == null ? null : Convert.ChangeType(first.Trim('"'), type, CultureInfo.InvariantCulture);
            if (type != null && !type.IsSerializable) throw new InvalidOperationException(type + " is not Serializable");
            object value = type == null || type.IsArray ? null : Activator.CreateInstance(type);
            var items = new System.Collections.ArrayList();
            while (Peek(tokens) != "]" && Peek(tokens) != "}")
            {
                if (first == "[") { items.Add(Read(type?.GetElementType(), tokens)); continue; }
                string key = tokens.Dequeue().Trim('"');
                var field = type?.GetField(key);
                object member = Read(field?.FieldType, tokens);
                field?.SetValue(value, member);
            }
            tokens.Dequeue();
            return type != null && type.IsArray ? items.ToArray(type.GetElementType()) : value;
        }
    }

    public enum KeyCode { W, S, A, D, Space, E, Q, UpArrow, DownArrow, LeftArrow, RightArrow }
    public static class Input
    {
        public static int Held;  // A bit for each KeyCode.
        public static bool GetKey(KeyCode key) => (Held >> (int)key & 1) == 1;
    }

    public class RequireComponent : Attribute { public RequireComponent(Type type) { } }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }
    public class HeaderAttribute : Attribute { public HeaderAttribute(string text) { } }
    public class RangeAttribute : Attribute { public RangeAttribute(float low, float high) { } }
}

#if !WITHOUT_INPUT_PACKAGE
namespace UnityEngine.InputSystem
{
    public class KeyControl
    {
        public KeyCode Code;
        public bool isPressed => Input.GetKey(Code);
    }

    public class Keyboard
    {
        public static Keyboard current { get; } = new Keyboard();
        static KeyControl For(KeyCode code) => new KeyControl { Code = code };
        public KeyControl wKey => For(KeyCode.W);
        public KeyControl sKey => For(KeyCode.S);
        public KeyControl aKey => For(KeyCode.A);
        public KeyControl dKey => For(KeyCode.D);
        public KeyControl spaceKey => For(KeyCode.Space);
        public KeyControl eKey => For(KeyCode.E);
        public KeyControl qKey => For(KeyCode.Q);
        public KeyControl upArrowKey => For(KeyCode.UpArrow);
        public KeyControl downArrowKey => For(KeyCode.DownArrow);
        public KeyControl leftArrowKey => For(KeyCode.LeftArrow);
        public KeyControl rightArrowKey => For(KeyCode.RightArrow);
    }
}
#endif

#if UNITY_EDITOR
namespace UnityEditor
{
    public class MonoScript : UnityEngine.TextAsset
    {
        public static MonoScript FromMonoBehaviour(UnityEngine.MonoBehaviour script) => new MonoScript { name = script.name };
    }

    // An asset's name stands for its path.
    public static class AssetDatabase
    {
        public static string GetAssetPath(UnityEngine.Object asset) => asset.name;
        public static T LoadAssetAtPath<T>(string path) where T : class =>
            new UnityEngine.TextAsset { name = path, text = File.ReadAllText(path) } as T;
    }
}
#endif
