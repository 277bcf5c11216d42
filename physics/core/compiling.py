"""Marks the plain Python functions that compiled code may call."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

KERNELS: dict[Callable[..., Any], bool] = {}  # With whether each is inlined.


def kernel(function: Function) -> Function:
    """Leaves a function plain Python, and lets compiled code call it at full speed."""
    KERNELS[function] = True
    return function


def separate_kernel(function: Function) -> Function:
    """A large kernel that few cars need. Inlined, it would slow the others, and the compiler."""
    KERNELS[function] = False
    return function
