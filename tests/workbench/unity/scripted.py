"""A car whose script has a field of every kind."""

from tests.prefabs import curve, link

MEMBERS = """
public enum Drive { Front, Rear = 2, AllWheel }
[System.Serializable] public class Axle { public WheelCollider left; public bool motor; public float bias = 0.5f; }
[System.Serializable] public struct Gear { public float ratio; public int top; }
const float Base = 40f;
[Header("Engine")] [Range(0, 2 * Base)] [Tooltip("How hard " + "it pulls.")] public float motorForce = 9f;
[SerializeField] private int m_maxRPM;
public bool hasABS;
public Drive drive;
public Vector3 offset;
public Vector2 span = new Vector2(1, 2);
public AnimationCurve power;
public System.Collections.Generic.List<Axle> axles;
public Gear first;
public float[] ratios = { 9f };
public int[] speeds;
[HideInInspector] public double precise;
[field: SerializeField] public float Grip { get; private set; }
[UnityEngine.Serialization.FormerlySerializedAs("oldLift")] public float lift;
public float added = -Base / 8;
public float[] addedRows = new float[] { 1, 2.5f };
public AnimationCurve addedCurve = AnimationCurve.Linear(0, 1, 2, 5);
public float computed = Mathf.Sqrt(2);
public Transform target; public string title; public LayerMask ground;
public static float shared; [System.NonSerialized] public float loose;
bool canDrive; int Gears => 3;
"""  # noqa: E501


def scripted_car(prefab, members=MEMBERS, **fields):
    """Gives the id of its script."""
    root = prefab.body()
    wheels = prefab.wheels(root)
    prefab.add("BoxCollider", root)
    stored = {
        "motorForce": 1500,
        "m_maxRPM": 7000,
        "hasABS": 1,
        "drive": 2,
        "offset": (0, -0.5, 0.25),
        "span": (3, 4),
        "power": curve((0, 1), (1, 3, "Infinity"), (2, 2)),
        "axles": [
            f"left: {link(wheels[0])}\n    motor: 0\n    bias: 0.75",
            f"left: {link(wheels[2])}\n    motor: 1",
        ],
        "first": {"ratio": 3.5},
        "ratios": [3, 2, 1],
        "speeds": "0a000000ecffffff",
        "precise": 0.1234567890123,
        "<Grip>k__BackingField": 1.25,
        "oldLift": 6,
        "target": link(0),
        "title": "",
    }
    return prefab.script(prefab.source("Engine", members), root, **stored | fields)
