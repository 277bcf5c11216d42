{{ opening }}

    public void Follow(bool go, bool stop, float handbrake, float steer)
    {
        float spin = car.Wheelspin(), speed = car.Body.velocity.magnitude;
        float release = spin < 0.2f ? throttleReleaseTime : throttleReleaseTimeTraction;
        car.throttle = Pedal(car.throttle, go, spin < 0.1f ? throttleTime : throttleTimeTraction, release);
        car.brake = Pedal(car.brake, stop, spin < 0.2f ? throttleTime : throttleTimeTraction, release);
        if (stop) car.throttle = 0f;
        else if (go) car.brake = 0f;
        car.handbrake = WorkbenchCar.Towards(car.handbrake, handbrake, 1f);

        float fullLock = FullLock() * Mathf.Deg2Rad, way = Math.Sign(steer - car.steer);
        float ideal = fullLock != 0f ? car.Body.SlipAngle() / fullLock : 0f;
        float seconds = way * car.steer < 0f ? steerReleaseTime + veloSteerReleaseTime * speed : steerTime + veloSteerTime * speed;
        float haste = 1f + steerCorrectionFactor * Mathf.Max(way * (ideal - car.steer), 0f);
        car.steer = WorkbenchCar.Towards(car.steer, steer, seconds / haste);
    }

    static float Pedal(float value, bool held, float press, float release)
    {
        return WorkbenchCar.Towards(value, held ? 1f : 0f, held ? press : release);
    }

    float FullLock()
    {
        if (car.pacejka != null) return car.pacejka.SteeringLock;
        WorkbenchCarController controller = GetComponent<WorkbenchCarController>();
        return controller != null ? controller.maximumSteerAngle : 30f;
    }
}
