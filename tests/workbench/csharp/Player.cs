// Plays Unity's part: reads commands, sends the scripts their messages, and prints what they set.

using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using UnityEngine;

static class Player
{
    static readonly Rigidbody Body = new Rigidbody { transform = new Transform() };
    static readonly Collider Ground = new Collider();
    static float[] numbers;
    static int cursor;

    static float Next() => numbers[cursor++];
    static Vector3 NextVector() => new Vector3(Next(), Next(), Next());
    static WheelCollider[] Wheels => Body.GetComponentsInChildren<WheelCollider>();
    static MonoBehaviour[] Scripts => Body.GetComponentsInChildren<MonoBehaviour>();

    static void Main()
    {
        // A language with a decimal comma, which the scripts must not let into a file.
        CultureInfo.CurrentCulture = new CultureInfo("de-DE");
        Component.Scene.Add(Body);
        for (string line; (line = Console.ReadLine()) != null;)
        {
            string[] words = line.Split('\t');
            if (words[0] == "script") AddScript(words[1], words[2]);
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
        var script = (MonoBehaviour)Activator.CreateInstance(Type.GetType(type));
        script.transform = Body.transform;
        script.name = path;
        Application.dataPath = Path.GetDirectoryName(path);
        Component.Scene.Add(script);
        FieldInfo tune = script.GetType().GetField("tuneFile");
#if !UNITY_EDITOR
        tune?.SetValue(script, new TextAsset { text = File.ReadAllText(Path.ChangeExtension(path, ".json")) });
#endif
        Send("Reset");
        Send("Start");
    }

    static void Send(string message)
    {
        Time.unscaledTime += 1f;
        foreach (MonoBehaviour script in Scripts.Reverse())
            if (script.enabled)
                script.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)?.Invoke(script, null);
    }

    static void Wheel()
    {
        var place = new Transform { parent = Body.transform, localPosition = NextVector(), lossyScale = NextVector() };
        Component.Scene.Add(new WheelCollider { transform = place, attachedRigidbody = Body });
    }

    static void Cover() => Ground.Cover(Next(), (int)Next());
    static void Keys() => Input.Held = (int)Next();

    static void Controls()
    {
        MonoBehaviour script = Scripts[0];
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
        Print(new[] { Body.Force, Body.Torque, Body.Speed, Body.position }.SelectMany(v => new[] { v.x, v.y, v.z }).Concat(
            Wheels.SelectMany(w => new[] { w.motorTorque, w.brakeTorque, w.steerAngle, w.sidewaysFriction.stiffness })));
    }

    static void Settings()
    {
        WheelCollider w = Wheels[0];
        Print(new[]
        {
            Body.mass, Body.Drag, Body.AngularDrag, Body.centerOfMass.y, Body.inertiaTensor.z, (int)Body.constraints,
            w.radius, w.suspensionDistance, w.center.y, w.mass, w.suspensionSpring.spring, w.sidewaysFriction.extremumValue,
        }.Concat(WheelCollider.Substeps));
    }

    static void Print(System.Collections.Generic.IEnumerable<float> values) =>
        Console.WriteLine(string.Join(" ", values.Select(value => value.ToString("G9", CultureInfo.InvariantCulture))));
}
