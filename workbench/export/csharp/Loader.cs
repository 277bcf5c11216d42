/// <summary>
/// Put this beside the car's Rigidbody and give it the JSON file of the same name. Turn off any other
/// script that drives the wheels. It sets the car up, and adds the components that are nested below.
/// In the editor, a new export of the JSON takes effect while the game runs.
/// </summary>
[RequireComponent(typeof(Rigidbody))]
public class {{ class_name }} : MonoBehaviour
{
    public TextAsset tuneFile;
    [Tooltip("Leaves the WheelColliders where they are, instead of moving them to where the tune has them.")]
    public bool keepWheelPositions;
    [Tooltip("Meshes to steer and spin, in any order. Leave it empty if another script moves them.")]
    public Transform[] wheelMeshes = new Transform[0];
    [Tooltip("WASD or arrows, Space, E and Q. Turn it off to set the controls from your own script.")]
    public bool readKeyboard = true;

    [Header("Controls")]
    [Range(0, 1)] public float throttle;
    [Range(0, 1)] public float brake;
    [Range(0, 1)] public float handbrake;
    [Range(-1, 1)] public float steer;
    public bool reverse;
    [Range(-1, 1)] public int shift;

    /// <summary>−1 is reverse, and 0 is neutral.</summary>
    public int Gear => car != null && car.drivetrain != null ? car.drivetrain.Gear : reverse ? -1 : 1;
    public float Rpm => car != null && car.drivetrain != null ? car.drivetrain.Rpm : 0f;

    /// <summary>The damage that hits have added, from 0 to 1. Set it to 0 to repair the car.</summary>
    public float dents
    {
        get => car != null && car.aerodynamics != null ? car.aerodynamics.dents : 0f;
        set { if (car != null && car.aerodynamics != null) car.aerodynamics.dents = value; }
    }

    const float LeastWheelDamping = 0.0001f; // Unity needs more than 0.

    Rigidbody body;
    WorkbenchCar car;

    void Start()
    {
        if (tuneFile == null) Debug.LogError("Set Tune File to the exported JSON.", this);
        else Load(tuneFile.text);
    }

    void FixedUpdate()
    {
        if (car == null) return;
        car.readKeyboard = readKeyboard;
{% for name in controls %}
        car.{{ name }} = {{ name }};
{% endfor %}
        car.Step();
{% for name in controls %}
        {{ name }} = car.{{ name }};
{% endfor %}
    }

    /// <summary>Applies a tune. One that cannot be used is reported, and changes nothing.</summary>
    public void Load(string json)
    {
        body = GetComponent<Rigidbody>();
        Tune tune;
        try { tune = JsonUtility.FromJson<Tune>(json); }
        catch (ArgumentException) { tune = null; }
        WheelCollider[] found = GetComponentsInChildren<WheelCollider>()
            .Where(wheel => wheel.enabled && wheel.attachedRigidbody == body).ToArray();
        if (tune == null || tune.format != {{ json_format }})
            Debug.LogError("The tune file is not a tune that this script can read.", this);
        else if (car != null && (car.model != ModelOf(tune) || car.wheels.Length != tune.wheels.Length))
            Debug.LogError("The tune has another model or number of wheels. Press Play again to use it.", this);
        else if (ModelOf(tune) == WorkbenchModel.WheelCollider && tune.wheels.Length != found.Length)
            Debug.LogError("The tune has " + tune.wheels.Length + " wheels, and the car has " + found.Length + ".", this);
        else
        {
            if (car == null) Build(tune, found);
            ApplyToBody(tune.rigidbody);
            for (int i = 0; i < tune.wheels.Length; i++) ApplyToWheel(tune.wheels[i], car.wheels[i]);
{% for name, script in parts.items() %}
            Fit<{{ script }}>(tune.{{ name }}, {{ 'tune.components.Contains("%s")' % name if name in optional else "true" }});
{% endfor %}
            car.Refresh();
        }
    }

    static WorkbenchModel ModelOf(Tune tune) => (WorkbenchModel)Converted(tune.model, typeof(WorkbenchModel));

    void Build(Tune tune, WheelCollider[] found)
    {
        car = gameObject.AddComponent<WorkbenchCar>();
        car.enabled = false; // This script steps it, after handing it the controls.
        car.model = ModelOf(tune);
        GameObject[] holders;
        if (car.OnColliders) holders = Matched(tune, found, MountOf).Select(wheel => wheel.gameObject).ToArray();
        else
        {
            foreach (WheelCollider wheel in found) wheel.enabled = false;
            holders = tune.wheels.Select(wheel => new GameObject("Workbench Wheel")).ToArray();
            foreach (GameObject holder in holders) holder.transform.SetParent(transform, false);
        }
        car.wheels = holders.Select(holder => holder.AddComponent<WorkbenchWheel>()).ToArray();

        Transform[] meshes = wheelMeshes.Where(mesh => mesh != null).ToArray();
        if (meshes.Length == holders.Length)
        {
            meshes = Matched(tune, meshes, mesh => WorkbenchAxles.MountOf(transform, mesh, Vector3.zero));
            for (int i = 0; i < meshes.Length; i++) car.wheels[i].visual = meshes[i];
        }
        else if (meshes.Length > 0) Debug.LogWarning("Wheel Meshes needs one mesh for each of the " + holders.Length + " wheels.", this);
    }

    // In the tune's order, by position, since names and order say nothing dependable. Each set is centred first.
    static T[] Matched<T>(Tune tune, T[] found, Func<T, Vector3> place)
    {
        var free = found.ToList();
        Vector3 offset = Vector3.zero;
        for (int i = 0; i < found.Length; i++) offset += (place(found[i]) - tune.wheels[i].mount) / found.Length;
        return tune.wheels.Select(wheel =>
        {
            T nearest = free.OrderBy(each => (place(each) - offset - wheel.mount).sqrMagnitude).First();
            free.Remove(nearest);
            return nearest;
        }).ToArray();
    }

    Vector3 MountOf(WheelCollider wheel) => WorkbenchAxles.MountOf(transform, wheel.transform, wheel.center);

    void ApplyToBody(RigidbodyTune p)
    {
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
        car.inertiaFactor = 1f;
    }

    static int Bits(FrozenAxesTune axes) => (axes.x ? 1 : 0) + (axes.y ? 2 : 0) + (axes.z ? 4 : 0);

    void ApplyToWheel(WheelTune p, WorkbenchWheel part)
    {
        Vector3 scale = part.transform.lossyScale;
        part.radius = p.radius / Mathf.Abs(scale.y);
        part.suspensionDistance = p.suspension_distance / Mathf.Abs(scale.y);
        if (!car.OnColliders)
        {
            if (car.model == WorkbenchModel.Pacejka) Copy(p.pacejka, part.pacejka);
            part.transform.position = transform.position + transform.rotation * p.mount;
            return;
        }
        WheelCollider wheel = part.GetComponent<WheelCollider>();
        wheel.mass = p.mass;
        wheel.radius = part.radius;
        wheel.wheelDampingRate = Mathf.Max(p.wheel_damping_rate, LeastWheelDamping);
        wheel.suspensionDistance = part.suspensionDistance;
        wheel.forceAppPointDistance = p.force_app_point_distance;
        wheel.center = new Vector3(p.center.x / scale.x, p.center.y / scale.y, p.center.z / scale.z);
        wheel.suspensionSpring = new JointSpring
        {
            spring = p.suspension_spring.spring,
            damper = p.suspension_spring.damper,
            targetPosition = p.suspension_spring.target_position,
        };
        part.SetFriction(CurveOf(p.forward_friction), CurveOf(p.sideways_friction));

        Vector3 gap = p.mount - MountOf(wheel);
        if (!keepWheelPositions) wheel.transform.position += transform.rotation * gap;
        else if (gap.magnitude > 0.01f)
            Debug.LogWarning(wheel.name + " is " + gap.magnitude + " m from where the tune has it, so the car will handle differently. See Keep Wheel Positions.", this);
    }

    static WheelFrictionCurve CurveOf(FrictionCurveTune p)
    {
        return new WheelFrictionCurve
        {
            extremumSlip = p.extremum_slip,
            extremumValue = p.extremum_value,
            asymptoteSlip = p.asymptote_slip,
            asymptoteValue = p.asymptote_value,
            stiffness = p.stiffness,
        };
    }

    void Fit<T>(object values, bool wanted) where T : WorkbenchPart
    {
        T part = GetComponent<T>();
        if (part == null && wanted) part = gameObject.AddComponent<T>();
        if (part != null) part.enabled = wanted;
        if (wanted) Copy(values, part);
    }

    // The JSON's max_force goes into a component's maxForce.
    static object Copy(object values, object target)
    {
        const BindingFlags anyCase = BindingFlags.Public | BindingFlags.Instance | BindingFlags.IgnoreCase;
        foreach (FieldInfo source in values.GetType().GetFields())
        {
            FieldInfo field = target.GetType().GetField(source.Name.Replace("_", ""), anyCase);
            field.SetValue(target, Converted(source.GetValue(values), field.FieldType));
        }
        return target;
    }

    static object Converted(object value, Type type)
    {
        if (type.IsInstanceOfType(value)) return value;
        if (type.IsEnum) return Enum.Parse(type, ((string)value).Replace("_", ""), true);
        if (!type.IsArray) return Copy(value, Activator.CreateInstance(type));
        Array rows = (Array)value, result = Array.CreateInstance(type.GetElementType(), rows.Length);
        for (int i = 0; i < rows.Length; i++) result.SetValue(Converted(rows.GetValue(i), type.GetElementType()), i);
        return result;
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

    // ---- The JSON file's layout ----

{% for name, members in layout.items() %}
    [Serializable]
    public class {{ name }}
    {
{% for member in members %}
        public {{ member }};
{% endfor %}
    }

{% endfor %}
    // ---- The car's components ----

{{ nested }}
}
