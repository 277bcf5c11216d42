"""Works out the channels and the members of the state that are newer than a file."""

from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from physics.core.records import copied, raw
from physics.sim.engine import DivergedError, Engine
from physics.sim.state import resized
from workbench.driving.tape import Cue
from workbench.storage.run_file.columns import Columns, Table, words_of


class Filler:
    """Runs each step from the stored state before it, so the car cannot drift from the file."""

    def __init__(self, columns: Columns, stored: NDArray[np.intp], cues: list[Cue]) -> None:
        self._columns, self._stored = columns, stored
        self._words = columns.state_words(stored)
        self._cues, self._cue = {cue.step: cue for cue in cues}, cues[0]
        self._engine = Engine(cues[0].vehicle)

    def filled(self, table: Table, start: int) -> Table:
        """Give it a run's tables in order."""
        steps, engine = self._columns.steps_of(table), self._engine
        stored = words_of(steps.states)[:, self._words]
        if start == 0:  # Nothing earlier is stored, so the first step starts from its own end.
            words_of(engine.states)[0, self._words] = stored[0]
        for row in range(len(table)):
            if cue := self._cues.get(start + row):
                self._cue = cue
                cue.act_on(engine)
            after = copied(engine.states)  # A step that diverges leaves nothing of use.
            with suppress(DivergedError):
                samples = engine.run(1, steps.controls[row : row + 1], are_keys=self._cue.are_keys)
                for rows, new in zip(steps.samples, samples, strict=True):
                    raw(rows)[row] = raw(new)[0]
                after = engine.states
            words_of(after)[0, self._words] = stored[row]
            engine.states = after
            raw(steps.states)[row] = raw(resized(after, self._columns.variables))[0]
        filled = self._columns.table_of(steps)
        filled[:, self._stored] = table[:, self._stored]
        return filled
