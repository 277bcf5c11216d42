"""How plain Python functions become machine code, and why the cache is never stale.

numba checks only the entry point's own file before it trusts its cache, so an edit to a callee
would run the old physics. The entry point's name therefore carries a hash of the whole package.
Set NUMBA_DISABLE_JIT=1 to run the same source uncompiled, with bounds checks.
"""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so reference counting is off; a division by zero gives a non-finite
# number, which the stepper reports as divergence.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_unregistered: list[Callable[..., Any]] = []


def kernel(function: Function) -> Function:
    """Leaves a function plain Python, and lets compiled code call it at full speed."""
    _unregistered.append(function)
    return function


def entry(function: Function) -> Function:
    """Compiles a function that Python calls, on its first call. Only this imports numba."""
    import numba
    from numba.extending import register_jitable

    while _unregistered:  # Inlined, a step takes a third less time.
        register_jitable(forceinline=True, no_cfunc_wrapper=True, **_OPTIONS)(_unregistered.pop())
    function.__qualname__ += "_" + _stamp(numba.__version__)
    try:  # Beside the source if that can be written, and otherwise in the user's cache folder.
        return cast(Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
    except RuntimeError:  # Neither can, as for a build server's account that has no home.
        return cast(Function, numba.njit(nogil=True, **_OPTIONS)(function))


def is_ready(compiled: Any) -> bool:
    """Whether an entry point can run without compiling first."""
    if not hasattr(compiled, "stats") or compiled.signatures:
        return True
    return any(
        file.suffix == ".nbc" and not _predates_source(file, compiled)
        for file in _cache_files(compiled)
        if compiled.py_func.__qualname__ in file.name
    )


def forget_old_versions(compiled: Any) -> None:
    """Deletes the machine code of earlier sources, which nothing will load again."""
    if hasattr(compiled, "stats"):
        for file in _cache_files(compiled):
            with suppress(OSError):
                if compiled.py_func.__qualname__ not in file.name:
                    file.unlink()
                elif _predates_source(file, compiled):
                    file.touch()  # It has just been used, so `is_ready` may trust it again.


def _predates_source(file: Path, compiled: Any) -> bool:
    """An older numba drops its cache when the source is touched without being changed."""
    return file.stat().st_mtime < Path(compiled.py_func.__code__.co_filename).stat().st_mtime


def _cache_files(compiled: Any) -> list[Path]:
    folder = compiled.stats.cache_path
    return list(Path(folder).glob(f"*.{compiled.__name__}_*.nb[ic]")) if folder else []


def _stamp(compiler_version: str) -> str:
    digest = hashlib.sha256(f"{compiler_version} {sys.version_info[:2]}".encode())
    for source in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]
