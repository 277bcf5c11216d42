/// <summary>Turns keys into the car's controls, through either of Unity's input systems.</summary>
public static class WorkbenchKeyboard
{
    // At rest the brake key selects reverse, and the two keys swap pedals.
    public static void Follow(WorkbenchCar car)
    {
        bool ahead = Held(KeyCode.W, "wKey") || Held(KeyCode.UpArrow, "upArrowKey");
        bool back = Held(KeyCode.S, "sKey") || Held(KeyCode.DownArrow, "downArrowKey");
        bool left = Held(KeyCode.A, "aKey") || Held(KeyCode.LeftArrow, "leftArrowKey");
        bool right = Held(KeyCode.D, "dKey") || Held(KeyCode.RightArrow, "rightArrowKey");
        bool wasReversing = car.reverse;
        if (back && !ahead && car.Body.LocalVelocity.z < 0.5f) car.reverse = true;
        else if (ahead && !back && car.Body.LocalVelocity.z > -0.5f) car.reverse = false;
        if (car.reverse != wasReversing) car.throttle = car.brake = 0f;
        car.shift = (Held(KeyCode.E, "eKey") ? 1 : 0) - (Held(KeyCode.Q, "qKey") ? 1 : 0);

        bool go = car.reverse ? back : ahead, stop = car.reverse ? ahead : back;
        float steer = (right ? 1f : 0f) - (left ? 1f : 0f), handbrake = Held(KeyCode.Space, "spaceKey") ? 1f : 0f;
        if (car.inputRamps != null)
        {
            car.inputRamps.Follow(go, stop, handbrake, steer);
            return;
        }
        // A pedal lets go at once: any brake torque at all would hold a stopped WheelCollider.
        car.throttle = go ? WorkbenchCar.Towards(car.throttle, 1f, 0.25f) : 0f;
        car.brake = stop ? WorkbenchCar.Towards(car.brake, 1f, 0.25f) : 0f;
        car.handbrake = handbrake;
        bool calm = car.carController == null || (car.OnColliders && car.carController.speedSensitiveSteering);
        float seconds = 0.4f + (calm ? 0f : 0.04f * car.Body.velocity.magnitude);
        car.steer = WorkbenchCar.Towards(car.steer, steer, (steer - car.steer) * car.steer < 0f ? 0.25f : seconds);
    }

#if ENABLE_INPUT_SYSTEM && !ENABLE_LEGACY_INPUT_MANAGER
    // A Player setting defines that symbol even without the package, so its types are found by name.
    static readonly Type Device = FindDevice();

    static Type FindDevice()
    {
        Type found = AppDomain.CurrentDomain.GetAssemblies()
            .Select(assembly => assembly.GetType("UnityEngine.InputSystem.Keyboard")).FirstOrDefault(type => type != null);
        if (found == null) Debug.LogWarning("The car cannot read keys. Install the Input System package, or set Active Input Handling to Both.", null);
        return found;
    }

    static bool Held(KeyCode code, string control)
    {
        object keyboard = Device?.GetProperty("current").GetValue(null);
        object key = keyboard == null ? null : Device.GetProperty(control).GetValue(keyboard);
        return key != null && (bool)key.GetType().GetProperty("isPressed").GetValue(key);
    }
#else
    static bool Held(KeyCode code, string control) => Input.GetKey(code);
#endif
}
