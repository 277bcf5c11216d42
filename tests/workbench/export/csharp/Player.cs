// Plays Unity's part: reads commands, sends the scripts their messages, and prints what they set.

using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using UnityEngine;

static class Player
{
    static readonly Rigidbody Body = new GameObject("Car").AddComponent<Rigidbody>();
    static readonly Collider Ground = Physics.Ground;
    static object chosen;  // What "set" fills in, as Unity does from a prefab.
    static GameObject holder = Body.gameObject;
    static float[] numbers;
    static int cursor;

    static float Next() => numbers[cursor++];
    static Vector3 NextVector() => new Vector3(Next(), Next(), Next());
    static WheelCollider[] Wheels => Body.GetComponentsInChildren<WheelCollider>();
    static MonoBehaviour[] Scripts => Component.Scene.OfType<MonoBehaviour>().ToArray();
    static MonoBehaviour[] Parts => Scripts.Where(script => script.GetType().Name == "WorkbenchWheel").ToArray();
    static object Get(object from, string name) => from.GetType().GetField(name).GetValue(from);

    static void Main()
    {
        // A language with a decimal comma, which the scripts must not let into a file.
        CultureInfo.CurrentCulture = new CultureInfo("de-DE");
        for (string line; (line = Console.ReadLine()) != null;)
        {
            string[] words = line.Split('\t');
            if (words[0] == "script") AddScript(words[1], words[2]);
            else if (words[0] == "add") Add(words[1]);
            else if (words[0] == "set") Set(chosen, words[1].Split('.'), words[2]);
            else if (words[0] == "copy") File.Copy(words[1], words[2], true);
            else if (words[0] == "send") Send(words[1]);
            else
            {
                numbers = words.Skip(1).Select(word => float.Parse(word, CultureInfo.InvariantCulture)).ToArray();
                cursor = 0;
                typeof(Player).GetMethod(words[0], BindingFlags.Static | BindingFlags.NonPublic).Invoke(null, null);
            }
        }
    }

    static void AddScript(string type, string path)
    {
        Component script = Body.gameObject.AddComponent(Type.GetType(type));
        script.name = path;
        Application.dataPath = Path.GetDirectoryName(path);
        FieldInfo tune = script.GetType().GetField("tuneFile");
#if !UNITY_EDITOR
        tune?.SetValue(script, new TextAsset { text = File.ReadAllText(Path.ChangeExtension(path, ".json")) });
#endif
        Send("Reset");
        Send("Start");
    }

    static void Add(string name)
    {
        Type type = Type.GetType(name) ?? Type.GetType("UnityEngine." + name);
        GameObject owner = name.Contains("Wheel") ? holder : Body.gameObject;
        chosen = type == typeof(Rigidbody) ? Body : owner.AddComponent(type);
        if (name != "WorkbenchCar") return;
        MonoBehaviour[] inOrder = Wheels.Any() ? Parts.Reverse().ToArray() : Parts;  // WheelColliders are placed in reverse.
        FieldInfo wheels = type.GetField("wheels");
        wheels.SetValue(chosen, new System.Collections.ArrayList(inOrder).ToArray(wheels.FieldType.GetElementType()));
    }

    // A list is first given its length.
    static object Set(object target, string[] path, string text)
    {
        if (path.Length == 0)
        {
            Type type = target.GetType();
            if (type.IsEnum) return Enum.ToObject(type, int.Parse(text));
            if (!type.IsArray) return Convert.ChangeType(text, type, CultureInfo.InvariantCulture);
            Array rows = Array.CreateInstance(type.GetElementType(), int.Parse(text));
            for (int i = 0; i < rows.Length; i++) rows.SetValue(Activator.CreateInstance(type.GetElementType()), i);
            return rows;
        }
        string[] rest = path.Skip(1).ToArray();
        if (target is Array list) list.SetValue(Set(list.GetValue(int.Parse(path[0])), rest, text), int.Parse(path[0]));
        else target.GetType().GetField(path[0]).SetValue(target, Set(Get(target, path[0]), rest, text));
        return target;
    }

    static void Send(string message)
    {
        Time.unscaledTime += 1f;
        foreach (MonoBehaviour script in Scripts.Reverse())
            if (script.enabled)
                script.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)?.Invoke(script, null);
    }

    static void Child()
    {
        holder = new GameObject("Wheel");
        holder.transform = new Transform { parent = Body.transform, localPosition = NextVector(), lossyScale = NextVector() };
    }

    static void Mass()
    {
        Body.mass = Next();
        Body.Drag = Next();
        Body.AngularDrag = Next();
        Body.centerOfMass = NextVector();
        Body.inertiaTensor = NextVector();
        Body.inertiaTensorRotation = Quaternion.Euler(NextVector());
    }

    static void Timestep() => Time.fixedDeltaTime = Next();
    static void MissingScript() => Component.MissingScripts++;

    static void Spins()
    {
        foreach (MonoBehaviour wheel in Parts) wheel.GetType().GetField("spin").SetValue(wheel, Next());
    }

    static void Visuals()
    {
        foreach (MonoBehaviour wheel in Parts) wheel.GetType().GetField("visual").SetValue(wheel, new Transform());
        Send("LateUpdate");
        Print(Parts.Select(wheel => (Transform)Get(wheel, "visual"))
            .SelectMany(t => new[] { t.position.x, t.position.y, t.position.z, (t.rotation * Vector3.right).z }));
    }

    static void Cover() => Ground.Cover(Next(), (int)Next());
    static void Keys() => Input.Held = (int)Next();

    static void Controls()
    {
        MonoBehaviour script = Scripts.First(each => each.GetType().GetField("readKeyboard") != null);
        script.GetType().GetField("readKeyboard").SetValue(script, false);
        foreach (string name in new[] { "throttle", "brake", "handbrake", "steer", "reverse", "shift" })
        {
            FieldInfo field = script.GetType().GetField(name);
            field.SetValue(script, Convert.ChangeType(Next(), field.FieldType));
        }
    }

    static void State()
    {
        Body.position = NextVector();
        Body.rotation = new Quaternion(Next(), Next(), Next(), Next());
        Body.Speed = NextVector();
        Body.angularVelocity = NextVector();
        foreach (WheelCollider wheel in Wheels)
        {
            wheel.Jounce = Next();
            wheel.rpm = Next();
            wheel.Hit = new WheelHit { collider = Ground, force = Next(), forwardSlip = Next(), sidewaysSlip = Next() };
            wheel.Grounded = Next() != 0f;
        }
    }

    static void Step()
    {
        Body.Force = Body.Torque = Vector3.zero;
        Send("FixedUpdate");
        Vector3[] vectors = { Body.Force, Body.Torque, Body.Speed, Body.position, Body.rotation * Vector3.forward };
        string[] names = { "motorTorque", "brakeTorque", "steerAngle", "spin" };
        Print(vectors.SelectMany(v => new[] { v.x, v.y, v.z }).Concat(Wheels.Any(w => w.enabled)
            ? Wheels.Reverse().SelectMany(w => new[] { w.motorTorque, w.brakeTorque, w.steerAngle, w.sidewaysFriction.stiffness })
            : Parts.SelectMany(w => names.Select(name => (float)Get(w, name)))));
    }

    // Steps in which the body moves by itself, with semi-implicit Euler. Its own colliders are left out.
    static void Run()
    {
        float dt = Time.fixedDeltaTime;
        for (int steps = (int)Next(); steps > 0; steps--)
        {
            Step();
            Quaternion axes = Body.rotation * Body.inertiaTensorRotation;
            Vector3 torque = Quaternion.Inverse(axes) * Body.Torque, inertia = Body.inertiaTensor;
            Vector3 turning = axes * new Vector3(torque.x / inertia.x, torque.y / inertia.y, torque.z / inertia.z);
            Body.Speed = (Body.Speed + (Physics.gravity + Body.Force / Body.mass) * dt) * (1f - dt * Body.Drag);
            Vector3 spin = Body.angularVelocity = (Body.angularVelocity + turning * dt) * (1f - dt * Body.AngularDrag);
            Vector3 centre = Body.position + Body.rotation * Body.centerOfMass + Body.Speed * dt;
            Body.rotation = (Quaternion.AngleAxis(spin.magnitude * dt * Mathf.Rad2Deg, spin.normalized) * Body.rotation).normalized;
            Body.position = centre - Body.rotation * Body.centerOfMass;
        }
    }

    static void Settings()
    {
        WheelCollider w = Wheels[0];
        Print(new[]
        {
            Body.mass, Body.Drag, Body.AngularDrag, Body.centerOfMass.y, Body.inertiaTensor.z, (int)Body.constraints,
            w.radius, w.suspensionDistance, w.center.y, w.mass, w.suspensionSpring.spring, w.sidewaysFriction.extremumValue,
        }.Concat(WheelCollider.Substeps).Concat(new[] { w.wheelDampingRate, w.transform.localPosition.z }));
    }

    static void Print(System.Collections.Generic.IEnumerable<float> values) =>
        Console.WriteLine(string.Join(" ", values.Select(value => value.ToString("G9", CultureInfo.InvariantCulture))));
}
