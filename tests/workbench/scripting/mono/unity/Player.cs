// Runs each script that is named on a car of its own, through the states on standard input.

using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using UnityEngine;

public class Player
{
    readonly GameObject car = new GameObject("Car");
    readonly List<WheelCollider> wheels = new List<WheelCollider>();
    readonly Rigidbody body;
    readonly MonoBehaviour script;
    Queue<float> numbers;

    float Next() => numbers.Dequeue();
    Vector3 NextVector() => new Vector3(Next(), Next(), Next());
    static Queue<float> Parse(string line) => new Queue<float>(line.Split().Select(word => (float)double.Parse(word, CultureInfo.InvariantCulture)));
    static float[] Axes(Vector3 v) => new[] { v.x, v.y, v.z };

    // The first line describes the car, the second has it at rest, and the others are the steps.
    static void Main(string[] scripts)
    {
        string[] lines = Console.In.ReadToEnd().Trim().Split('\n');
        foreach (string name in scripts)
        {
            var player = new Player(name, lines[0]);
            for (int step = 0; step < lines.Length - 1; step++)
            {
                player.Step(step, lines[step + 1]);
                if (step > 0) Console.WriteLine(string.Join(" ", player.Outputs().Select(x => ((double)x).ToString("R", CultureInfo.InvariantCulture))));
            }
        }
    }

    Player(string name, string description)
    {
        numbers = Parse(description);
        Coroutine.Live.Clear();
        Time.fixedDeltaTime = Time.deltaTime = Next();
        body = car.Add(new Rigidbody { mass = Next(), drag = Next(), centerOfMass = NextVector(), inertiaTensor = NextVector() });
        foreach (string corner in new[] { "fl", "fr", "rl", "rr" })
            wheels.Add(Child(corner, NextVector()).Add(new WheelCollider { radius = Next(), suspensionDistance = Next(), sidewaysFriction = { stiffness = Next() } }));
        Child("Arm", new Vector3(0, 1, 2));
        script = car.Add((MonoBehaviour)Activator.CreateInstance(Type.GetType(name)));
    }

    GameObject Child(string name, Vector3 position)
    {
        var child = new GameObject(name);
        child.transform.parent = car.transform;
        child.transform.localPosition = position;
        car.transform.Children.Add(child.transform);
        return child;
    }

    void Step(int step, string state)
    {
        numbers = Parse(state);
        Time.time = step * Time.fixedDeltaTime;
        Time.frameCount = step + 1;
        Input.Vertical = Next();
        Input.Horizontal = Next();
        Input.WasHeld = Input.Held;
        Input.Held = new[] { Next() > 0, Next() > 0 };
        body.position = NextVector();
        body.rotation = new Quaternion(Next(), Next(), Next(), Next());
        body.velocity = NextVector();
        body.angularVelocity = NextVector();
        body.Force = body.Torque = Vector3.zero;
        foreach (var wheel in wheels)
        {
            wheel.rpm = (float)(Next() * 30.0 / Math.PI);
            wheel.isGrounded = Next() > 0;
            wheel.Hit = new WheelHit { force = Next(), forwardSlip = Next(), sidewaysSlip = Next(), point = NextVector(), normal = NextVector() };
        }

        if (step == 0) foreach (string message in new[] { "Awake", "OnEnable", "Start" }) Send(message);
        Send("Update");
        foreach (var each in Coroutine.Live.ToArray()) if (Coroutine.Live.Contains(each) && each.IsDueInFrame) each.Advance();
        Send("LateUpdate");
        Send("FixedUpdate");
    }

    void Send(string message)
    {
        const BindingFlags Any = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;
        MethodInfo method = null;
        for (Type type = script.GetType(); type != null && method == null; type = type.BaseType) method = type.GetMethod(message, Any);
        if (method?.Invoke(script, null) is IEnumerator routine) script.StartCoroutine(routine);
    }

    IEnumerable<float> Outputs() =>
        wheels.SelectMany(wheel => new[] { wheel.motorTorque, wheel.brakeTorque, wheel.steerAngle, wheel.sidewaysFriction.stiffness })
            .Concat(new[] { body.Force, body.Torque, body.position, body.velocity, body.angularVelocity }.SelectMany(Axes))
            .Concat(new[] { body.rotation.x, body.rotation.y, body.rotation.z, body.rotation.w, body.drag });
}
