using System.Collections.Generic;
using UnityEngine;

// A raycast car: structs in arrays, steered child Transforms, and a list that is refilled each step.
public class Springs : MonoBehaviour
{
    struct Corner
    {
        public Transform mount;
        public float length, rate;
        public bool steers;

        public Corner(Transform mount) : this() { this.mount = mount; steers = mount.name.StartsWith("f"); }

        public void Measure(float now)
        {
            rate = (length - now) / Time.fixedDeltaTime;
            length = now;
        }
    }

    public float rest = 0.9f, stiffness = 30000, damping = 400;
    public LayerMask ground = 1;
    public AnimationCurve grip = AnimationCurve.EaseInOut(0, 1, 1, 0.3f);
    readonly List<Vector3> contacts = new List<Vector3>();
    readonly float[,] shares = { { 0.1f, 0.4f }, { 0.25f, 0.25f } };
    Corner[] corners;
    Rigidbody body;

    void Start()
    {
        body = GetComponent<Rigidbody>();
        corners = new Corner[transform.childCount - 1];
        int next = 0;
        foreach (Transform child in transform)
            if (child.name != "Arm") corners[next++] = new Corner(child) { length = rest };
    }

    void FixedUpdate()
    {
        contacts.Clear();
        for (int i = 0; i < corners.Length; ++i)
        {
            Transform mount = corners[i].mount;
            if (corners[i].steers)
                mount.localRotation = Quaternion.Slerp(mount.localRotation, Quaternion.Euler(0, 30 * Input.GetAxis("Horizontal"), 0), 0.25f);
            RaycastHit hit;
            if (!Physics.Raycast(new Ray(mount.position, -mount.up * 3), out hit, rest, ground))
            {
                corners[i].length = rest;
                continue;
            }
            Corner before = corners[i];
            corners[i].Measure(hit.distance);
            contacts.Add(hit.point);
            float push = (rest - hit.distance) * stiffness + 0.5f * (corners[i].rate + before.rate) * damping;
            body.AddForceAtPosition(hit.normal * Mathf.Max(push, 0), mount.position);

            Vector3 motion = body.GetPointVelocity(hit.point);
            float aside = Vector3.Dot(motion, mount.right);
            body.AddForceAtPosition(-mount.right * aside * grip.Evaluate(Mathf.Abs(aside) / 4), hit.point, ForceMode.Acceleration);
            float share = shares[Input.GetKey(KeyCode.Space) ? 1 : 0, i / 2];
            body.AddForceAtPosition(Vector3.ProjectOnPlane(mount.forward, hit.normal).normalized * share * 8000 * Input.GetAxis("Vertical"), hit.point);
        }
        body.drag = contacts.Count > 2 ? 0.3f : 0.05f;
        if (contacts.Count == 0)
        {
            Quaternion.FromToRotation(transform.up, Vector3.up).ToAngleAxis(out float angle, out Vector3 axis);
            body.AddTorque(axis * angle * 0.1f - body.angularVelocity, ForceMode.Acceleration);
            return;
        }
        Vector3 middle = Vector3.zero;
        foreach (Vector3 point in contacts) middle += point / contacts.Count;
        body.AddForceAtPosition(Vector3.down * 20, middle + contacts[contacts.Count - 1] - contacts[0], ForceMode.Impulse);
    }
}
