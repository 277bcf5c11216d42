from concurrent.futures import ThreadPoolExecutor
from math import inf

import pytest

from workbench.common import priority


@pytest.fixture
def slept(monkeypatch):
    """How long work gives way, so long after a beat, by a clock that only sleeping moves."""
    clock = [0.0]
    monkeypatch.setattr(priority, "monotonic", lambda: clock[0])
    monkeypatch.setattr(priority, "sleep", lambda seconds: clock.append(clock.pop() + seconds))
    monkeypatch.setattr(priority, "_last_beat", inf)

    def after(seconds):
        clock[0] = seconds
        with ThreadPoolExecutor(1) as pool:
            pool.submit(priority.give_way).result()
        return clock[0] - seconds

    return after


def test_work_gives_way_only_to_a_late_window_and_not_for_good(slept):
    assert slept(0.5) == 0  # There is no window yet.
    slept(0.0)
    priority.beat()
    assert slept(priority.BEAT_SECONDS) == 0
    assert slept(0.5) == pytest.approx(priority.LONGEST_SECONDS - 0.5, abs=0.011)


def test_work_does_not_give_way_to_a_window_that_waits_for_it(slept):
    priority.beat()
    with priority.waiting():
        assert slept(0.5) == 0
    assert slept(1.0) > 0


def test_closing_stops_other_threads_and_not_the_window_s_own(slept):
    priority.closing.set()
    try:
        priority.give_way()
        with pytest.raises(priority.ClosingError):
            slept(0.0)
    finally:
        priority.closing.clear()


def test_work_hands_back_a_lock_if_the_window_grew_late_while_it_waited(slept):
    times = []

    class BusyLock:
        def __enter__(self):
            if not times:
                priority.sleep(0.5)
            times.append(priority.monotonic())

        def __exit__(self, *_):
            pass

    def work():
        with priority.window_first(BusyLock()):
            return priority.monotonic()

    priority.beat()
    with ThreadPoolExecutor(1) as pool:
        began = pool.submit(work).result()
    assert times == [0.5, began]
    assert began == pytest.approx(priority.LONGEST_SECONDS, abs=0.011)
