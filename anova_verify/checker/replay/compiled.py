"""Plain loops, which numba compiles when it is installed and the input is large.

A kernel must mean the same on numpy's scalars as on numba's. So its integers are int64, and its
sums and products never overflow. Importing this module does not import numba.
"""

import pickle
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from inspect import getfile
from operator import call
from pathlib import Path
from threading import Lock
from typing import Any, Generic, ParamSpec, TypeVar, cast

P = ParamSpec("P")
R = TypeVar("R")

# Python runs this many array steps in a fraction of the time that loading numba takes. Once numba
# is loaded, only a far smaller job is left to Python.
INTERPRETED_STEPS = 400_000

_helpers: list[Callable[..., Any]] = []
_waiting: list[Callable[..., Any]] = []  # Those that numba has not been told of.
_loading = Lock()
# Is given the compiler's job, and returns its result. A run with a time limit may raise instead.
run_compiler: ContextVar[Callable[[Callable[[], Any]], Any]] = ContextVar("compiler", default=call)


def helper(function: Callable[P, R]) -> Callable[P, R]:
    """Let kernels call a plain function. One from another file must be imported by name."""
    _helpers.append(function)
    _waiting.append(function)
    return function


@helper
def popcount(word: Any) -> int:
    """The number of ones in a word of 64 bits, signed or not."""
    return (int(word) & 0xFFFF_FFFF_FFFF_FFFF).bit_count()


class Kernel(Generic[P, R]):
    """A function of arrays and numbers. Call it as `function.sized(steps)(arguments)`."""

    def __init__(self, function: Callable[P, R]) -> None:
        self.plain = function
        self._compiled: Callable[P, R] | None = None
        self._steps = 0.0

    def sized(self, steps: float) -> Callable[P, R]:
        """The function to run for a job of about this many array steps, in one call or many."""
        most = INTERPRETED_STEPS / 1000 if sys.modules.get("numba") else INTERPRETED_STEPS
        return self.plain if steps <= most else self.compiled

    def counted(self, steps: float) -> Callable[P, R]:
        """The function to run for so many more steps, where many short jobs add up to a long one.

        Python gets twice as many of these steps, which take it about as long as loading numba.
        """
        self._steps += steps
        return self.sized(self._steps / 2)

    @property
    def compiled(self) -> Callable[P, R]:
        """Machine code that releases the GIL, or the plain function if there is no numba."""
        with _loading:
            if self._compiled is None:
                self._compiled = _compile(self.plain) if find_spec("numba") else self.plain
            return self._compiled


def _compile(function: Callable[P, R]) -> Callable[P, R]:
    from numba import njit
    from numba.extending import register_jitable

    while _waiting:
        if (plain := _waiting.pop()) is popcount:
            _compile_popcount()
        else:
            register_jitable(forceinline=True)(plain)
    dispatcher: Any = njit(nogil=True)(function)
    with suppress(RuntimeError):  # No folder for the cache is writable.
        dispatcher._cache = _cache(function)
    compile_for = dispatcher.compile
    dispatcher.compile = lambda types: run_compiler.get()(partial(compile_for, types))
    return cast(Callable[P, R], dispatcher)


def _compile_popcount() -> None:
    """Have numba use the processor's own instruction."""
    from numba.core.types import Integer, int64
    from numba.extending import lower_builtin, type_callable

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(context.cast(builder, arguments[0], signature.args[0], int64))

    type_callable(popcount)(lambda context: lambda word: int64)
    lower_builtin(popcount, Integer)(emit)


def _cache(function: Callable[..., Any]) -> Any:
    """The cache of `njit(cache=True)`, but a damaged entry is compiled again, and never run.

    numba keeps it in NUMBA_CACHE_DIR, else beside the source, else in the user's cache folder.
    """
    caching, serialize = import_module("numba.core.caching"), import_module("numba.core.serialize")

    class Checksummed(caching.CompileResultCacheImpl):  # type: ignore[misc, name-defined]
        def reduce(self, result: Any) -> tuple[bytes, int]:
            data = serialize.dumps(super().reduce(result))
            return data, zlib.crc32(data)

        def rebuild(self, context: Any, entry: tuple[bytes, int]) -> Any:
            data, checksum = entry
            intact = zlib.crc32(data) == checksum
            return super().rebuild(context, pickle.loads(data)) if intact else None

    class Forgiving(caching.FunctionCache):  # type: ignore[misc, name-defined]
        _impl_class = Checksummed

        def _index_key(self, signature: Any, codegen: Any) -> Any:
            """numba alone would not notice a change to a helper in another file."""
            used = (f for f in _helpers if function.__globals__.get(f.__name__) is f)
            sources = b"".join(Path(file).read_bytes() for file in sorted(set(map(getfile, used))))
            return super()._index_key(signature, codegen), zlib.crc32(sources)

        def load_overload(self, signature: Any, context: Any) -> Any:
            try:
                # numba's own method first loads its whole compiler, which takes 0.2 s. The machine
                # code of loops over arrays needs only its memory manager.
                import_module("numba.core.runtime").rtsys.initialize(context)
                return self._load_overload(signature, context)
            except Exception:  # Unpickling a damaged file can raise anything.
                with suppress(OSError):
                    self.flush()
                return None

        def save_overload(self, signature: Any, result: Any) -> None:
            with suppress(Exception):  # The disk may be full, or the index damaged for good.
                super().save_overload(signature, result)

    return Forgiving(function)
