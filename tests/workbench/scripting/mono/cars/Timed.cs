using System.Collections;
using UnityEngine;

// Coroutines, with torques that are set in Update and LateUpdate.
public class Timed : MonoBehaviour
{
    WheelCollider[] wheels;
    Coroutine boosting;
    bool mayDrive, isShifting;
    float boost = 1, clutch = 1, pulse;
    int gear = 1;

    IEnumerator Start()
    {
        wheels = GetComponentsInChildren<WheelCollider>();
        StartCoroutine(Pulse());
        for (int count = 3; count > 0; count--)
        {
            pulse = count;
            yield return new WaitForSeconds(0.11f);
        }
        mayDrive = true;
    }

    IEnumerator Pulse()
    {
        while (true)
        {
            yield return new WaitUntil(() => Input.GetKey(KeyCode.Space));
            float began = Time.time;
            while (Input.GetKey(KeyCode.Space))
            {
                pulse = Mathf.PingPong((Time.time - began) * 3, 1);
                yield return null;
            }
            pulse = 0;
        }
    }

    IEnumerator Shift(int to)
    {
        isShifting = true;
        for (float t = 0; t < 0.15f; t += Time.deltaTime)
        {
            clutch = Mathf.SmoothStep(1, 0, t / 0.15f);
            yield return null;
        }
        gear = to;
        if (to == 1) { clutch = 1; isShifting = false; yield break; }
        yield return new WaitForSeconds(0.06f);
        clutch = 1;
        isShifting = false;
    }

    IEnumerator Boost(float amount)
    {
        boost = amount;
        yield return new WaitForSeconds(0.44f);
        boost = 1;
    }

    void Update()
    {
        if (Input.GetKeyDown(KeyCode.E) && !isShifting) StartCoroutine(Shift(gear % 3 + 1));
        if (Input.GetKeyUp(KeyCode.Space))
        {
            if (boosting != null) StopCoroutine(boosting);
            boosting = StartCoroutine(Boost(1.5f + gear));
        }
        for (int i = 2; i < wheels.Length; i++)
            wheels[i].motorTorque = mayDrive ? Input.GetAxis("Vertical") * 30000 * Time.deltaTime * boost * clutch / gear : 0;
    }

    void LateUpdate()
    {
        foreach (var wheel in wheels) wheel.brakeTorque = 900 * pulse;
        wheels[0].steerAngle = wheels[1].steerAngle = Mathf.LerpAngle(wheels[0].steerAngle, 25 * Input.GetAxis("Horizontal"), 0.3f);
    }
}
