"""From a folded graph to op lists."""

from collections.abc import Iterable, Mapping

from physics.vm.operations import Op, cast_results
from physics.vm.program import MOST_OPS, MOST_VARIABLES, PORTS, Instruction, Program, Variable
from workbench.scripting.graph.folding import Folded
from workbench.scripting.graph.marks import Written
from workbench.scripting.graph.nodes import Kind, Leaf, Port, Stored
from workbench.scripting.graph.scheduling import Step, scheduled, targets_of
from workbench.scripting.remarks import ScriptError, Where

_NEUTRAL: dict[Op | Leaf, float] = {
    **dict.fromkeys((Op.ADD32, Op.ADD, Op.OR), 0.0),
    **dict.fromkeys((Op.MULTIPLY32, Op.MULTIPLY, Op.MULTIPLY_INT, Op.AND), 1.0),
}
_NEUTRAL_ON_RIGHT: dict[Op | Leaf, float] = {Op.SUBTRACT32: 0.0, Op.SUBTRACT: 0.0, Op.DIVIDE32: 1.0}


class _Emitter:
    def __init__(self, folded: Folded) -> None:
        self.linked, self.known, self.starts = folded.linked, folded.known, folded.starts
        self._folded = folded
        self._same: dict[int, int] = {}

    def same(self, index: int) -> int:
        """The node that does the work, past marks and whatever changes nothing."""
        passed = []
        while index not in self._same:
            passed.append(index)
            if (earlier := self._passes_on(index)) is None:
                self._same[index] = index
            else:
                index = earlier
        found = self._same[index]
        self._same.update(dict.fromkeys(passed, found))
        return found

    def _passes_on(self, index: int) -> int | None:
        node, args, known = self.linked.nodes[index], self.linked.args[index], self.known
        op = node.op
        if known[index] is not None or type(node.tag) in (Port, Stored) or op is Leaf.RESULT:
            return None
        if type(op) is Leaf or op is Op.MOVE:
            return args[0]
        if op is Op.SELECT:
            return self._folded.deciding(op, args)
        if op is Op.ROUND32 and self.linked.nodes[args[0]].kind is Kind.BOOL:
            return args[0]
        if op in _NEUTRAL and known[args[0]] == _NEUTRAL[op]:
            return args[1]
        neutral = _NEUTRAL.get(op, _NEUTRAL_ON_RIGHT.get(op))
        return args[0] if neutral is not None and known[args[1]] == neutral else None

    def needed(self, roots: Iterable[int]) -> list[int]:
        found, waiting = set(), [self.same(each) for each in roots]
        while waiting:
            if (index := waiting.pop()) not in found:
                found.add(index)
                if self.known[index] is None and type(self.linked.nodes[index].tag) is not Stored:
                    waiting += map(self.same, self.linked.args[index])
        return sorted(found)


def emitted(folded: Folded, outputs: Mapping[str, int]) -> Program:
    """`outputs` are the variables that the machine reads by name, each with its node."""
    emitter, linked, known = _Emitter(folded), folded.linked, folded.known
    names = {index: name for name, index in linked.variables.items()}
    kept = dict.fromkeys(index for index in outputs.values() if index in names)
    waiting = [*kept, *(index for ports in linked.ports for index in ports.values())]
    followed: set[int] = set()
    while waiting:
        moving = [i for i in emitter.needed(waiting) if i in names and known[i] is None]
        kept |= dict.fromkeys(moving)
        waiting = [new for i in moving if i not in followed for _, new in linked.updates[i]]
        followed.update(moving)

    variables = []
    for index in kept:
        start, given = folded.starts[index], folded.starts[linked.givens[index]]
        variables.append(Variable(names[index], float(start or 0.0), float(given or 0.0)))
    fixed = ((name, float(known[i])) for name, i in outputs.items() if i not in names)
    variables += [Variable(name, value, value) for name, value in fixed]
    if len(variables) > MOST_VARIABLES:
        why = f"keep over {MOST_VARIABLES:,} numbers from step to step"
        raise ScriptError("The scripts", why, _a_write(folded))

    places = {index: len(PORTS) + position for position, index in enumerate(kept)}
    writes = [{PORTS[name]: index for name, index in ports.items()} for ports in linked.ports]
    for variable in followed:
        for section, new in linked.updates[variable]:
            writes[section][places[variable]] = new
    needed = [emitter.needed(each.values()) for each in writes]
    numbers = (float(known[i]) for nodes in needed for i in nodes if known[i] is not None)
    constants = {repr(each): each for each in numbers}
    first = len(PORTS) + len(variables)
    registers = {text: first + position for position, text in enumerate(constants)}
    places |= {
        i: registers[repr(float(known[i]))] for n in needed for i in n if known[i] is not None
    }
    first += len(constants)

    lists, operands, last = [], list[int](), first
    for nodes, targets in zip(needed, writes, strict=True):
        steps, end = _steps(emitter, nodes, targets, dict(places), first)
        lists.append(tuple(_instruction(step, operands) for step in steps))
        last = max(last, end)
    if sum(map(len, lists)) > MOST_OPS:
        raise ScriptError(
            "The scripts", f"need over {MOST_OPS:,} operations a step", _a_write(folded)
        )
    resume, frame, fixed_ops = lists
    return Program(
        resume,
        frame,
        fixed_ops,
        tuple(operands),
        tuple(variables),
        tuple(constants.values()),
        last - first,
    )


def _a_write(folded: Folded) -> Where:
    tags = (node.tag for node in reversed(folded.linked.nodes))
    return next((tag.where for tag in tags if isinstance(tag, Written)), Where())


def _steps(
    emitter: _Emitter, nodes: list[int], targets: dict[int, int], places: dict[int, int], first: int
) -> tuple[list[Step], int]:
    linked, free = emitter.linked, first
    steps: list[Step] = []
    done: dict[tuple[Op, tuple[int, ...]], int] = {}
    for index in nodes:
        node = linked.nodes[index]
        if index in places:
            continue
        if type(node.tag) is Port:
            places[index] = PORTS[node.tag.name]
            continue
        given = tuple([places[emitter.same(each)] for each in linked.args[index]])
        if isinstance(node.op, Leaf):
            places[index] = given[0] + node.tag
        elif node.op is Op.SELECT and given[1] == given[2]:
            places[index] = given[1]
        else:
            if (node.op, given) not in done:
                done[node.op, given] = free
                steps.append((node.op, free, given))
                free += cast_results(len(given)) if node.op is Op.CAST else 1
            places[index] = done[node.op, given]
    moves = {target: places[emitter.same(index)] for target, index in targets.items()}
    return _with_moves(scheduled(_without_unused(steps, moves.values())), moves, free)


def _without_unused(steps: list[Step], results: Iterable[int]) -> list[Step]:
    used, kept = set(results), []
    for step in reversed(steps):
        if not used.isdisjoint(targets_of(step)):
            used.update(step[2])
            kept.append(step)
    return kept[::-1]


def _with_moves(steps: list[Step], moves: dict[int, int], free: int) -> tuple[list[Step], int]:
    """An op writes straight into its variable where nothing after it needs the old value."""
    moves = {target: source for target, source in moves.items() if target != source}
    last_read = {each: position for position, step in enumerate(steps) for each in step[2]}
    made_at = {step[1]: position for position, step in enumerate(steps) if step[0] is not Op.CAST}
    sources, renamed, saved = set(moves.values()), dict[int, int](), list[Step]()
    for target in moves:
        if target in sources:
            renamed[target], free = free, free + 1
            saved.append((Op.MOVE, renamed[target], (target,)))
    for target, source in moves.items():
        is_free = source in made_at and last_read.get(target, -1) <= made_at[source]
        if is_free and source not in renamed:
            renamed[source] = target
    early = {old: new for old, new in renamed.items() if old in made_at}
    steps = [
        (op, early.get(t, t), tuple([early.get(e, e) for e in given])) for op, t, given in steps
    ]
    pairs = ((target, renamed.get(source, source)) for target, source in moves.items())
    return [*saved, *steps, *((Op.MOVE, t, (s,)) for t, s in pairs if t != s)], free


def _instruction(step: Step, operands: list[int]) -> Instruction:
    op, target, given = step
    if op < Op.LOOKUP:
        return Instruction(op, target, *given)
    operands += given
    return Instruction(op, target, len(operands) - len(given), len(given))
