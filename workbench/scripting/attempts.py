"""One compile: a walk of the scripts, and what it leaves to fold for each set of values."""

import logging
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from workbench.common.recent import Recent
from workbench.scripting.csharp.classes import Class
from workbench.scripting.evaluator.core import Budget, Given
from workbench.scripting.evaluator.walking import Walker
from workbench.scripting.findings import doubts_among, live_nodes
from workbench.scripting.graph.folding import Folded
from workbench.scripting.graph.graph import Graph
from workbench.scripting.graph.linking import Linked
from workbench.scripting.graph.marks import Doubt, Read, Severity
from workbench.scripting.graph.nodes import Node
from workbench.scripting.overrides import Overrides
from workbench.scripting.parameters import Parameters
from workbench.scripting.remarks import LimitError, Remark, ScriptError

# From the car's forward speed to the level of each source, or of "member:" and a member's name, as
# nodes over the ports. It is a cache key. A source that it leaves out is 0.
Levels = Callable[[Node], Mapping[str, Node]]


@dataclass(eq=False)
class Compiled:
    graph: Graph
    given: Given
    classes: tuple[Class, ...] = ()  # Of the scripts that run.
    disabled: tuple[str, ...] = ()
    idle: frozenset[str] = frozenset()  # Other scripts that it reads, and that do not run.
    subscribed: tuple[str, ...] = ()  # Those to whose events it listens.
    reads_labels: bool = False
    links: Recent[Linked] = field(default_factory=lambda: Recent(8))

    def wanted(self, folded: Folded) -> tuple[str, ...]:
        """The idle scripts that have a say in physics, and so should run too."""
        read = _owners(folded, live_nodes(folded)) if self.idle else ()
        return tuple(key for key in (*self.subscribed, *read) if key in self.idle)

    def folded(self, overrides: Overrides, levels: Levels | None, values: Parameters) -> Folded:
        def link() -> Linked:
            bound = levels(self.graph.forward_speed) if levels else {}
            return Linked(self.graph, dict(overrides.pins), bound)

        return Folded(self.links.get((overrides.pins, levels), link), values)


def attempt(
    given: Given, budget: Budget, fold: Callable[[Compiled], Folded]
) -> tuple[Compiled, Folded]:
    budget.start_clock()
    walker = Walker(given, budget)
    run = walker.run
    try:
        walker.start()
        walker.warm_up()
        while True:
            compiled = Compiled(walker.graph(), given)
            folded = fold(compiled)
            numbers = [walker.variables.numbers.get(name) for name in folded.moving]
            misjudged = [each for each in numbers if each and not each.is_moving]
            if folded.keeps_guards or not misjudged:
                walker.variables.bound_counts(compiled.graph.sections, folded.moving)
                if not walker.variables.has_grown:
                    break
                continue
            for each in misjudged:
                each.is_moving = True
    except (LimitError, ScriptError) as error:
        failure = error.remark
        if not failure.where.file:  # It came between two callbacks.
            failure = replace(failure, where=run.last_statement)
    except RecursionError:
        failure = Remark("The code", "is nested too deeply to follow", run.last_statement)
    except Exception as error:  # C# that would not compile can put any value anywhere.
        logging.getLogger(__name__).debug("at %s", run.where, exc_info=True)
        why = f"cannot be followed ({type(error).__name__})"
        failure = Remark("The code", why, run.last_statement)
    else:
        started = [(each, each.lifecycle) for each in run.scripts if each.lifecycle]
        compiled.classes = tuple(c for each, _ in started for c in run.project.lineage(each.cls))
        off = (each.cls.name for each, state in started if state.is_on.value.known == 0.0)
        compiled.reads_labels = run.reads_labels
        compiled.disabled = tuple(dict.fromkeys(off))
        running = {each.key for each in run.scripts}
        keys = (*run.wanted, *_owners(folded, range(folded.linked.reaching)))
        idle = (key for key in dict.fromkeys(keys) if key and key not in running)
        compiled.idle = frozenset(filter(run.scene.has_callbacks, idle))
        compiled.subscribed = tuple(key for key in run.wanted if key in compiled.idle)
        return compiled, folded
    compiled = Compiled(walker.after_failure(failure), given)
    return compiled, fold(compiled)


def _owners(folded: Folded, nodes: Iterable[int]) -> list[str]:
    linked = folded.linked
    tags = [*(linked.nodes[i].tag for i in nodes), *(doubt for _, doubt in linked.effects)]
    return [tag.owner for tag in tags if isinstance(tag, Read | Doubt)]


def _doubts(folded: Folded, severity: Severity) -> list[Remark]:
    linked = folded.linked
    tags = [*(node.tag for node in linked.nodes), *(doubt for _, doubt in linked.effects)]
    if not any(type(tag) is Doubt and tag.severity is severity for tag in tags):
        return []
    return [d.remark for d in doubts_among(folded, live_nodes(folded)) if d.severity is severity]


def exceptions_in(folded: Folded) -> frozenset[Remark]:
    return frozenset(replace(each, pin="") for each in _doubts(folded, Severity.EXCEPTION))


def failure_of(compiled: Compiled, folded: Folded) -> Remark | None:
    return compiled.graph.failure or next(iter(_doubts(folded, Severity.FAILURE)), None)
