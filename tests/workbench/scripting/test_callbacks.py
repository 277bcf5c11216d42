"""When each callback, coroutine and timer runs. Start-up has had one frame and one step."""

import pytest
from pytest import approx

from tests.workbench.scripting.harness import bench

LOG = "public static int log; void Log(int digit) { log = log * 10 + digit; }"


def first_step_with(car, is_met, most=200, **ports):
    return next(n for n in range(1, most) if is_met(car.step(**ports)))


def test_start_up_has_unitys_order():
    calls = ("Awake", "OnEnable", "Start", "Update", "LateUpdate", "FixedUpdate")
    logging = [
        f"void {name}() {{ if (log < 1e5) Log({n}); Out(log); }}" for n, name in enumerate(calls, 1)
    ]
    assert bench(LOG + " ".join(logging)).step()[0] == 123456


def test_a_disabled_script_only_wakes_until_it_is_enabled():
    other = """class Other : MonoBehaviour { public int log; void Awake() { log = 1; }
    void OnEnable() { log = log * 10 + 2; } void Start() { log = log * 10 + 3; } }"""
    car = bench(
        """void FixedUpdate() { var other = GetComponent<Other>();
        if (rb.velocity.x > 0) other.enabled = true; Out(other.log); }""",
        others={"Other": other},
        on_car={"Other": {"m_Enabled": "0"}},
    )
    assert [car.step(velocity=(x, 0, 0))[0] for x in (0, 1, 1, 1)] == [1, 12, 123, 123]


@pytest.mark.parametrize("setup, rate", [("", 60), ("Application.targetFrameRate = 25;", 25)])
def test_delta_time_is_the_frames_or_the_steps(setup, rate):
    car = bench(
        f"""float frame; int frames; void Start() {{ {setup} }}
        void Update() {{ frame = Time.deltaTime; frames++; }}
        void FixedUpdate() {{ Out(frame, Time.deltaTime, frames, Time.time); }}"""
    )
    assert car.step(50)[:4] == approx([1 / rate, 0.02, rate + 1, 1])


def test_a_coroutine_runs_at_once_to_its_first_yield_and_keeps_its_locals():
    car = bench(
        """float torque; bool began;
        IEnumerator Boost(float by) {
            for (int i = 1; i <= 3; i++) {
                torque = i * by; yield return new WaitForSeconds(0.19f);
            }
            torque = -1;
        }
        void FixedUpdate() {
            if (rb.velocity.x > 0 && !began) { began = true; StartCoroutine(Boost(rb.velocity.x)); }
            Out(torque);
        }"""
    )
    assert car.step(velocity=(5, 0, 0))[0] == 5
    later = [car.step(velocity=(0, 0, 0))[0] for _ in range(40)]
    assert [later[n] for n in (7, 11, 17, 21, 27, 31)] == [5, 10, 10, 15, 15, -1]


@pytest.mark.parametrize(
    "wait, steps",
    [
        ("yield return null;", 1),
        ("yield return new WaitForFixedUpdate(); yield return new WaitForFixedUpdate();", 2),
        ("yield return new WaitForSeconds(0.49f);", 25),
        ("yield return new WaitUntil(() => Time.time > 0.29f);", 15),
        ("yield return new WaitWhile(() => Time.time < 0.29f);", 15),
        ("yield return Inner(); yield return StartCoroutine(Inner());", 20),
        ("foreach (float s in new[] { 0.09f, 0.19f }) yield return new WaitForSeconds(s);", 15),
        ("while (Time.time < 0.39f) yield return null;", 20),
    ],
)
def test_each_wait_ends_on_time(wait, steps):
    """The waits end just short of a frame, of which every third falls on a step."""
    car = bench(
        f"""bool done; IEnumerator Start() {{ {wait} done = true; }}
        IEnumerator Inner() {{ yield return new WaitForSeconds(0.19f); }}
        void FixedUpdate() {{ Out(done ? 1 : 0); }}"""
    )
    assert first_step_with(car, lambda outputs: outputs[0]) == steps


def test_an_async_method_waits_too():
    car = bench(
        """bool done; async void Start() { await Task.Delay(490); done = true; }
        void FixedUpdate() { Out(done ? 1 : 0); }"""
    )
    assert first_step_with(car, lambda outputs: outputs[0]) == 25


@pytest.mark.parametrize(
    "stop", ["StopCoroutine(running)", 'StopCoroutine("Count")', "StopAllCoroutines()"]
)
def test_a_stopped_coroutine_goes_no_further(stop):
    car = bench(
        f"""int count; Coroutine running; void Start() {{ running = StartCoroutine("Count"); }}
        IEnumerator Count() {{ while (true) {{ count++; yield return new WaitForFixedUpdate(); }} }}
        void FixedUpdate() {{ if (rb.velocity.x > 0) {stop}; Out(count); }}"""
    )
    assert car.step(3)[0] == 4
    assert car.step(5, velocity=(1, 0, 0))[0] == 5


def test_invoke_repeats_until_it_is_cancelled():
    car = bench(
        """int once, often; void Once() { once++; } void Often() { often++; }
        void Start() { Invoke(nameof(Once), 0.5f); InvokeRepeating("Often", 0.05f, 0.1f); }
        void FixedUpdate() { if (rb.velocity.x > 0) CancelInvoke("Often"); Out(once, often); }"""
    )
    assert car.step(20)[:2] == [0, 4]
    assert car.step(30)[:2] == [1, 10]
    assert car.step(30, velocity=(1, 0, 0))[:2] == [1, 10]


def test_a_coroutine_may_have_a_hundred_yields():
    steps = "".join(f"stage = {n}; yield return new WaitForFixedUpdate();" for n in range(100))
    car = bench(f"int stage; IEnumerator Start() {{ {steps} }} void FixedUpdate() => Out(stage);")
    assert [car.step(count)[0] for count in (1, 60, 60)] == [1, 61, 99]
