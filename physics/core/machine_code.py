"""Gets a function's machine code from the cache or from the compiler, and loads it.

A cached file is named after all that its code depends on, so it is never stale, and it starts with
a checksum, because damaged machine code may load and then crash or be wrong. Loading needs only
LLVM. numba, which takes longer to import than most commands take to run, stays in the compiler's
own process.
"""

import ctypes
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

# Depth first: `bool`, `int`, an array's dtype and dimensions, or a named tuple before its members.
Signature = tuple[Any, ...]

SYMBOL = "workbench_entry"
# All that compiled code may call outside itself.
C_FUNCTIONS = "sin cos tan asin acos atan atan2 tanh exp log pow fmod sqrt".split()  # noqa: SIM905
_PACKAGE = Path(__file__).parents[1]
_CALL = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)
_CHECKSUM_BYTES = 32
_POLL_SECONDS = 0.05
_engines: list[Any] = []  # Each owns the memory of its code.


class CompileError(RuntimeError):
    pass


def is_cached(function: Callable[..., Any]) -> bool:
    pattern = f"{_prefix(function)}*.code"
    return any(_intact(file) for folder in _folders() for file in folder.glob(pattern))


def load(
    function: Callable[..., Any], signature: Signature, is_cancelled: Callable[[], bool]
) -> Callable[[int], int]:
    """The result takes the address of the arguments' table."""
    name = f"{_prefix(function)}{sha256(repr(signature).encode()).hexdigest()[:8]}.code"
    code = next(filter(None, (_intact(folder / name) for folder in _folders())), None)
    if code is None:
        code = _compiled(function, signature, is_cancelled)
        _keep(function, name, code)
    return _linked(code)


def target_machine() -> Any:
    """This processor, with code that can be loaded at any address."""
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    cpu, features = _processor()
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(cpu, features, opt=3, reloc=relocation, jit=True)


def _processor() -> tuple[str, str]:
    import llvmlite.binding as llvm

    try:
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list the features on every system.
        return llvm.get_host_cpu_name(), ""


def _folders() -> list[Path]:
    from platformdirs import user_cache_path

    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen)]
    return [_PACKAGE / "__pycache__", user_cache_path("handling-workbench", False) / "engine"]


@cache
def _prefix(function: Callable[..., Any]) -> str:
    digest = sha256(repr((sys.platform, _processor())).encode())
    for source in sorted(_PACKAGE.rglob("*.py")):
        digest.update(source.read_bytes())
    return f"{function.__name__}-{digest.hexdigest()[:16]}-"


def _intact(file: Path) -> bytes | None:
    with suppress(OSError):
        data = file.read_bytes()
        if data[:_CHECKSUM_BYTES] == sha256(data[_CHECKSUM_BYTES:]).digest():
            return data[_CHECKSUM_BYTES:]
    return None


def _keep(function: Callable[..., Any], name: str, code: bytes) -> None:
    """In the first folder that can be written, in place of the code of earlier sources."""
    for folder in _folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(sha256(code).digest() + code)
            for file in folder.glob(f"{function.__name__}-*.code"):
                if not file.name.startswith(_prefix(function)):
                    file.unlink()
            return


def _compiled(
    function: Callable[..., Any], signature: Signature, is_cancelled: Callable[[], bool]
) -> bytes:
    variables = {name: value for name, value in os.environ.items() if "NUMBA_" not in name}
    with subprocess.Popen(
        [sys.executable, "-P", "-m", f"{__package__}.compiler"],
        env=variables | {"PYTHONPATH": os.pathsep.join([str(_PACKAGE.parent), *sys.path])},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # Ctrl+C is for our caller to answer, which then ends this. Each system reads one.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as compiler:
        assert compiler.stdin
        try:
            with suppress(OSError):  # It has ended, and will say why.
                pickle.dump((function.__module__, function.__name__, signature), compiler.stdin)
            while not is_cancelled():
                with suppress(subprocess.TimeoutExpired):
                    code, complaint = compiler.communicate(timeout=_POLL_SECONDS)
                    if compiler.returncode:
                        said = complaint.decode(errors="replace")[-4000:]
                        raise CompileError(said or "the compiler was stopped")
                    return code
            raise CancelledError
        finally:
            compiler.kill()


def _linked(code: bytes) -> Callable[[int], int]:
    import llvmlite.binding as llvm

    machine = target_machine()
    if sys.platform == "win32":  # Older C libraries may be loaded too, and round differently.
        library = ctypes.CDLL("ucrtbase")
        for name in C_FUNCTIONS:
            llvm.add_symbol(name, ctypes.cast(library[name], ctypes.c_void_p).value)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _engines.append(engine)
    return _CALL(engine.get_function_address(SYMBOL))
