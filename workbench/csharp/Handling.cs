// Written by Handling Workbench, for Unity 2021.3 to Unity 6.
//
// Put this component beside the car's Rigidbody and give it the JSON file of the same name. Turn
// off any other script that drives the wheels. In the editor, a new export of the JSON takes effect
// while the game runs. The frame is Unity's, and units are SI with angles in degrees.

using System;
using System.Linq;
using UnityEngine;

[RequireComponent(typeof(Rigidbody))]
public class CLASS_NAME : MonoBehaviour
{
    public TextAsset tuneFile;
    [Tooltip("Moves the WheelColliders to where the tune has them.")]
    public bool moveWheels;
    [Tooltip("WASD or arrows, Space, E and Q. Turn it off to set the controls from your own script.")]
    public bool readKeyboard = true;

    [Header("Controls")]
    [Range(0, 1)] public float throttle;
    [Range(0, 1)] public float brake;
    [Range(0, 1)] public float handbrake;
    [Range(-1, 1)] public float steer;
    public bool reverse;
    [Range(-1, 1)] public int shift;

    // What this script was written to carry out. A tune with other components needs a new export.
    static readonly string[] Components = { COMPONENT_NAMES };
    const float RpmPerRadian = 30f / Mathf.PI;

    class Corner
    {
        public WheelCollider collider;
        public WheelTune tune;
        public bool driven, grounded;
        public WheelHit hit;
        public float spin, motorTorque, brakeTorque, steerAngle;
// <anti_lock_brakes>
        public float lastBrake, lastSpin;
// </anti_lock_brakes>
    }

    Rigidbody body;
    Tune tune;
    Corner[] corners;
    float lastHeading;

#if UNITY_6000_0_OR_NEWER
    Vector3 Velocity { get { return body.linearVelocity; } set { body.linearVelocity = value; } }
#else
    Vector3 Velocity { get { return body.velocity; } set { body.velocity = value; } }
#endif

    Vector3 LocalVelocity { get { return Quaternion.Inverse(body.rotation) * Velocity; } }
    Vector3 Up { get { return body.rotation * Vector3.up; } }

    void Start()
    {
        body = GetComponent<Rigidbody>();
        if (tuneFile == null) Debug.LogError("Set Tune File to the exported JSON.", this);
        else Load(tuneFile.text);
    }

    void FixedUpdate()
    {
        if (tune == null) return;
        foreach (Corner corner in corners)
        {
            corner.grounded = corner.collider.GetGroundHit(out corner.hit);
            corner.spin = corner.collider.rpm / RpmPerRadian;
        }
        if (readKeyboard) FollowKeys();
        Steer();
        Brake();
        Drive();
// <traction_helper|surface_grip>
        ScaleGrip();
// </traction_helper|surface_grip>
        PushBody();
// <aerodynamics>
        AddAerodynamics();
// </aerodynamics>
// <wing>
        Vector3 lift = Up * (tune.wing.lift_coefficient * Velocity.sqrMagnitude);
        body.AddForceAtPosition(lift, WorldPoint(tune.wing.position));
// </wing>
// <aerodynamic_resistance>
        Vector3 v = LocalVelocity, c = tune.aerodynamic_resistance.coefficients;
        Vector3 squares = new Vector3(c.x * SignedSquare(v.x), c.y * SignedSquare(v.y), c.z * SignedSquare(v.z));
        body.AddForce(body.rotation * squares * -2f);
// </aerodynamic_resistance>
// <anti_roll_bar>
        AddAntiRoll();
// </anti_roll_bar>
// <flip_reset>
        WatchForFlip();
// </flip_reset>
        foreach (Corner corner in corners)
        {
            corner.collider.steerAngle = corner.steerAngle;
            corner.collider.motorTorque = corner.motorTorque;
            corner.collider.brakeTorque = corner.brakeTorque;
        }
    }

    // ---- The tune ----

    /// <summary>Applies a tune. One that cannot be used is reported, and changes nothing.</summary>
    public void Load(string json)
    {
        Tune next;
        try { next = JsonUtility.FromJson<Tune>(json); }
        catch (ArgumentException) { next = null; }
        WheelCollider[] found = GetComponentsInChildren<WheelCollider>()
            .Where(wheel => wheel.enabled && wheel.attachedRigidbody == body).ToArray();
        if (next == null || next.format != JSON_FORMAT || next.model != "wheel_collider")
            Debug.LogError("The tune file is not a WheelCollider tune that this script can read.", this);
        else if (!next.components.SequenceEqual(Components))
            Debug.LogError("The tune has other components than this script. Export the script again.", this);
        else if (next.wheels.Length != found.Length)
            Debug.LogError("The tune has " + next.wheels.Length + " wheels, and the car has " + found.Length + ".", this);
        else
        {
            tune = next;
            MatchWheels(found);
            ApplyToBody();
            foreach (Corner corner in corners) ApplyToWheel(corner);
            ApplyToVehicle(corners[0].collider);
        }
    }

    // By position, since names and order say nothing dependable. Each set is centred first.
    void MatchWheels(WheelCollider[] found)
    {
        var free = found.ToList();
        Vector3 offset = Vector3.zero;
        for (int i = 0; i < found.Length; i++) offset += (MountOf(found[i]) - tune.wheels[i].mount) / found.Length;
        corners = new Corner[found.Length];
        for (int i = 0; i < corners.Length; i++)
        {
            WheelTune wheel = tune.wheels[i];
            WheelCollider nearest = free.OrderBy(each => (MountOf(each) - offset - wheel.mount).sqrMagnitude).First();
            free.Remove(nearest);
            string idle = wheel.is_front ? "rear_wheel_drive" : "front_wheel_drive";
            corners[i] = new Corner { collider = nearest, tune = wheel, driven = tune.car_controller.drive_type != idle };
        }
    }

    Vector3 MountOf(WheelCollider wheel)
    {
        return Quaternion.Inverse(transform.rotation) * (wheel.transform.TransformPoint(wheel.center) - transform.position);
    }

    void ApplyToBody()
    {
        RigidbodyTune p = tune.rigidbody;
        body.mass = p.mass;
#if UNITY_6000_0_OR_NEWER
        body.linearDamping = p.drag;
        body.angularDamping = p.angular_drag;
#else
        body.drag = p.drag;
        body.angularDrag = p.angular_drag;
#endif
        body.useGravity = p.use_gravity;
        body.constraints = (RigidbodyConstraints)(2 * Bits(p.constraints.freeze_position) + 16 * Bits(p.constraints.freeze_rotation));
        // Always the values that were driven: the automatic ones would follow this car's own colliders.
        body.centerOfMass = p.center_of_mass;
        body.inertiaTensor = p.inertia_tensor;
        body.inertiaTensorRotation = Quaternion.Euler(p.inertia_tensor_rotation);
        body.maxAngularVelocity = tune.simulation.max_angular_velocity;
        body.solverIterations = tune.simulation.solver_iterations;
        body.solverVelocityIterations = tune.simulation.solver_velocity_iterations;
    }

    static int Bits(FrozenAxesTune axes)
    {
        return (axes.x ? 1 : 0) + (axes.y ? 2 : 0) + (axes.z ? 4 : 0);
    }

    void ApplyToWheel(Corner corner)
    {
        WheelCollider wheel = corner.collider;
        WheelTune p = corner.tune;
        Vector3 scale = wheel.transform.lossyScale;
        wheel.mass = p.mass;
        wheel.radius = p.radius / Mathf.Abs(scale.y);
        wheel.wheelDampingRate = p.wheel_damping_rate;
        wheel.suspensionDistance = p.suspension_distance / Mathf.Abs(scale.y);
        wheel.forceAppPointDistance = p.force_app_point_distance;
        wheel.center = new Vector3(p.center.x / scale.x, p.center.y / scale.y, p.center.z / scale.z);
        wheel.suspensionSpring = new JointSpring
        {
            spring = p.suspension_spring.spring,
            damper = p.suspension_spring.damper,
            targetPosition = p.suspension_spring.target_position,
        };
        SetFriction(corner, 1f);

        Vector3 gap = p.mount - MountOf(wheel);
        if (moveWheels) wheel.transform.position += transform.rotation * gap;
        else if (gap.magnitude > 0.01f)
            Debug.LogWarning(wheel.name + " is " + gap.magnitude + " m from where the tune has it, so the car will handle differently. See Move Wheels.", this);
    }

    static void SetFriction(Corner corner, float grip)
    {
        corner.collider.forwardFriction = CurveOf(corner.tune.forward_friction, grip);
        corner.collider.sidewaysFriction = CurveOf(corner.tune.sideways_friction, grip);
    }

    static WheelFrictionCurve CurveOf(FrictionCurveTune p, float grip)
    {
        return new WheelFrictionCurve
        {
            extremumSlip = p.extremum_slip,
            extremumValue = p.extremum_value,
            asymptoteSlip = p.asymptote_slip,
            asymptoteValue = p.asymptote_value,
            stiffness = p.stiffness * grip,
        };
    }

    // These act on the whole car, through any one of its wheels.
    void ApplyToVehicle(WheelCollider wheel)
    {
        SimulationTune p = tune.simulation;
        wheel.ConfigureVehicleSubsteps(p.speed_threshold, p.steps_below_threshold, p.steps_above_threshold);
        wheel.suspensionExpansionLimited = p.suspension_expansion_limited;
        wheel.ResetSprungMasses();
        if (Mathf.Abs(Time.fixedDeltaTime / p.fixed_timestep - 1f) > 0.001f || (Physics.gravity - p.gravity).magnitude > 0.01f)
            Debug.LogWarning("The tune was made for a timestep of " + p.fixed_timestep + " s and gravity " + p.gravity + ". Set them in Project Settings.", this);
    }

#if UNITY_EDITOR
    DateTime loadedVersion;
    float nextLook;

    // Finds the JSON beside the script when the component is added.
    void Reset()
    {
        string script = UnityEditor.AssetDatabase.GetAssetPath(UnityEditor.MonoScript.FromMonoBehaviour(this));
        tuneFile = UnityEditor.AssetDatabase.LoadAssetAtPath<TextAsset>(System.IO.Path.ChangeExtension(script, ".json"));
    }

    // Reads the disk itself, because Unity reimports an asset only when its window has the focus.
    void Update()
    {
        if (tuneFile == null || Time.unscaledTime < nextLook) return;
        nextLook = Time.unscaledTime + 0.5f;
        string path = UnityEditor.AssetDatabase.GetAssetPath(tuneFile);
        DateTime version = System.IO.File.GetLastWriteTimeUtc(path);
        if (version == loadedVersion) return;
        try { Load(System.IO.File.ReadAllText(path)); }
        catch (System.IO.IOException) { return; } // It is being replaced.
        loadedVersion = version;
    }
#endif

    // ---- Keys ----

    struct Keys { public bool up, down, left, right, space, shiftUp, shiftDown; }

    static Keys ReadKeys()
    {
#if ENABLE_INPUT_SYSTEM
        var k = UnityEngine.InputSystem.Keyboard.current;
        if (k == null) return new Keys();
        return new Keys
        {
            up = k.wKey.isPressed || k.upArrowKey.isPressed,
            down = k.sKey.isPressed || k.downArrowKey.isPressed,
            left = k.aKey.isPressed || k.leftArrowKey.isPressed,
            right = k.dKey.isPressed || k.rightArrowKey.isPressed,
            space = k.spaceKey.isPressed,
            shiftUp = k.eKey.isPressed,
            shiftDown = k.qKey.isPressed,
        };
#else
        return new Keys
        {
            up = Input.GetKey(KeyCode.W) || Input.GetKey(KeyCode.UpArrow),
            down = Input.GetKey(KeyCode.S) || Input.GetKey(KeyCode.DownArrow),
            left = Input.GetKey(KeyCode.A) || Input.GetKey(KeyCode.LeftArrow),
            right = Input.GetKey(KeyCode.D) || Input.GetKey(KeyCode.RightArrow),
            space = Input.GetKey(KeyCode.Space),
            shiftUp = Input.GetKey(KeyCode.E),
            shiftDown = Input.GetKey(KeyCode.Q),
        };
#endif
    }

    // At rest the brake key selects reverse, and the two keys swap pedals.
    void FollowKeys()
    {
        Keys keys = ReadKeys();
        bool wasReversing = reverse;
        if (keys.down && !keys.up && LocalVelocity.z < 0.5f) reverse = true;
        else if (keys.up && !keys.down && LocalVelocity.z > -0.5f) reverse = false;
        if (reverse != wasReversing) throttle = brake = 0f;
        bool go = reverse ? keys.down : keys.up, stop = reverse ? keys.up : keys.down;
        float target = (keys.right ? 1f : 0f) - (keys.left ? 1f : 0f);
        bool centring = (target - steer) * steer < 0f;
        shift = (keys.shiftUp ? 1 : 0) - (keys.shiftDown ? 1 : 0);
// <!input_ramps>
        // A pedal lets go at once: any brake torque at all would hold a stopped wheel.
        throttle = go ? Towards(throttle, 1f, 0.25f) : 0f;
        brake = stop ? Towards(brake, 1f, 0.25f) : 0f;
        handbrake = keys.space ? 1f : 0f;
        float slowing = tune.car_controller.speed_sensitive_steering ? 0f : 0.04f * Velocity.magnitude;
        steer = Towards(steer, target, centring ? 0.25f : 0.4f + slowing);
// </!input_ramps>
// <input_ramps>
        InputRampsTune p = tune.input_ramps;
        float spin = Wheelspin(), speed = Velocity.magnitude;
        float release = spin < 0.2f ? p.throttle_release_time : p.throttle_release_time_traction;
        throttle = go ? Towards(throttle, 1f, spin < 0.1f ? p.throttle_time : p.throttle_time_traction) : Towards(throttle, 0f, release);
        brake = stop ? Towards(brake, 1f, spin < 0.2f ? p.throttle_time : p.throttle_time_traction) : Towards(brake, 0f, release);
        if (stop) throttle = 0f;
        else if (go) brake = 0f;
        handbrake = Towards(handbrake, keys.space ? 1f : 0f, 1f);

        float fullLock = tune.car_controller.maximum_steer_angle * Mathf.Deg2Rad;
        float ideal = fullLock != 0f ? SlipAngle() / fullLock : 0f;
        float seconds = centring ? p.steer_release_time + p.velo_steer_release_time * speed : p.steer_time + p.velo_steer_time * speed;
        float haste = 1f + p.steer_correction_factor * Mathf.Max(Math.Sign(target - steer) * (ideal - steer), 0f);
        steer = Towards(steer, target, seconds / haste);
// </input_ramps>
    }

    static float Towards(float value, float target, float secondsForFullTravel)
    {
        return Mathf.MoveTowards(value, target, Time.fixedDeltaTime / Mathf.Max(secondsForFullTravel, 1e-9f));
    }

    // ---- Car Controller ----

    void Steer()
    {
        CarControllerTune p = tune.car_controller;
        float angle = steer * p.maximum_steer_angle;
        if (p.speed_sensitive_steering)
        {
            float share = Mathf.Min(Velocity.magnitude / p.high_speed, 1f);
            angle /= 1f + Mathf.Max(Mathf.Abs(p.maximum_steer_angle) / p.high_speed_steer_angle - 1f, 0f) * share * share;
        }
        // With Ackermann, each wheel aims about a centre that lies level with the rear wheels.
        float curvature = Mathf.Tan(Mathf.Clamp(angle, -89f, 89f) * Mathf.Deg2Rad) / tune.wheelbase;
        foreach (Corner corner in corners)
        {
            Vector3 arm = corner.tune.mount - tune.steering_pivot;
            float exact = Mathf.Atan2(arm.z * curvature, 1f - arm.x * curvature) * Mathf.Rad2Deg;
            corner.steerAngle = corner.tune.is_front ? angle + p.ackermann * (exact - angle) : 0f;
        }
    }

    void Brake()
    {
        CarControllerTune p = tune.car_controller;
        foreach (Corner corner in corners)
        {
            float share = corner.tune.is_front ? p.brake_bias : 1f - p.brake_bias;
            corner.brakeTorque = Mathf.Min(p.brake_torque * (2f * brake * share), float.MaxValue);
// <anti_lock_brakes>
            EaseBrake(corner);
// </anti_lock_brakes>
            if (!corner.tune.is_front) corner.brakeTorque = Mathf.Max(corner.brakeTorque, p.handbrake_torque * handbrake);
        }
    }

// <!drivetrain>
    float torqueCut;

    void Drive()
    {
        CarControllerTune p = tune.car_controller;
        float pedal = Pedal();
        float share = (p.motor_torque - torqueCut) / Mathf.Max(DrivenCount(), 1);
        float change = 10f * p.traction_control;
        foreach (Corner corner in corners)
        {
            corner.motorTorque = pedal * (reverse ? -p.reverse_torque : corner.driven ? share : 0f);
            if (!corner.driven) continue;
            bool spinning = (corner.grounded ? corner.hit.forwardSlip : 0f) >= p.slip_limit;
            torqueCut = spinning && torqueCut <= p.motor_torque ? torqueCut + change : Mathf.Max(torqueCut - change, 0f);
        }
        if (change == 0f) torqueCut = 0f;
    }

// </!drivetrain>
    // The steer helper, the speed cap and the controller's own downforce.
    void PushBody()
    {
        CarControllerTune p = tune.car_controller;
        if (p.steer_helper != 0f && Array.TrueForAll(corners, corner => corner.grounded))
        {
            float heading = body.rotation.eulerAngles.y, turned = heading - lastHeading;
            if (Mathf.Abs(turned) < 10f) Velocity = Quaternion.AngleAxis(turned * p.steer_helper, Vector3.up) * Velocity;
            lastHeading = heading;
        }
        if (Velocity.magnitude > p.top_speed) Velocity *= p.top_speed / Velocity.magnitude;
        if (p.downforce != 0f) body.AddForce(Up * (-p.downforce * Velocity.magnitude));
    }

    int DrivenCount()
    {
        int count = 0;
        foreach (Corner corner in corners) if (corner.driven) count++;
        return count;
    }

// <!traction_control>
    float Pedal() { return throttle; }

// </!traction_control>
// <drivetrain>
    // ---- Drivetrain ----

    /// <summary>−1 is reverse, and 0 is neutral.</summary>
    public int Gear { get; private set; } = 1;
    public float Rpm { get; private set; }
    float demand, shiftRemaining, holdRemaining;
    int lastLever;
    bool reverseSelected;

    void Drive()
    {
        DrivetrainTune p = tune.drivetrain;
        float pedal = Pedal(), dt = Time.fixedDeltaTime;
        MoveLever();
        if (shiftRemaining > 0f)
        {
            pedal *= Mathf.Clamp01(1f - shiftRemaining / Mathf.Max(p.shift_speed, 1e-9f));
            shiftRemaining -= dt;
        }
        float ratio = p.final_drive_ratio * (Gear > 0 ? p.gear_ratios[Gear - 1] : Gear * p.reverse_ratio);
        float count = Mathf.Max(DrivenCount(), 1), meanSpin = 0f, roadSpin = 0f;
        foreach (Corner corner in corners)
        {
            if (!corner.driven) continue;
            meanSpin += corner.spin / count;
            roadSpin += RoadSpeed(corner) / corner.tune.radius / count;
        }

        // The clutch slips to keep the engine at idle, or higher when pulling away.
        float shaftRpm = meanSpin * ratio * RpmPerRadian;
        float launch = Math.Abs(Gear) == 1 ? pedal * Mathf.Clamp(0.45f * p.max_rpm - p.min_rpm, 0f, 3000f) : 0f;
        Rpm = Mathf.Max(Gear == 0 ? Rpm : shaftRpm, p.min_rpm + launch);
        float friction = p.engine_base_friction + p.engine_rpm_friction * Rpm;
        float gross = (EngineTorque(Rpm) + friction) * pedal;
        if (Gear == 0) Rpm += (gross - friction) / p.engine_inertia * dt * RpmPerRadian;
        else if (pedal > 0f) gross += friction * (1f - pedal) * Mathf.Clamp01(1f - shaftRpm / p.min_rpm);

        foreach (Corner corner in corners)
        {
            float share = corner.driven ? ratio / count : 0f;
            float coupling = share != 0f ? Mathf.Min(p.differential_lock_coefficient, SpinInertia(corner) / dt) : 0f;
            float torque = gross * share + coupling * (meanSpin - corner.spin);
            // Friction goes in as motor torque: as brake torque it would hold a stopped wheel for good.
            bool rolling = Mathf.Abs(meanSpin) * corner.tune.radius >= 1f;
            if (rolling) corner.motorTorque = torque - friction * Mathf.Abs(share) * Math.Sign(meanSpin);
            else corner.motorTorque = gross > 0f ? torque - friction * share : 0f;
        }
        ShiftAutomatically(roadSpin * ratio * RpmPerRadian);
    }

    // Two parabolas that meet at the torque peak, and a limiter.
    float EngineTorque(float rpm)
    {
        DrivetrainTune p = tune.drivetrain;
        float span = p.power_rpm - p.torque_rpm, atPower = p.max_power * RpmPerRadian / p.power_rpm;
        float below = 1f - rpm / p.torque_rpm, past = span != 0f ? (rpm - p.torque_rpm) / span : 0f;
        float torque = rpm < p.torque_rpm
            ? p.max_torque * (1f - below * below)
            : Mathf.Max(p.max_torque - (p.max_torque - atPower) * past * past, 0f);
        return torque * Mathf.Clamp01(1f - 0.006f * (rpm - p.max_rpm));
    }

    void MoveLever()
    {
        int gears = tune.drivetrain.gear_ratios.Length;
        if (reverse) Gear = -1;
        else if (reverseSelected) Gear = 1;
        else if (shift != 0 && shift != lastLever && Gear + shift >= -1 && Gear + shift <= gears)
        {
            Gear += shift;
            shiftRemaining = tune.drivetrain.shift_speed;
        }
        reverseSelected = reverse;
        lastLever = shift;
        Gear = Math.Min(Gear, gears);
    }

    // It does not shift up on wheelspin alone, nor straight back down.
    void ShiftAutomatically(float roadRpm)
    {
        DrivetrainTune p = tune.drivetrain;
// <input_ramps>
        demand = Towards(demand, throttle, tune.input_ramps.throttle_time);
// </input_ramps>
// <!input_ramps>
        demand = Towards(demand, throttle, 1f);
// </!input_ramps>
        if (!p.automatic || Gear < 1) return;
        float up = p.max_rpm * (0.5f + 0.5f * demand);
        holdRemaining -= Time.fixedDeltaTime;
        if (Rpm >= up)
        {
            if (Gear == p.gear_ratios.Length || roadRpm < 0.7f * up) return;
            Gear++;
            holdRemaining = 1.5f;
        }
        else if (Rpm <= p.max_rpm * (0.25f + 0.4f * demand) && Gear > 1 && holdRemaining < 0.5f * Time.fixedDeltaTime)
        {
            if (Rpm * p.gear_ratios[Gear - 2] < 0.95f * up * p.gear_ratios[Gear - 1]) Gear--;
        }
    }

// </drivetrain>
// <traction_control>
    // ---- Traction Control ----

    float throttleCut;

    float Pedal()
    {
        TractionControlTune p = tune.traction_control;
        float peak = 0f;
        foreach (Corner corner in corners)
            if (corner.driven) peak += corner.tune.forward_friction.extremum_slip / DrivenCount();
        throttleCut = Wheelspin() > p.slip_limit * peak
            ? Towards(Mathf.Max(throttleCut, 1f - throttle), 1f, p.cut_time)
            : Towards(throttleCut, 0f, p.restore_time);
        return Mathf.Min(throttle, 1f - throttleCut);
    }

// </traction_control>
// <traction_control|input_ramps>
    // The driven wheels' mean slip, positive in wheelspin in either direction.
    float Wheelspin()
    {
        float slip = 0f;
        foreach (Corner corner in corners)
        {
            if (!corner.driven) continue;
            float speed = RoadSpeed(corner);
            slip += (corner.spin * corner.tune.radius - speed) / Mathf.Max(Mathf.Abs(speed), 4f) / DrivenCount();
        }
// <drivetrain>
        return Math.Sign(Gear) * slip;
// </drivetrain>
// <!drivetrain>
        return reverse ? -slip : slip;
// </!drivetrain>
    }

// </traction_control|input_ramps>
// <anti_lock_brakes>
    // ---- Anti-Lock Brakes ----

    // The tyre's own torque is read off the last step: the brake then, and the change in spin.
    void EaseBrake(Corner corner)
    {
        float speed = RoadSpeed(corner), way = Math.Sign(speed);
        if (Mathf.Abs(speed) > 2.5f && corner.brakeTorque > 0f)
        {
            float slip = Mathf.Min(tune.anti_lock_brakes.target_slip * corner.tune.forward_friction.extremum_slip, 0.9f);
            float spin = way * corner.spin, target = (1f - slip) * Mathf.Abs(speed) / corner.tune.radius;
            float response = SpinInertia(corner) / Time.fixedDeltaTime;
            float tyre = corner.lastBrake + response * (spin - way * corner.lastSpin);
            // A locked WheelCollider turns again only with no brake torque at all.
            float most = spin > 0f ? Mathf.Max(tyre + 0.6f * response * (spin - target), 0f) : 0f;
            corner.brakeTorque = Mathf.Min(corner.brakeTorque, most);
        }
        corner.lastBrake = corner.brakeTorque;
        corner.lastSpin = corner.spin;
    }

// </anti_lock_brakes>
// <traction_helper|surface_grip>
    // ---- Grip ----

    void ScaleGrip()
    {
        foreach (Corner corner in corners)
        {
            float grip = 1f;
// <traction_helper>
            if (corner.tune.is_front && steer * SlipAngle() > 0f)
                grip = 1f - Mathf.Clamp01(tune.traction_helper.compensation_factor * Mathf.Abs(body.angularVelocity.y));
// </traction_helper>
// <surface_grip>
            // Unity's default material stands for dry asphalt, where the factor is 1.
            var ground = corner.grounded ? corner.hit.collider.sharedMaterial : null;
            float asphalt = TyreFriction(0.6f, "Average");
            if (ground != null && asphalt > 0f) grip *= TyreFriction(ground.dynamicFriction, ground.frictionCombine.ToString()) / asphalt;
// </surface_grip>
            SetFriction(corner, grip);
        }
    }

// </traction_helper|surface_grip>
// <surface_grip>
    // By name and in Unity's documented priority, which is not the order of the enumeration.
    float TyreFriction(float ground, string groundMode)
    {
        float tyre = tune.surface_grip.dynamic_friction;
        string tyreMode = tune.surface_grip.friction_combine;
        if (tyreMode == "maximum" || groundMode == "Maximum") return Mathf.Max(tyre, ground);
        if (tyreMode == "multiply" || groundMode == "Multiply") return tyre * ground;
        if (tyreMode == "minimum" || groundMode == "Minimum") return Mathf.Min(tyre, ground);
        return 0.5f * (tyre + ground);
    }

// </surface_grip>
// <aerodynamics>
    // ---- Aerodynamics ----

    /// <summary>The damage that hits have added, from 0 to 1. Set it to 0 to repair the car.</summary>
    [NonSerialized] public float dents;

    void OnCollisionEnter(Collision collision)
    {
        if (tune != null) dents += Mathf.Max(collision.impulse.magnitude / body.mass - 3f, 0f) / 27f;
    }

    void AddAerodynamics()
    {
        const float halfDensity = 0.5f * 1.225f;
        AerodynamicsTune p = tune.aerodynamics;
        Vector3 v = LocalVelocity, size = p.dimensions;
        if (v.magnitude < 1f) return;
        if (p.simulate_drag)
        {
            float frontal = 0.85f * size.x * size.y * p.frontal_cd * (1f + Mathf.Min(p.damage + dents, 1f) * p.damage_drag_effect);
            float side = 0.8f * size.y * size.z * p.side_cd;
            body.AddForce(body.rotation * new Vector3(side * SignedSquare(v.x), 0f, frontal * SignedSquare(v.z)) * -halfDensity);
        }
        if (!p.simulate_downforce) return;
        float share = Mathf.Min(v.magnitude / p.max_downforce_speed, 1f);
        foreach (DownforcePointTune point in p.downforce_points)
            body.AddForceAtPosition(Up * (-point.max_force * share * share), WorldPoint(point.position));
    }

// </aerodynamics>
// <anti_roll_bar>
    // ---- Anti-Roll Bars ----

    void AddAntiRoll()
    {
        foreach (Corner corner in corners)
        {
            if (!corner.grounded) continue;
            float twist = Compression(corner) - Compression(corners[corner.tune.opposite]);
            float force = twist * (corner.tune.is_front ? tune.anti_roll_bar.front : tune.anti_roll_bar.rear);
            body.AddForceAtPosition(Up * force, RestingHub(corner));
        }
    }

    // From 0 at full droop, or in the air, to 1.
    float Compression(Corner corner)
    {
        if (!corner.grounded || corner.tune.suspension_distance <= 0f) return 0f;
        Vector3 hub;
        Quaternion unused;
        corner.collider.GetWorldPose(out hub, out unused);
        Vector3 mount = corner.collider.transform.TransformPoint(corner.collider.center);
        return Mathf.Clamp01(1f - Vector3.Dot(mount - hub, Up) / corner.tune.suspension_distance);
    }

// </anti_roll_bar>
// <flip_reset>
    // ---- Flip Reset ----

    float flippedSeconds;

    void WatchForFlip()
    {
        float roll = Mathf.Atan2((body.rotation * Vector3.right).y, Up.y) * Mathf.Rad2Deg;
        flippedSeconds = Mathf.Abs(roll) > 80f ? flippedSeconds + Time.fixedDeltaTime : 0f;
        if (flippedSeconds <= tune.flip_reset.reset_time) return;
        body.rotation *= Quaternion.AngleAxis(-roll, Vector3.forward);
        body.position += Vector3.up * 0.5f;
        Velocity = body.angularVelocity = Vector3.zero;
        flippedSeconds = 0f;
    }

// </flip_reset>
// <drivetrain|traction_control|input_ramps|anti_lock_brakes|anti_roll_bar|aerodynamics|wing>
    // ---- Measures ----

    // A point that is given from the body's origin, in metres whatever the scale.
    Vector3 WorldPoint(Vector3 local) { return body.position + body.rotation * local; }

// </drivetrain|traction_control|input_ramps|anti_lock_brakes|anti_roll_bar|aerodynamics|wing>
// <drivetrain|traction_control|input_ramps|anti_lock_brakes|anti_roll_bar>
    Vector3 RestingHub(Corner corner)
    {
        WheelTune p = corner.tune;
        return WorldPoint(p.mount - Vector3.up * ((1f - p.suspension_spring.target_position) * p.suspension_distance));
    }

// </drivetrain|traction_control|input_ramps|anti_lock_brakes|anti_roll_bar>
// <drivetrain|traction_control|input_ramps|anti_lock_brakes>
    // The hub's speed along the steered wheel.
    float RoadSpeed(Corner corner)
    {
        Vector3 heading = body.rotation * (Quaternion.AngleAxis(corner.steerAngle, Vector3.up) * Vector3.forward);
        return Vector3.Dot(body.GetPointVelocity(RestingHub(corner)), heading);
    }

// </drivetrain|traction_control|input_ramps|anti_lock_brakes>
// <drivetrain|anti_lock_brakes>
    static float SpinInertia(Corner corner) { return 0.5f * corner.tune.mass * corner.tune.radius * corner.tune.radius; }

// </drivetrain|anti_lock_brakes>
// <input_ramps|traction_helper>
    // From the nose to the velocity, in radians and positive right.
    float SlipAngle()
    {
        Vector3 v = LocalVelocity;
        float speed = Mathf.Sqrt(v.x * v.x + v.z * v.z);
        return speed >= 1f ? Mathf.Asin(Mathf.Clamp(v.x / speed, -1f, 1f)) : 0f;
    }

// </input_ramps|traction_helper>
// <aerodynamics|aerodynamic_resistance>
    static float SignedSquare(float value) { return value * Mathf.Abs(value); }

// </aerodynamics|aerodynamic_resistance>
    // ---- The JSON file's layout ----

TUNE_CLASSES
}
