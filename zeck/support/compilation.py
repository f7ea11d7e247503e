"""How kernels are compiled.

Numba's cache notices a change only in a kernel's own file. Ours is keyed on all that the file imports, too.
Kernels ignore Ctrl-C, so each call does a bounded amount of work.
Three uses of Numba's private parts, all here, bound its version: the cache, ``compile`` and ``_nrt``.
"""

import contextlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.extending import intrinsic, overload, register_jitable
from numpy.typing import NDArray

from .interrupts import uninterrupted
from .sources import source_digest

Array = NDArray[Any]
F = TypeVar("F", bound=Callable[..., Any])


def leading_zeros(word: Any) -> Any:
    """How many of the 64 bits lie above the highest one that is set."""
    return type(word)(64 - (int(word) % 2**64).bit_length())


@intrinsic
def _ctlz(_typing: Any, word: Any) -> Any:
    """One machine instruction. With a loop in its place, the ordered game's winner takes 1.4 times as long."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctlz(arguments[0], context.get_constant(numba.boolean, False))

    return word(word), emit


@overload(leading_zeros, strict=False)
def _compiled_leading_zeros(word: Any) -> Any:
    return lambda word: _ctlz(word)  # type: ignore[call-arg]


class _Cache(FunctionCache):
    """Machine code that cannot be read or written costs a compilation, where Numba's own cache would fail."""

    def __init__(self, function: Callable[..., Any], digest: str) -> None:
        super().__init__(function)
        # Numba writes the index before the code, so under one name a new index could point at old code.
        self._digest = digest
        self._cache_file = IndexDataCacheFile(self.cache_path, f"{self._impl.filename_base}.{digest}", digest)

    def load_overload(self, *key: Any) -> Any:
        try:
            return super().load_overload(*key)
        except Exception:  # unpickling a damaged file can raise anything
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *entry: Any) -> None:
        with contextlib.suppress(Exception):
            super().save_overload(*entry)
            for path in Path(self.cache_path).glob(f"{self._impl.filename_base}.*"):
                if self._digest not in path.name:
                    path.unlink()


def kernel(function: F) -> F:
    """Compile on first use, release the GIL, and keep the machine code if any folder is writable."""
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        return np.errstate(all="ignore")(function)  # as in machine code, integers wrap in silence
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    compiled = numba.njit(**options)(function)
    with contextlib.suppress(RuntimeError, OSError):
        if digest := source_digest(Path(inspect.getfile(function))):
            compiled._cache = _Cache(function, digest)
    compiled.compile = uninterrupted()(compiled.compile)
    return cast(F, compiled)


def inlined(function: F) -> F:
    """A helper that is compiled into each kernel that calls it. It may not allocate."""
    # Counting references to the arrays passed in would make a backward pass four times slower.
    options: dict[str, Any] = {"_nrt": False, "forceinline": True, "error_model": "numpy"}
    return cast(F, register_jitable(**options)(function))
