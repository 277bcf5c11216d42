"""A process that reads a function's name and signature, and writes its machine code.

numba would optimise and assemble every kernel again inside each of its callers. So it is asked for
little of either, and the whole is optimised once, at the end.
"""

import gc
import os
import pickle
import re
import sys
from collections.abc import Callable
from functools import reduce
from importlib import import_module
from itertools import count
from typing import Any

import llvmlite.binding as llvm

from physics.core.compiling import KERNELS
from physics.core.frames import with_large_frame
from physics.core.machine_code import C_FUNCTIONS, SYMBOL, Signature, target_machine

# Kernels allocate nothing, so reference counting is off; a division by zero gives a non-finite
# number, which the stepper reports as divergence.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_rewrites": True}
# With these numba would report an exception. No kernel raises one, and Python is not at hand.
_REPORTING = re.compile(
    r"^declare (?:\w+ )*?(void|ptr|i\d+\*?) "
    r"(@(?:Py|NRT_|numba_(?:gil|unpickle|do_raise|runtime))\w*\(.*\)).*$",
    re.MULTILINE,
)


def _start_numba() -> None:
    """It fixes the assembler's effort on first use, and reads the optimiser's for each function."""
    os.environ |= {"NUMBA_OPT": "0", "NUMBA_LOOP_VECTORIZE": "0"}
    sys.modules["scipy"] = None  # type: ignore[assignment]  # It would import half, to find a BLAS.
    import_module("numba").njit(lambda: 0)()
    os.environ["NUMBA_OPT"] = "1"


def register_kernels() -> None:
    from numba.extending import register_jitable

    for function in KERNELS:
        register_jitable(no_cfunc_wrapper=True, **_OPTIONS)(function)


def _tuple_type(signature: Signature) -> Any:
    from numba import from_dtype, types

    kinds = iter(signature)

    def type_of(kind: Any) -> Any:
        if kind in (bool, int):
            return types.boolean if kind is bool else types.int64
        if isinstance(kind, tuple):
            return types.Array(from_dtype(kind[0]), kind[1], "C")
        return types.BaseTuple.from_types([type_of(next(kinds)) for _ in kind._fields], kind)

    return types.Tuple([type_of(kind) for kind in kinds])


def _table_reader(arguments: Any) -> Any:
    """For compiled code: from the table that `Entry` makes to a tuple of this type."""
    from numba import types
    from numba.core.cgutils import create_struct_proxy, pack_array
    from numba.extending import intrinsic

    def generate(context: Any, builder: Any, _: Any, given: Any) -> Any:
        def constant(value: int) -> Any:
            return context.get_constant(types.int64, value)

        numbers = (builder.load(builder.gep(given[0], [constant(i)])) for i in count())

        def value_of(kind: Any) -> Any:
            if isinstance(kind, types.BaseTuple):
                return context.make_tuple(builder, kind, [value_of(each) for each in kind])
            if not isinstance(kind, types.Array):
                return context.cast(builder, next(numbers), types.int64, kind)
            array = create_struct_proxy(kind)(context, builder)
            array.data = builder.inttoptr(next(numbers), array.data.type)
            shape = [next(numbers) for _ in range(kind.ndim)]
            size = constant(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
            strides = [reduce(builder.mul, shape[i + 1 :], size) for i in range(kind.ndim)]
            array.itemsize, array.nitems = size, reduce(builder.mul, shape)
            array.shape, array.strides = pack_array(builder, shape), pack_array(builder, strides)
            return array._getvalue()  # Documented, despite its name.

        return value_of(arguments)

    return intrinsic(lambda _, table: (arguments(table), generate))


def _translated(function: Callable[..., int], signature: Signature) -> Any:
    """An LLVM module in which `SYMBOL` is a C function of the table."""
    from numba import cfunc, njit, types

    register_kernels()
    arguments = _tuple_type(signature)
    inner = njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
    inner.compile(tuple(arguments))
    os.environ["NUMBA_OPT"] = "0"
    read, in_c = (
        _table_reader(arguments),
        cfunc(types.int64(types.CPointer(types.int64)), **_OPTIONS),
    )
    entry = in_c(lambda table: inner(*read(table)))
    module = llvm.parse_assembly(_REPORTING.sub(_doing_nothing, entry.inspect_llvm()))
    module.get_function(entry.native_name).name = SYMBOL
    return module


def _doing_nothing(declared: re.Match[str]) -> str:
    kind, rest = declared.groups()
    return f"define {kind} {rest} {{ ret {kind} {'' if kind == 'void' else 'zeroinitializer'} }}"


def _mangled(function: Callable[..., Any]) -> str:
    """How its symbol starts."""
    parts = f"{function.__module__}.{function.__name__}".split(".")
    return "_ZN" + "".join(f"{len(part)}{part}" for part in parts)


def _assembled(module: Any) -> bytes:
    separate = tuple(_mangled(each) for each, is_inlined in KERNELS.items() if not is_inlined)
    for each in (*module.functions, *module.global_variables):
        if not each.is_declaration and each.name != SYMBOL:
            each.linkage = "internal"
    for each in module.functions:  # Inlined, a step takes a third less time.
        if not (each.is_declaration or each.name.startswith((SYMBOL, *separate))):
            each.add_function_attribute("alwaysinline")
    machine, tuning = target_machine(), llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = tuning.loop_unrolling = False  # Our loops are over a few wheels.
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    called = {each.name for each in module.functions if each.is_declaration}
    if lacking := {name for name in called - set(C_FUNCTIONS) if not name.startswith("llvm.")}:
        sys.exit(f"a kernel calls {', '.join(sorted(lacking))}, which C_FUNCTIONS does not list")
    code: bytes = machine.emit_object(module)
    return code


@with_large_frame
def main() -> None:
    gc.set_threshold(20_000, 10, 1_000_000)  # A full collection would find little to free.
    module, name, signature = pickle.load(sys.stdin.buffer)
    _start_numba()
    function = getattr(import_module(module), name).function
    sys.stdout.buffer.write(_assembled(_translated(function, signature)))
    sys.stdout.buffer.flush()
    os._exit(0)  # Taking it all apart would take seconds.


if __name__ == "__main__":
    main()
