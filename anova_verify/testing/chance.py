"""Seed the random generators that a learner can reach, and notice whether it draws from them."""

import gc
import hashlib
import pickle
import random
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

MOST_VISITED = 50_000
_LIBRARIES = sys.stdlib_module_names | {"numpy", "scipy", "anova_verify", "pytest", "_pytest"}

Source = random.Random | np.random.RandomState | np.random.BitGenerator


class Chance:
    """The global generators of `random` and numpy, those that the learner's module, closure or
    object holds, and the new ones that it makes with no seed."""

    def __init__(self, learner: object) -> None:
        self._entropy = random.Random()
        globals_: list[Any] = [vars(random)["_inst"], vars(np.random.mtrand)["_rand"]]
        self._sources: list[Source] = [*dict.fromkeys([*globals_, *_reachable(learner)])]
        self._seed = self._entropy_used = 0
        self._untouched: list[object] | None = None

    @contextmanager
    def controlled(self) -> Iterator[None]:
        """Generators made with no seed take ours. Afterwards all is as it was."""
        plain_seed = random.Random.seed

        def entropy(bits: int) -> int:
            self._entropy_used += 1
            return self._entropy.getrandbits(bits)

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            plain_seed(generator, entropy(128) if a is None else a, version)

        replacements = (random.Random, "seed", seed), (np.random.bit_generator, "randbits", entropy)
        with ExitStack() as stack:
            for source in self._sources:
                stack.callback(_set_state, source, _state(source))
            for owner, name, replacement in replacements:
                stack.callback(setattr, owner, name, getattr(owner, name))
                setattr(owner, name, replacement)
            self._untouched = None
            yield

    def start(self, seed: int) -> int:
        """Prepare a run, and give its seed: the last run's, if that one drew nothing."""
        if self._untouched is None:
            self._seed, self._entropy_used = seed, 0
            self._entropy.seed(seed)
            for source in self._sources:
                own = self._entropy.getrandbits(32)
                if isinstance(source, np.random.BitGenerator):
                    source.state = type(source)(own).state
                else:
                    source.seed(own)
            self._untouched = [*map(_comparable, self._sources)]
        return self._seed

    def draws(self) -> bytes | None:
        """A digest of where the run left the generators that it used, or None if it used none."""
        pairs = zip(map(_comparable, self._sources), self._untouched or (), strict=True)
        used = [now for now, before in pairs if now != before]
        if self._entropy_used:
            used.append(self._entropy.getstate())
        if not used:
            return None
        self._untouched = None
        return hashlib.sha256(repr(used).encode()).digest()


def _state(source: Source) -> Any:
    if isinstance(source, np.random.BitGenerator):
        return source.state
    return source.getstate() if isinstance(source, random.Random) else source.get_state(False)


def _set_state(source: Source, state: Any) -> None:
    if isinstance(source, np.random.BitGenerator):
        source.state = state
    elif isinstance(source, random.Random):
        source.setstate(state)
    else:
        source.set_state(state)


def _comparable(source: Source) -> object:
    state = _state(source)
    return state if isinstance(source, random.Random) else pickle.dumps(state)


def _reachable(learner: object) -> Iterator[Source]:
    """Nearest first, which is an order that another process finds again."""
    waiting, seen = deque([learner]), {id(learner)}
    while waiting:
        item = waiting.popleft()
        kind = type(item)
        if issubclass(kind, np.random.Generator):
            yield item.bit_generator  # type: ignore[attr-defined]
        elif issubclass(kind, Source) and not issubclass(kind, random.SystemRandom):
            yield item  # type: ignore[misc]
        elif len(seen) < MOST_VISITED and not _of_a_library(item):
            for other in gc.get_referents(item)[:MOST_VISITED]:
                if id(other) not in seen:
                    seen.add(id(other))
                    waiting.append(other)


def _of_a_library(item: Any) -> bool:
    if not issubclass(type(item), ModuleType | FunctionType | type):
        return item is sys.modules
    name = getattr(item, "__name__" if isinstance(item, ModuleType) else "__module__", None)
    return str(name).partition(".")[0] in _LIBRARIES
