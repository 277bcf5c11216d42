"""A small Unity project of our own: the kart, driven by scripts."""

from tests.places import KART

BUGGY = """using UnityEngine;

public class Buggy : MonoBehaviour
{
    public enum Drive { Rear, Front }

    [System.Serializable]
    public class Axle
    {
        public WheelCollider left, right;
        public bool steers;
    }

    [Header("Engine <b>")]
    [Tooltip("How hard it pulls.")] [Range(0, 2000)] public float torque = 500;
    public AnimationCurve pull;
    public Drive drive;
    [Header("Sound")]
    public float volume = 1;
    [Header("Chassis")]
    public Vector3 balance;
    public Vector2 locks = new Vector2(25, 10);
    public Axle[] axles;
    [HideInInspector] public float brakes = 2000;
    bool raceStarted = true;
    Rigidbody body;

    void Start()
    {
        body = GetComponent<Rigidbody>();
        body.centerOfMass = balance;
    }

    public void StartRace() { raceStarted = true; }

    void FixedUpdate()
    {
        if (!raceStarted) return;
        float speed = body.velocity.magnitude;
        float push = Input.GetAxis("Vertical") * torque * pull.Evaluate(speed);
        float angle = Input.GetAxis("Horizontal") * Mathf.Lerp(locks.x, locks.y, speed / 30);
        float brake = Input.GetKey(KeyCode.Space) ? brakes : 0;
        if (brake > 0) body.angularDrag = 2;
        foreach (Axle axle in axles)
        {
            bool driven = axle.steers == (drive == Drive.Front);
            axle.left.motorTorque = axle.right.motorTorque = driven ? push : 0;
            axle.left.steerAngle = axle.right.steerAngle = axle.steers ? angle : 0;
            axle.left.brakeTorque = axle.right.brakeTorque = brake;
        }
        GetComponent<AudioSource>().volume = volume;
    }
}
"""
TYRE = """using UnityEngine;

public class Tyre : MonoBehaviour
{
    public float grip = 1;

    void Start()
    {
        WheelCollider wheel = GetComponent<WheelCollider>();
        WheelFrictionCurve curve = wheel.sidewaysFriction;
        curve.stiffness = 2 * grip;
        wheel.sidewaysFriction = curve;
    }
}
"""
HORN = "using UnityEngine;\npublic class Horn : MonoBehaviour { public float pitch = 1; }\n"
SCRIPTS = {"Buggy": BUGGY, "Tyre": TYRE, "Horn": HORN}
BUGGY_VALUES = """  torque: 600
  pull:
    serializedVersion: 2
    m_Curve:
    - {time: 0, value: 1, inSlope: 0, outSlope: 0, weightedMode: 0, inWeight: 0, outWeight: 0}
    - {time: 40, value: 0.5, inSlope: 0, outSlope: 0, weightedMode: 0, inWeight: 0, outWeight: 0}
    m_PreInfinity: 2
    m_PostInfinity: 2
  drive: 0
  volume: 1
  balance: {x: 0, y: 0.25, z: 0}
  locks: {x: 25, y: 10}
  axles:
  - {left: {fileID: 108}, right: {fileID: 112}, steers: 1}
  - {left: {fileID: 110}, right: {fileID: 106}, steers: 0}
"""


def _guid(name):
    return name.encode().hex().ljust(32, "a")


def _component(file_id, owner, name, values):
    script = f"{{fileID: 11500000, guid: {_guid(name)}, type: 3}}"
    head = f"--- !u!114 &{file_id}\nMonoBehaviour:\n  m_GameObject: {{fileID: {owner}}}\n"
    return f"{head}  m_Enabled: 1\n  m_Script: {script}\n{values}"


def write_project(folder, **sources):
    """Gives the prefab. The scripts lie beside it."""
    assets = folder / "Assets"
    assets.mkdir(parents=True)
    (folder / "ProjectSettings").mkdir()
    for name, text in (SCRIPTS | sources).items():
        (assets / f"{name}.cs").write_text(text)
        (assets / f"{name}.cs.meta").write_text(f"fileFormatVersion: 2\nguid: {_guid(name)}\n")
    parts = [
        KART.read_text().partition("--- !u!114")[0],
        _component(200, -101, "Buggy", BUGGY_VALUES),
        _component(201, -101, "Horn", "  pitch: 1\n"),
        *(
            _component(210 + index, owner, "Tyre", "  grip: 0.75\n")
            for index, owner in enumerate((-105, -107, -109, -111))
        ),
    ]
    (prefab := assets / "Kart.prefab").write_text("".join(parts))
    return prefab
