/// <summary>A component of a car. WorkbenchCar calls each in a fixed order, while it is enabled.</summary>
public abstract class WorkbenchPart : MonoBehaviour
{
    [NonSerialized] public WorkbenchCar car;

    protected static float Dt => Time.fixedDeltaTime;

    // Having this message also gives the component its tick box.
    protected void OnEnable()
    {
        WorkbenchCar owner = GetComponentInParent<WorkbenchCar>();
        if (owner != null) owner.Refresh();
    }

    protected void OnDisable() { OnValidate(); }

    protected void OnValidate()
    {
        if (car != null) car.Refresh();
    }
}
