"""Orders ops so that like ones follow one another, and few wait for the one before."""

from collections import defaultdict

from physics.vm.operations import Op, cast_results

Step = tuple[Op, int, tuple[int, ...]]  # With its target and its operands.


def targets_of(step: Step) -> range:
    return range(step[1], step[1] + (cast_results(len(step[2])) if step[0] is Op.CAST else 1))


def scheduled(steps: list[Step]) -> list[Step]:
    """No register may be set twice. Each turn takes all that are ready of the commonest op."""
    maker = {target: index for index, step in enumerate(steps) for target in targets_of(step)}
    users, ready = defaultdict(list), defaultdict(list)
    waits = []
    for index, (op, _, given) in enumerate(steps):
        needed = {maker[each] for each in given if each in maker}
        waits.append(len(needed))
        for each in needed:
            users[each].append(index)
        if not needed:
            ready[op].append(index)
    order = []
    while ready:
        turn = ready.pop(max(ready, key=lambda op: len(ready[op])))
        order += turn
        for user in (user for index in turn for user in users[index]):
            waits[user] -= 1
            if not waits[user]:
                ready[steps[user][0]].append(user)
    return [steps[index] for index in order]
