"""A Dask cluster in place of this computer's workers. Only this imports Dask, which is optional."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from time import monotonic
from typing import Any

from physics.params import InputError
from workbench.tuning.workers import Pool

CONNECT_SECONDS = 10.0
RECOUNT_SECONDS = 5.0  # Workers may join and leave.


@dataclass
class _Cluster:
    submit: Callable[..., Any]
    size: Callable[[], int]


@contextmanager
def cluster_at(address: str) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError(
            "--scheduler needs Dask; in the workbench's folder, run pip install '.[dask]'"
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

    @lru_cache(maxsize=1)
    def threads_in(period: float) -> int:
        return int(sum(client.nthreads().values()))

    with client:
        try:
            yield _Cluster(
                partial(client.submit, pure=False),
                lambda: threads_in(monotonic() // RECOUNT_SECONDS),
            )
        except (CancelledError, KilledWorker, OSError) as error:
            raise InputError(f"the cluster at {address} dropped the work: {error}") from None
        except (ImportError, RuntimeError) as error:
            raise InputError(
                f"the cluster at {address} cannot run the work; install this version of the "
                f"workbench on its scheduler and workers ({error!s:.120})"
            ) from None
