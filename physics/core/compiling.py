"""How plain Python functions become machine code, and why the cache is never stale or damaged.

numba checks only the entry point's own file before it trusts its cache, so an edit to a callee
would run the old physics. The entry point's name therefore carries a hash of the whole package.
numba also runs whatever its files hold, so they count only beside a checksum of their bytes.
Set NUMBA_DISABLE_JIT=1 to run the same source uncompiled, with bounds checks.
"""

import gc
import hashlib
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Kernels allocate nothing, so reference counting is off; a division by zero gives a non-finite
# number, which the stepper reports as divergence.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_SELDOM = 1_000_000
_unregistered: list[tuple[Callable[..., Any], bool]] = []  # With whether each is inlined.


def kernel(function: Function) -> Function:
    """Leaves a function plain Python, and lets compiled code call it at full speed."""
    _unregistered.append((function, True))
    return function


def separate_kernel(function: Function) -> Function:
    """A large kernel that few cars need. Inlined, it would slow the others, and the compiler."""
    _unregistered.append((function, False))
    return function


class Entry(Generic[Arguments, Result]):
    """A function that Python calls, compiled on its first call. Only this imports numba."""

    def __init__(self, function: Callable[Arguments, Result]) -> None:
        import numba
        from numba.extending import register_jitable

        while _unregistered:  # Inlined, a step takes a third less time.
            callee, is_inlined = _unregistered.pop()
            register_jitable(forceinline=is_inlined, no_cfunc_wrapper=True, **_OPTIONS)(callee)
        self._any_version = f"*.{function.__name__}_*.nb?"
        self._name = function.__qualname__ = f"{function.__name__}_{_stamp(numba.__version__)}"
        self._folder: Path | None = None
        self._has_run = bool(numba.config.DISABLE_JIT)
        try:  # Beside the source if that can be written, and otherwise in the user's cache folder.
            self._compiled = numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
            self._folder = None if self._has_run else Path(self._compiled.stats.cache_path)
            if not self.is_ready:  # Damaged machine code may load, and then crash or be wrong.
                for file in self._files():
                    file.unlink(missing_ok=True)
        except (RuntimeError, OSError):  # There is no such folder, or a damaged file must stay.
            self._compiled, self._folder = numba.njit(nogil=True, **_OPTIONS)(function), None

    def __call__(self, *arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        if self._has_run:
            return cast(Result, self._compiled(*arguments, **named))
        try:
            with _without_full_collections():
                result = self._compiled(*arguments, **named)
        except OSError:  # It was compiled, and the cache could not be written.
            result, self._folder = self._compiled(*arguments, **named), None
        self._has_run = True
        with suppress(OSError):
            self._tidy_cache()
        return cast(Result, result)

    @property
    def is_ready(self) -> bool:
        """Whether it can run without compiling first."""
        with suppress(OSError):
            return self._has_run or bool(self._folder and self._checksum(self._folder).exists())
        return False

    def _files(self) -> list[Path]:
        return sorted(self._folder.glob(f"*.{self._name}*.nb[ic]")) if self._folder else []

    def _checksum(self, folder: Path) -> Path:
        """An empty file, named after the bytes of the cache's files."""
        digest = hashlib.sha256(b"".join(file.read_bytes() for file in self._files()))
        return folder / f"{digest.hexdigest()[:32]}.{self._name}.nbs"

    def _tidy_cache(self) -> None:
        """Vouches for what was compiled, and deletes the machine code of earlier sources."""
        if self._folder and self._compiled.stats.cache_misses and self._files():
            self._checksum(self._folder).touch()
            for file in self._folder.glob(self._any_version):
                if self._name not in file.name:
                    file.unlink()


@contextmanager
def _without_full_collections() -> Iterator[None]:
    """Each would look over all that the compiler has made so far, and find little to free."""
    young, middle, old = gc.get_threshold()
    if old == _SELDOM:  # Another thread is compiling, and will put it back.
        yield
        return
    gc.set_threshold(young, middle, _SELDOM)
    try:
        yield
    finally:
        gc.set_threshold(young, middle, old)


def _stamp(compiler_version: str) -> str:
    digest = hashlib.sha256(f"{compiler_version} {sys.version_info[:2]}".encode())
    for source in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]
