"""How the inner loops are compiled."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast
from zlib import crc32

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, so that they vectorize; infinities keep their meaning.
OPTIONS = {"fastmath": {"reassoc", "contract", "nsz"}, "error_model": "numpy"}


class Herald(event.Listener):  # type: ignore[misc]
    """Says, once, why the first runs after an installation are slow."""

    said = False

    def on_start(self, compilation: event.Event) -> None:
        if not self.said and compilation.data["dispatcher"].py_func.__module__.startswith("grammarlang."):
            self.said = True
            message = "Compiling the inner loops. This may take half a minute, and later runs skip it."
            logging.getLogger("grammarlang").info(message, extra={"explains_a_wait": True})

    def on_end(self, compilation: event.Event) -> None:
        pass


event.register("numba:compile", Herald())


def kernel(function: Function, **options: bool) -> Function:
    """Compile on first use. A kernel is defined after those that it calls."""
    # Numba's cache notices changes only in a function's own file, so the others' versions go into its name.
    for name in function.__code__.co_names:
        if callee := getattr(function.__globals__.get(name), "py_func", None):
            version = (
                f"{function.__qualname__} {callee.__qualname__} {Path(callee.__code__.co_filename).stat().st_mtime}"
            )
            function.__qualname__ = f"{function.__name__}_{crc32(version.encode()):x}"
    try:
        return cast(Function, numba.njit(cache=True, **OPTIONS, **options)(function))
    except RuntimeError:  # there is no folder to keep the cache in
        return cast(Function, numba.njit(**OPTIONS, **options)(function))


def lean(function: Function) -> Function:
    """A kernel that allocates nothing. It need not count references, which would cost more than its work."""
    return kernel(function, _nrt=False)


def inner(function: Function) -> Function:
    """A lean kernel that only other kernels call, and so is quicker to compile."""
    return kernel(function, _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)


def inline(function: Function) -> Function:
    """An inner kernel that is copied into its callers, since passing its arrays would take longer than it runs."""
    return kernel(function, _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True)
