"""One small scripted car of each kind, for the tools that test, tune and draw cars."""

from hashlib import sha256

from tests.prefabs import Prefab, link
from workbench import load

MASS = 900.0
_START = """
    void Start() {
        GetComponent<Rigidbody>().centerOfMass = new Vector3(0f, centreHeight, 0f);
        foreach (WheelCollider wheel in wheels) {
            WheelFrictionCurve curve = wheel.sidewaysFriction;
            curve.extremumSlip = 0.15f;
            curve.extremumValue = 1f;
            curve.stiffness = 0.5f * grip * (wheel.transform.localPosition.z < 0f ? 1.3f : 1f);
            wheel.sidewaysFriction = curve;
            wheel.ConfigureVehicleSubsteps(5f, 20, 20);
        }
    }"""
# It is what the built-in controller does with `LIKE_KART`.
KART = f"""
    public WheelCollider[] wheels;
    public float hornPitch = 2f;
    public float motorTorque = 400f;
    public float brakeTorque = 500f;
    [Range(10f, 40f)] public float maxSteer = 25f;
    public float centreHeight = 0.2f;
    public float grip = 1.8f;
    public float steerRate = 100000f;
    float angle;
    {_START}
    void FixedUpdate() {{
        float wanted = maxSteer * Input.GetAxis("Horizontal");
        angle = Mathf.MoveTowards(angle, wanted, steerRate * Time.fixedDeltaTime);
        for (int i = 0; i < 4; i++) {{
            wheels[i].steerAngle = i < 2 ? angle : 0f;
            wheels[i].motorTorque = i < 2 ? motorTorque * Input.GetAxis("Vertical") : 0f;
            wheels[i].brakeTorque = Input.GetKey(KeyCode.Space) ? brakeTorque : 0f;
        }}
    }}"""
LIKE_KART = {
    "car_controller.drive_type": "front_wheel_drive",
    "car_controller.motor_torque": 800,
    "car_controller.brake_torque": 500,
    "car_controller.brake_bias": 0.5,
    "car_controller.maximum_steer_angle": 25,
    "car_controller.top_speed": 1000,
}
# Its steering is on or off, and its only brake is reverse gear.
KEYS = f"""
    public WheelCollider[] wheels;
    public float motorTorque = 300f;
    public float centreHeight = 0.2f;
    public float grip = 1.8f;
    {_START}
    void FixedUpdate() {{
        float angle = Input.GetKey(KeyCode.D) ? 12f : Input.GetKey(KeyCode.A) ? -12f : 0f;
        for (int i = 0; i < 4; i++) {{
            wheels[i].steerAngle = i < 2 ? angle : 0f;
            wheels[i].motorTorque = motorTorque * Input.GetAxis("Vertical");
        }}
    }}"""
# It reads an axis, and takes any of it as all.
THRESHOLD = KEYS.replace("Input.GetKey(KeyCode.D)", 'Input.GetAxis("Horizontal") > 0f').replace(
    "Input.GetKey(KeyCode.A)", 'Input.GetAxis("Horizontal") < 0f'
)
# It keeps its speed itself, whatever the body's velocity was.
PLAIN = """
    public float topSpeed = 32f;
    public float pull = 5f;
    public float braking = 8f;
    public float turnRate = 60f;
    float speed;
    void FixedUpdate() {
        Rigidbody body = GetComponent<Rigidbody>();
        float pedal = Input.GetAxis("Vertical");
        speed += pedal * (pedal > 0f ? pull : braking) * Time.fixedDeltaTime;
        speed = Mathf.Clamp(speed, -5f, topSpeed);
        float turn = Input.GetAxis("Horizontal") * turnRate * Time.fixedDeltaTime;
        body.MoveRotation(body.rotation * Quaternion.Euler(0f, turn, 0f));
        body.velocity = body.rotation * Vector3.forward * speed;
    }"""
RAYCAST = """
    public Transform[] corners;
    public float reach = 0.8f;
    public float spring = 11036.25f;
    public float damper = 1500f;
    public float push = 4500f;
    public float grip = 6f;
    public float maxSteer = 20f;
    void FixedUpdate() {
        Rigidbody body = GetComponent<Rigidbody>();
        for (int i = 0; i < 4; i++) {
            Vector3 at = corners[i].position;
            if (!Physics.Raycast(at, -transform.up, out RaycastHit hit, reach)) continue;
            Vector3 velocity = body.GetPointVelocity(at);
            float angle = i < 2 ? maxSteer * Input.GetAxis("Horizontal") : 0f;
            Vector3 right = Quaternion.AngleAxis(angle, transform.up) * transform.right;
            float lift = spring * (reach - hit.distance) - damper * velocity.y;
            Vector3 force = Vector3.up * lift;
            force += transform.forward * push / 4f * Input.GetAxis("Vertical");
            force -= right * Vector3.Dot(right, velocity) * grip * body.mass / 4f;
            body.AddForceAtPosition(force, at);
        }
    }"""
SPHERE = """
    public Rigidbody ball;
    public float push = 20f;
    public float turnRate = 90f;
    void Update() {
        transform.position = ball.transform.position;
        transform.Rotate(0f, Input.GetAxis("Horizontal") * turnRate * Time.deltaTime, 0f);
    }
    void FixedUpdate() {
        ball.AddForce(transform.forward * push * Input.GetAxis("Vertical"), ForceMode.Acceleration);
    }"""


def scripted_car(folder, source):
    """The kind of car follows from the script's fields. Its class is Car."""
    prefab = Prefab(folder / "Assets" / "Car.prefab")
    fields = {}
    if "Rigidbody ball" in source:
        root = prefab.object("Kart")
        ball, owner = prefab.object("Ball", root), prefab.object("Model", root)
        fields["ball"] = link(prefab.add("Rigidbody", ball, m_Drag=1))
        prefab.add("SphereCollider", ball)
    elif "WheelCollider[]" in source:
        owner = prefab.body()
        fields["wheels"] = list(map(link, prefab.wheels(owner, {"m_WheelDampingRate": 0.25})))
        prefab.add("BoxCollider", owner)
    elif "corners" in source:
        owner = prefab.body(rigidbody={"m_Drag": 0.125})
        places = [(x, 0.6, z) for z in (1.2, -1.2) for x in (-0.75, 0.75)]
        fields["corners"] = [link(prefab.object("Corner", owner, at)) for at in places]
        prefab.add("BoxCollider", owner)
    else:
        owner = prefab.body(rigidbody={"m_Drag": 0, "m_Constraints": 84, "m_UseGravity": 0})
        prefab.add("BoxCollider", owner)
    guid = sha256(source.encode()).hexdigest()[:32]
    prefab.add("MonoBehaviour", owner, m_Script=f"{{fileID: 11500000, guid: {guid}}}", **fields)
    path = prefab.save()
    (folder / "ProjectSettings").mkdir(exist_ok=True)
    script = path.with_suffix(".cs")
    script.write_text(f"using UnityEngine;\npublic class Car : MonoBehaviour {{{source}\n}}\n")
    script.with_suffix(".cs.meta").write_text(f"fileFormatVersion: 2\nguid: {guid}\n")
    return load(path)
