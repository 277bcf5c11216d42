// Unity's objects and physics, written from its scripting reference.
// Nothing moves here: the player sets each step's state, and reads back what the scripts asked for.

using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public class Object
    {
        public virtual string name { get; set; }
        public static implicit operator bool(Object it) => it != null;
    }

    public class GameObject : Object
    {
        public readonly List<Component> Components = new List<Component>();
        public Transform transform => (Transform)Components[0];
        public GameObject(string name) { this.name = name; Add(new Transform()); }
        public T Add<T>(T component) where T : Component
        {
            component.gameObject = this;
            Components.Add(component);
            return component;
        }
    }

    public class Component : Object
    {
        public GameObject gameObject;
        public override string name => gameObject.name;
        public Transform transform => gameObject.transform;
        public T[] GetComponents<T>() => gameObject.Components.OfType<T>().ToArray();
        public T GetComponent<T>() => GetComponents<T>().FirstOrDefault();
        public bool TryGetComponent<T>(out T found) => (found = GetComponent<T>()) != null;
        public T[] GetComponentsInChildren<T>() =>
            GetComponents<T>().Concat(transform.Children.SelectMany(child => child.GetComponentsInChildren<T>())).ToArray();
    }

    public enum Space { World, Self }

    public class Transform : Component, IEnumerable
    {
        public readonly List<Transform> Children = new List<Transform>();
        public Transform parent;
        public Vector3 localPosition;
        public Quaternion localRotation = Quaternion.identity;
        public Vector3 position
        {
            get => parent ? parent.TransformPoint(localPosition) : localPosition;
            set => localPosition = parent ? parent.InverseTransformPoint(value) : value;
        }
        public Quaternion rotation
        {
            get => parent ? parent.rotation * localRotation : localRotation;
            set => localRotation = parent ? Quaternion.Inverse(parent.rotation) * value : value;
        }
        public Vector3 eulerAngles => rotation.eulerAngles;
        public Vector3 localEulerAngles { get => localRotation.eulerAngles; set => localRotation = Quaternion.Euler(value); }
        public Vector3 right => rotation * Vector3.right;
        public Vector3 up => rotation * Vector3.up;
        public Vector3 forward => rotation * Vector3.forward;
        public int childCount => Children.Count;
        public Transform GetChild(int index) => Children[index];
        public Transform Find(string name) => Children.Find(child => child.name == name);
        public IEnumerator GetEnumerator() => Children.GetEnumerator();
        public Vector3 TransformDirection(Vector3 local) => rotation * local;
        public Vector3 InverseTransformDirection(Vector3 world) => Quaternion.Inverse(rotation) * world;
        public Vector3 TransformPoint(Vector3 local) => position + rotation * local;
        public Vector3 InverseTransformPoint(Vector3 world) => InverseTransformDirection(world - position);
        public void Rotate(float x, float y, float z, Space space = Space.Self) =>
            rotation = space == Space.Self ? rotation * Quaternion.Euler(x, y, z) : Quaternion.Euler(x, y, z) * rotation;
        public void Translate(Vector3 by, Space space = Space.Self) => position += space == Space.Self ? rotation * by : by;
    }

    public class WaitForFixedUpdate { }
    public class WaitForSeconds
    {
        public readonly float Seconds;
        public WaitForSeconds(float seconds) { Seconds = seconds; }
    }
    public class WaitUntil
    {
        public readonly Func<bool> IsOver;
        public WaitUntil(Func<bool> predicate) { IsOver = predicate; }
    }
    public class WaitWhile : WaitUntil { public WaitWhile(Func<bool> predicate) : base(() => !predicate()) { } }

    public class Coroutine
    {
        public static readonly List<Coroutine> Live = new List<Coroutine>();
        public IEnumerator Routine;
        float since;
        int frame;
        public void Advance()
        {
            since = Time.time;
            frame = Time.frameCount;
            if (!Routine.MoveNext()) Live.Remove(this);
        }
        public bool IsDueInFrame => Routine.Current is WaitForSeconds wait ? Time.time >= since + wait.Seconds
            : Routine.Current is WaitUntil until ? until.IsOver()
            : Routine.Current == null && Time.frameCount > frame;
    }

    public class MonoBehaviour : Component
    {
        public bool enabled = true;
        public void StopCoroutine(Coroutine routine) => Coroutine.Live.Remove(routine);
        public Coroutine StartCoroutine(IEnumerator routine)
        {
            var started = new Coroutine { Routine = routine };
            Coroutine.Live.Add(started);
            started.Advance();
            return started;
        }
    }

    public enum ForceMode { Force = 0, Acceleration = 5, Impulse = 1, VelocityChange = 2 }

    public class Rigidbody : Component
    {
        public float mass, drag, angularDrag;
        public Vector3 velocity { get; set; }
        public Vector3 angularVelocity, centerOfMass, inertiaTensor;
        public Vector3 Force, Torque;  // What was added since the last step, in N and N·m.
        public Vector3 position { get => transform.position; set => transform.position = value; }
        public Quaternion rotation { get => transform.rotation; set => transform.rotation = value; }
        public Vector3 worldCenterOfMass => transform.TransformPoint(centerOfMass);
        public void MovePosition(Vector3 to) => position = to;
        public void MoveRotation(Quaternion to) => rotation = to;
        public Vector3 GetPointVelocity(Vector3 point) => velocity + Vector3.Cross(angularVelocity, point - worldCenterOfMass);

        static bool IsMassless(ForceMode mode) => mode == ForceMode.Acceleration || mode == ForceMode.VelocityChange;
        static Vector3 Spread(Vector3 push, ForceMode mode) =>
            mode == ForceMode.Impulse || mode == ForceMode.VelocityChange ? push / Time.fixedDeltaTime : push;
        Vector3 AsForce(Vector3 push, ForceMode mode) => Spread(push, mode) * (IsMassless(mode) ? mass : 1);
        public void AddForce(Vector3 push, ForceMode mode = ForceMode.Force) => Force += AsForce(push, mode);
        public void AddForce(float x, float y, float z, ForceMode mode = ForceMode.Force) => AddForce(new Vector3(x, y, z), mode);
        public void AddRelativeForce(Vector3 push, ForceMode mode = ForceMode.Force) => AddForce(rotation * push, mode);
        public void AddRelativeTorque(Vector3 turn, ForceMode mode = ForceMode.Force) => AddTorque(rotation * turn, mode);
        public void AddTorque(Vector3 turn, ForceMode mode = ForceMode.Force) =>
            Torque += Spread(IsMassless(mode) ? rotation * Vector3.Scale(inertiaTensor, Quaternion.Inverse(rotation) * turn) : turn, mode);
        public void AddForceAtPosition(Vector3 push, Vector3 point, ForceMode mode = ForceMode.Force)
        {
            AddForce(push, mode);
            Torque += Vector3.Cross(point - worldCenterOfMass, AsForce(push, mode));
        }
    }

    public struct JointSpring { public float spring, damper, targetPosition; }
    public struct WheelFrictionCurve { public float extremumSlip, extremumValue, asymptoteSlip, asymptoteValue, stiffness; }
    public struct WheelHit { public Vector3 point, normal; public float force, forwardSlip, sidewaysSlip; }

    public class WheelCollider : Component
    {
        public float radius, suspensionDistance, motorTorque, brakeTorque, steerAngle, rpm;
        public bool isGrounded;
        public JointSpring suspensionSpring;
        public WheelFrictionCurve forwardFriction, sidewaysFriction;
        public WheelHit Hit;
        public bool GetGroundHit(out WheelHit hit) { hit = isGrounded ? Hit : new WheelHit(); return isGrounded; }
        public void GetWorldPose(out Vector3 hub, out Quaternion turn) { hub = transform.position; turn = transform.rotation; }
    }

    public struct RaycastHit { public float distance; public Vector3 point, normal; }
    public struct LayerMask
    {
        public int value;
        public static implicit operator int(LayerMask mask) => mask.value;
        public static implicit operator LayerMask(int bits) => new LayerMask { value = bits };
    }

    // The ground is the plane y = 0.
    public static class Physics
    {
        public static Vector3 gravity = new Vector3(0, -9.81f, 0);
        public static bool Raycast(Vector3 start, Vector3 way, float reach = Mathf.Infinity) => Raycast(start, way, out RaycastHit _, reach);
        public static bool Raycast(Vector3 start, Vector3 way, out RaycastHit hit, float reach = Mathf.Infinity, int layers = -5) =>
            Raycast(new Ray(start, way), out hit, reach, layers);
        public static bool Raycast(Ray ray, out RaycastHit hit, float reach = Mathf.Infinity, int layers = -5)
        {
            float distance = -ray.origin.y / ray.direction.y;
            bool hits = layers != 0 && ray.origin.y > 0 && ray.direction.y < 0 && distance <= reach;
            hit = hits ? new RaycastHit { distance = distance, point = ray.GetPoint(distance), normal = Vector3.up } : new RaycastHit();
            return hits;
        }
    }

    public static class Time
    {
        public static float fixedDeltaTime, deltaTime, time;
        public static int frameCount;
    }

    public enum KeyCode { Space, E }
    public static class Input
    {
        public static float Vertical, Horizontal;
        public static bool[] Held = new bool[2], WasHeld = new bool[2];
        public static float GetAxis(string name) => name == "Vertical" ? Vertical : name == "Horizontal" ? Horizontal : throw new ArgumentException();
        public static bool GetKey(KeyCode key) => Held[(int)key];
        public static bool GetKeyDown(KeyCode key) => Held[(int)key] && !WasHeld[(int)key];
        public static bool GetKeyUp(KeyCode key) => !Held[(int)key] && WasHeld[(int)key];
    }

    public class AudioSource : Component { public float pitch; }
    public static class Debug { public static void Log(object text) { } }
    public class SerializeField : Attribute { }
    public class HeaderAttribute : Attribute { public HeaderAttribute(string text) { } }
    public class RangeAttribute : Attribute { public RangeAttribute(float low, float high) { } }
}
