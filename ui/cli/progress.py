"""Progress bars. They show only on a terminal, for they would clutter a log."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

from tqdm import tqdm

from workbench.common.progress import Progress

# One process draws one bar at a time, so tqdm needs no thread and no lock between processes.
tqdm.monitor_interval = 0
tqdm.set_lock(RLock())
_LAYOUT = "{l_bar}{bar}| {elapsed}<{remaining}"


@contextmanager
def progress_bar(text: str) -> Iterator[Progress]:
    with tqdm(desc=text, total=1, bar_format=_LAYOUT, miniters=0, leave=False, disable=None) as bar:

        def report(done: float) -> None:
            bar.update(done - bar.n)

        yield report
