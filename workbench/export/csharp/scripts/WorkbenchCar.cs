/// <summary>Holds the controls, and runs the car's components in the order that they were tuned in.</summary>
[RequireComponent(typeof(Rigidbody))]
public class WorkbenchCar : MonoBehaviour
{
    [Tooltip("The physics that drives the car. Wheel Collider needs one on each wheel; the others need their own component here.")]
    public WorkbenchModel model;
    [Tooltip("Front and rear, and left and right, are told from their positions.")]
    public WorkbenchWheel[] wheels = new WorkbenchWheel[0];
    [Tooltip("What the arcade and Pacejka wheels can stand on. They always ignore the car itself.")]
    public LayerMask groundLayers = Physics.DefaultRaycastLayers;

    [Header("Mass, which a Rigidbody cannot save before Unity 2022.2")]
    [Tooltip("Gives the Rigidbody these three values on those versions. Later ones keep their own.")]
    public bool setMassProperties;
    public Vector3 centerOfMass;
    public Vector3 inertiaTensor = new Vector3(1f, 1f, 1f);
    public Vector3 inertiaTensorRotation;

    [Header("Controls")]
    [Tooltip("WASD or arrows, Space, E and Q. Turn it off to set the controls from your own script.")]
    public bool readKeyboard = true;
    [Range(0, 1)] public float throttle;
    [Range(0, 1)] public float brake;
    [Range(0, 1)] public float handbrake;
    [Range(-1, 1)] public float steer;
    public bool reverse;
    [Range(-1, 1)] public int shift;

    // Each is null if the car lacks it, it is disabled, or the model has no use for it.
{% for name, script in parts.items() %}
    [NonSerialized] public {{ script }} {{ name }};
{% endfor %}

    /// <summary>What the Rigidbody's inertia has been multiplied by so far.</summary>
    [NonSerialized] public float inertiaFactor = 1f;

    public WorkbenchBody Body { get; private set; }
    public WorkbenchSolver Solver { get; private set; }
    public bool OnColliders => model == WorkbenchModel.WheelCollider;
    public bool IsReady { get; private set; }

    bool stale = true;

    /// <summary>Call this after a script changes the car's mass, wheels, springs or tyres.</summary>
    public void Refresh() { stale = true; }

    void OnValidate() { Refresh(); }

    void FixedUpdate() { Step(); }

    /// <summary>One physics step. To call it yourself, disable this component.</summary>
    public void Step()
    {
        if (stale) IsReady = Prepare();
        stale = false;
        if (!IsReady) return;
        Body.Read();
        if (flipReset != null) flipReset.Watch();
        if (OnColliders) foreach (WorkbenchWheel wheel in wheels) wheel.ReadCollider();
        if (readKeyboard) WorkbenchKeyboard.Follow(this);

        if (arcade != null) arcade.PushAndTurn();
        else if (carController != null) carController.Control();
        if (aerodynamics != null) aerodynamics.Push(Body);
        if (wing != null) wing.Push(Body);
        if (aerodynamicResistance != null) aerodynamicResistance.Push(Body);

        foreach (WorkbenchWheel wheel in wheels)
        {
            if (!OnColliders) wheel.raycast.FindGround();
            wheel.grip = wheel.gripFactor * (surfaceGrip != null ? surfaceGrip.On(wheel.ground) : 1f);
        }
        if (antiRollBar != null) antiRollBar.Push(Body, wheels);
        if (OnColliders) foreach (WorkbenchWheel wheel in wheels) wheel.WriteCollider();
        else
        {
            if (arcade != null) arcade.RunWheels();
            else pacejka.RunWheels();
            Solver.Solve(wheels);
        }
        Body.Write();
    }

    void OnCollisionEnter(Collision collision)
    {
        if (IsReady && aerodynamics != null) aerodynamics.Dent(collision.impulse.magnitude / Body.Mass);
    }

    bool Prepare()
    {
        if (Body == null) Begin();
        bool wheelDriven = model != WorkbenchModel.Arcade;
{% for name, script in parts.items() %}
        {{ name }} = Find<{{ script }}>({{ conditions[name] }});
{% endfor %}
        if (!OnColliders && arcade == null && pacejka == null)
            return Refuse("The " + model + " model needs an enabled Workbench " + model + " component.");
        if (wheels.Length == 0 || wheels.Any(wheel => wheel == null))
            return Refuse("Fill in Wheels with the car's Workbench Wheels.");
        if (OnColliders && wheels.Any(wheel => wheel.GetComponent<WheelCollider>() == null))
            return Refuse("The Wheel Collider model needs a WheelCollider on each wheel.");

        float factor = pacejka != null ? pacejka.inertiaFactor : 1f;
        if (factor != inertiaFactor) Body.rigidbody.inertiaTensor *= factor / inertiaFactor;
        inertiaFactor = factor;
        Body.Read();
        Solver.Prepare();
        foreach (WorkbenchWheel wheel in wheels) wheel.Prepare(this);
        WorkbenchAxles.Arrange(wheels);
        if (arcade != null) arcade.Prepare();
        if (pacejka != null) pacejka.Prepare();
        if (carController != null) carController.Prepare();
        if (simulation != null) simulation.Apply();
        return true;
    }

    void Begin()
    {
        Body = new WorkbenchBody(GetComponent<Rigidbody>());
        Solver = new WorkbenchSolver(Body);
#if !UNITY_2022_2_OR_NEWER
        if (!setMassProperties) return;
        Body.rigidbody.centerOfMass = centerOfMass;
        Body.rigidbody.inertiaTensor = inertiaTensor;
        Body.rigidbody.inertiaTensorRotation = Quaternion.Euler(inertiaTensorRotation);
#endif
    }

    T Find<T>(bool wanted) where T : WorkbenchPart
    {
        T part = GetComponent<T>();
        if (part == null) return null;
        part.car = this;
        return wanted && part.enabled ? part : null;
    }

    bool Refuse(string reason)
    {
        Debug.LogError(reason, this);
        return false;
    }

    /// <summary>The driven wheels' mean slip, positive in wheelspin in either direction.</summary>
    public float Wheelspin()
    {
        float slip = 0f, count = 0f;
        foreach (WorkbenchWheel wheel in wheels)
        {
            if (!wheel.isDriven) continue;
            slip += wheel.SlipRatio(wheel.RoadSpeed());
            count++;
        }
        float way = drivetrain != null ? Math.Sign(drivetrain.Gear) : reverse ? -1f : 1f;
        return way * slip / Mathf.Max(count, 1f);
    }

    /// <summary>Moves a control towards a target, given the time for its whole travel.</summary>
    public static float Towards(float value, float target, float seconds)
    {
        return Mathf.MoveTowards(value, target, Time.fixedDeltaTime / Mathf.Max(seconds, 1e-9f));
    }
}
