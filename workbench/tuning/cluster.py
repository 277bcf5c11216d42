"""A Dask cluster in place of this computer's workers. Only this imports Dask, which is optional.

A worker with another kind of processor may change a result's last digits.
"""

import logging
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from time import monotonic
from typing import Any

from physics.core.params import InputError
from workbench.tuning.workers import Pool

CONNECT_SECONDS = 10.0
RECOUNT_SECONDS = 5.0  # Workers may join and leave.


@dataclass
class _Cluster:
    submit: Callable[..., Any]
    size: Callable[[], int]


@dataclass
class _Call:
    """Is carried out by being unpickled.

    Dask then sees only bytes, and a worker that cannot import the work reports that as the task's
    error. Given the work itself, such a worker would shut down and leave the task waiting.
    """

    work: Callable[..., Any]
    arguments: tuple[Any, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return self.work, self.arguments


@contextmanager
def cluster_at(address: str) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError(
            '--scheduler needs Dask; in the workbench\'s folder, run pip install ".[dask]"'
        ) from None
    if not address.strip():
        raise InputError("--scheduler needs an address, such as tcp://HOST:8786")
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # We name the cause.
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError:
        raise InputError(f"no Dask scheduler answers at {address}") from None
    except (ValueError, RuntimeError) as error:
        raise InputError(f"cannot use {address} as a Dask scheduler: {error}") from None

    def submit(work: Callable[..., Any], *arguments: Any) -> Any:
        return client.submit(pickle.loads, pickle.dumps(_Call(work, arguments)), pure=False)

    @lru_cache(maxsize=1)
    def threads_in(period: float) -> int:
        return int(sum(client.nthreads().values()))

    with client:
        try:
            yield _Cluster(submit, lambda: threads_in(monotonic() // RECOUNT_SECONDS))
        except (CancelledError, KilledWorker, OSError) as error:
            raise InputError(f"the cluster at {address} dropped the work: {error}") from None
        except (ImportError, AttributeError, RuntimeError) as error:
            raise InputError(
                f"the cluster at {address} cannot run the work; install this version of the "
                f"workbench on every worker ({error!s:.120})"
            ) from None
