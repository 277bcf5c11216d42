/// <summary>What the arcade and Pacejka wheels share: a ray, and requests to the solver.</summary>
public abstract class WorkbenchRaycastWheel
{
    static readonly RaycastHit[] Hits = new RaycastHit[16];

    public Vector3 forcePoint;
    public float overtravel; // How far the wheel is past its bump stop.
    // Static friction: the most force with which to hold the tyre still, and in which direction.
    public float forwardHold, sidewaysHold;
    public Vector3 forwardAxis, sidewaysAxis;

    protected readonly WorkbenchWheel wheel;
    protected Vector3 normal;
    protected float sideMass; // The most of the body that this tyre may stop in a step and stay stable.

    protected WorkbenchRaycastWheel(WorkbenchWheel wheel) { this.wheel = wheel; }

    protected WorkbenchBody Body => wheel.car.Body;

    public abstract void FindGround();

    protected void SetForcePoint(Vector3 point)
    {
        forcePoint = point;
        Vector3 arm = point - Body.centerOfMass, inverse = wheel.car.Solver.inverseInertia;
        float response = 1f / Body.Mass + arm.z * arm.z * inverse.y + arm.y * arm.y * Mathf.Max(inverse.x, inverse.z);
        sideMass = 1.5f / (wheel.car.wheels.Length * response);
    }

    /// <summary>The distance down to the ground from a point of the body, or infinity.</summary>
    protected float Cast(Vector3 point, float reach)
    {
        overtravel = forwardHold = sidewaysHold = 0f;
        wheel.ground = null;
        float nearest = float.PositiveInfinity;
        Vector3 start = Body.position + Body.rotation * point;
        int count = Physics.RaycastNonAlloc(start, -Body.Up, Hits, reach, wheel.car.groundLayers, QueryTriggerInteraction.Ignore);
        for (int i = 0; i < count; i++)
        {
            if (Hits[i].rigidbody == Body.rigidbody || Hits[i].distance >= nearest) continue;
            nearest = Hits[i].distance;
            normal = Hits[i].normal;
            wheel.ground = Hits[i].collider;
        }
        return nearest;
    }
}
