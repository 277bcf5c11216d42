"""An ML-Agents agent as it is played by hand: its Heuristic gives the actions for each step."""

from workbench.scripting.csharp.syntax import Type
from workbench.scripting.graph.nodes import TRUE, ZERO, constant
from workbench.scripting.library.collections.items import Array, collected, new_array
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.registry import getter, method
from workbench.scripting.runtime.values import Value

MOST_ACTIONS = 16  # Of each kind. Those that are not used cost nothing.


class ActionBuffers(Array):
    """It is itself the continuous actions, since the first versions gave only such an array."""

    type_names = ("ActionBuffers", *Array.type_names)
    discrete: Array


def _blank(run: Run) -> ActionBuffers:
    buffers = collected(run, ActionBuffers, Type("float"), [(TRUE, ZERO)] * MOST_ACTIONS)
    buffers.discrete = new_array(run, Type("int"), [constant(0)] * MOST_ACTIONS)
    return buffers


@method("Agent.derive")
def derive(run: Run, script: Value) -> None:
    def decide() -> None:
        buffers = run.single((script, "actions"), lambda: _blank(run))
        for index in range(MOST_ACTIONS):
            buffers.put(run, constant(index), ZERO)
            buffers.discrete.put(run, constant(index), constant(0))
        run.send(script, "Heuristic", buffers)
        run.send(script, "OnActionReceived", buffers)

    def step() -> None:
        if script.lifecycle:
            run.flow.branch(script.lifecycle.is_on.value, decide)

    run.each_step(script, step)


@getter("ActionBuffers.ContinuousActions")
def continuous(this: ActionBuffers) -> Array:
    return this


@getter("ActionBuffers.DiscreteActions")
def discrete(this: ActionBuffers) -> Array:
    return this.discrete
