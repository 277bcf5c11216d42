"""Time, what coroutines wait for, and Invoke."""

from workbench.scripting.graph.nodes import FALSE, TRUE, ZERO, Kind, Node, constant
from workbench.scripting.library.scene.objects import SceneComponent
from workbench.scripting.runtime.context import AFTER_UPDATE, Run
from workbench.scripting.runtime.registry import Float, Int, constants, getter, method, setter
from workbench.scripting.runtime.values import Object, Struct, Value

TARGET_FRAME_RATE = "Application.targetFrameRate"
constants("Time", timeScale=1.0, maximumDeltaTime=1 / 3)
constants("Application", isPlaying=True, isEditor=False, isMobilePlatform=False, isFocused=True)


class Seconds(Struct):
    seconds: Node


class WaitForFixedUpdate(Object):
    pass


class WaitFor(Object):
    def __init__(self, test: Value, is_until: bool) -> None:
        self.test, self.is_until = test, is_until


@getter(*(f"Time.{name}" for name in ("time", "unscaledTime", "timeSinceLevelLoad")))
@getter("Time.realtimeSinceStartup")
def time(run: Run) -> Node:
    return run.port("time", Kind.DOUBLE).to(Kind.FLOAT)


@getter("Time.timeAsDouble", "Time.realtimeSinceStartupAsDouble", "Time.unscaledTimeAsDouble")
def time_as_double(run: Run) -> Node:
    return run.port("time", Kind.DOUBLE)


@getter("Time.fixedTime", "Time.fixedUnscaledTime")
def fixed_time(run: Run) -> Node:
    return run.port("fixed_time", Kind.DOUBLE).to(Kind.FLOAT)


@getter("Time.frameCount")
def frame_count(run: Run) -> Node:
    return run.port("frame_count", Kind.INT)


@getter("Time.deltaTime", "Time.smoothDeltaTime", "Time.unscaledDeltaTime", "Runner.DeltaTime")
def delta_time(run: Run) -> Node:
    return run.delta_time()


@getter("Time.inFixedTimeStep")
def in_fixed_time_step(run: Run) -> Node:
    return constant(run.section == "fixed")


@getter("Time.fixedDeltaTime", "Time.fixedUnscaledDeltaTime")
def fixed_delta_time(run: Run) -> Value:
    return run.setting("simulation.fixed_timestep").value


@setter("Time.fixedDeltaTime")
def set_fixed_delta_time(run: Run, value: Float) -> None:
    """In play it is only ever changed along with the time scale, which stays 1 here."""
    if run.is_starting:
        run.change(run.setting("simulation.fixed_timestep"), value)


@getter(TARGET_FRAME_RATE)
def target_frame_rate(run: Run) -> Value:
    return run.single(TARGET_FRAME_RATE, lambda: run.cell(constant(-1))).value


@setter(TARGET_FRAME_RATE)
def set_target_frame_rate(run: Run, value: Int) -> None:
    if run.is_starting:
        run.flow.write(run.single(TARGET_FRAME_RATE, lambda: run.cell(constant(-1))), value)


@method("WaitForSeconds.new", "WaitForSecondsRealtime.new", "Awaitable.WaitForSecondsAsync")
@method("UniTask.WaitForSeconds", "TimeSpan.FromSeconds")
def wait_for_seconds(seconds: Float, *rest: Value) -> Seconds:
    return Seconds(seconds)


@method("Task.Delay", "UniTask.Delay")
def delay(wait: Float | Seconds, *rest: Value, **named: Value) -> Seconds:
    return wait if isinstance(wait, Seconds) else Seconds(wait / 1000.0)


@method("WaitForEndOfFrame.new", "Task.Yield", "UniTask.Yield", "Awaitable.NextFrameAsync")
def wait_a_frame(*values: Value) -> Seconds:
    return Seconds(ZERO)


@method("WaitForFixedUpdate.new", "Awaitable.FixedUpdateAsync", "UniTask.WaitForFixedUpdate")
def wait_for_fixed_update(run: Run) -> WaitForFixedUpdate:
    return run.single(WaitForFixedUpdate, WaitForFixedUpdate)


@method("WaitUntil.new", "UniTask.WaitUntil")
def wait_until(test: Value) -> WaitFor:
    return WaitFor(test, is_until=True)


@method("WaitWhile.new", "UniTask.WaitWhile")
def wait_while(test: Value) -> WaitFor:
    return WaitFor(test, is_until=False)


@method("MonoBehaviour.StartCoroutine")
def start_coroutine(run: Run, this: SceneComponent, routine: Value, *values: Value) -> Value:
    if isinstance(routine, str):
        routine = run.invoke(this, routine, *values)
    return run.start_coroutine(this, routine)


@method("MonoBehaviour.StopCoroutine", "MonoBehaviour.StopAllCoroutines")
def stop_coroutine(run: Run, this: SceneComponent, routine: Value = None) -> None:
    run.stop_coroutines(this, routine)


class Timer:
    """One for each script and method."""

    def __init__(self, run: Run, script: SceneComponent, name: str) -> None:
        self.is_set = run.cell(FALSE, name=f"{script.key} invoke {name}")
        self.due = run.cell(constant(0, Kind.DOUBLE), name=f"{script.key} invoke {name} at")
        self.period = run.cell(ZERO, name=f"{script.key} invoke {name} every")

        def ring() -> None:
            run.flow.write(self.is_set, self.period.value > 0.0)
            run.flow.write(self.due, self.due.value + self.period.value)
            run.send(script, name)

        def tick() -> None:
            run.flow.branch(self.is_set.value & (time_as_double(run) >= self.due.value), ring)

        run.each_frame(self, tick, AFTER_UPDATE)


def _timers(run: Run, script: SceneComponent) -> dict[str, Timer]:
    return run.single(("timers", script), dict)


@method("MonoBehaviour.Invoke", "MonoBehaviour.InvokeRepeating")
def invoke(
    run: Run, this: SceneComponent, name: str, time: Float, repeat_rate: Float = ZERO
) -> None:
    """Update often asks for one in every frame, and then the first is the one that counts."""
    timer = run.single(("timer", this, name), lambda: Timer(run, this, name))
    _timers(run, this)[name] = timer

    def wind() -> None:
        run.flow.write(timer.due, time_as_double(run) + time)
        run.flow.write(timer.period, repeat_rate)
        run.flow.write(timer.is_set, TRUE)

    run.flow.branch(~timer.is_set.value, wind)


@method("MonoBehaviour.CancelInvoke")
def cancel_invoke(run: Run, this: SceneComponent, name: str = "") -> None:
    for each, timer in _timers(run, this).items():
        if name in ("", each):
            run.flow.write(timer.is_set, FALSE)


@method("MonoBehaviour.IsInvoking")
def is_invoking(run: Run, this: SceneComponent, name: str = "") -> Node:
    found = FALSE
    for each, timer in _timers(run, this).items():
        found |= timer.is_set.value if name in ("", each) else FALSE
    return found
