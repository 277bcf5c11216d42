/// <summary>
/// The part of a tune that a prefab cannot hold. Put it beside the car's Rigidbody. It never steers,
/// drives or brakes, so keep your own controller.
/// </summary>
[RequireComponent(typeof(Rigidbody))]
public class {{ class_name }} : MonoBehaviour
{
{% if wheel_fields %}
    [Header("Substeps")]
{{ wheel_fields }}

{% endif %}
{% if mass_fields %}
    [Header("Set only before Unity 2022.2, whose Rigidbody cannot save them")]
{{ mass_fields }}

{% endif %}
{% if parts %}
    [Header("Components")]
{{ part_fields }}

    WorkbenchBody body;
{% endif %}
{% if "antiRollBar" in parts %}
    WorkbenchWheel[] wheels;
{% endif %}
    bool started;

    void FixedUpdate()
    {
        if (!started) Begin(); // After every Start, so that the tune has the last word.
        started = true;
{% if parts %}
        body.Read();
{% for name in parts if name != "antiRollBar" %}
        {{ name }}.Push(body);
{% endfor %}
{% if "antiRollBar" in parts %}
        foreach (WorkbenchWheel wheel in wheels) wheel.Read(body.Up);
        antiRollBar.Push(body, wheels);
{% endif %}
        body.Write();
{% endif %}
    }

    void Begin()
    {
        Rigidbody own = GetComponent<Rigidbody>();
{% if parts %}
        body = new WorkbenchBody(own);
{% endif %}
{% if mass_fields %}
#if !UNITY_2022_2_OR_NEWER
{% if "center_of_mass" in mass %}
        own.centerOfMass = centerOfMass;
{% endif %}
{% if "inertia_tensor" in mass %}
        own.inertiaTensor = inertiaTensor;
        own.inertiaTensorRotation = Quaternion.Euler(inertiaTensorRotation);
{% endif %}
#endif
{% endif %}
{% if wheel_fields %}
        WheelCollider[] found = GetComponentsInChildren<WheelCollider>()
            .Where(wheel => wheel.enabled && wheel.attachedRigidbody == own).ToArray();
{% if "antiRollBar" in parts %}
        wheels = found.Select(wheel => new WorkbenchWheel(transform, wheel)).ToArray();
{% endif %}
        if (found.Length == 0)
        {
            Debug.LogError("This Rigidbody has no WheelColliders.", this);
            return;
        }
        // These act on the whole car, through any one of its wheels.
        found[0].ConfigureVehicleSubsteps(speedThreshold, stepsBelowThreshold, stepsAboveThreshold);
        found[0].suspensionExpansionLimited = suspensionExpansionLimited;
        found[0].ResetSprungMasses();
{% endif %}
{% if "antiRollBar" in parts %}
        WorkbenchAxles.Arrange(wheels);
{% endif %}
    }
{% if "aerodynamics" in parts %}

    void OnCollisionEnter(Collision collision)
    {
        if (started) aerodynamics.Dent(collision.impulse.magnitude / body.Mass);
    }
{% endif %}
{% if "antiRollBar" in parts %}

    /// <summary>What the anti-roll bars need to know of a WheelCollider.</summary>
    public class WorkbenchWheel
    {
        public readonly Vector3 mount, RestingHub;
        public bool isFront, grounded;
        public float compression;
        public WorkbenchWheel opposite;
        readonly WheelCollider source;

        public WorkbenchWheel(Transform car, WheelCollider wheel)
        {
            source = wheel;
            mount = WorkbenchAxles.MountOf(car, wheel.transform, wheel.center);
            float travel = wheel.suspensionDistance * Mathf.Abs(wheel.transform.lossyScale.y);
            RestingHub = mount - Vector3.up * ((1f - wheel.suspensionSpring.targetPosition) * travel);
        }

        public void Read(Vector3 up)
        {
            grounded = source.GetGroundHit(out WheelHit _);
            compression = grounded ? WorkbenchAxles.CompressionOf(source, up) : 0f;
        }
    }
{% endif %}
{% if parts %}

{{ nested }}
{% endif %}
}
