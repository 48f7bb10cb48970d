"""Typed access to untrusted JSON. Whatever has the wrong shape is rejected by its path."""

import base64
import json
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar

import numpy as np
from numpy.typing import NDArray

from anova_verify.model import bits
from anova_verify.model.errors import InputError, Rejected, brief, integer, within

Proof = dict[str, Any]
Numbers = NDArray[np.int32]
T = TypeVar("T")

MAX_BYTES = 2**29
MAX_VALUES = 2**22
MAX_NESTING = 200
MAX_NUMBERS = 2**26


def value_count(text: str) -> int:
    """At least the number of values inside this JSON, found without parsing it."""
    return sum(map(text.count, ",[{"))


@dataclass(frozen=True)
class Field:
    value: Any
    path: tuple[str | int, ...] = ()

    @staticmethod
    def parse(text: str) -> "Field":
        """JSON with no float and no repeated key."""
        within("characters in a certificate", len(text), MAX_BYTES)
        within("JSON values", value_count(text), MAX_VALUES)
        try:
            return Field(
                json.loads(
                    text, object_pairs_hook=_object, parse_float=_no_float, parse_constant=_no_float
                )
            )
        except RecursionError:
            raise Rejected(f"the JSON is nested more than {MAX_NESTING} deep") from None
        except ValueError as error:
            raise Rejected(f"not valid JSON: {error}") from None

    def reject(self, reason: str, counterexample: object = None) -> NoReturn:
        place = ".".join(map(str, self.path[-12:])) or "certificate"
        raise Rejected(f"{place}: {reason}", counterexample)

    def require(self, condition: object, reason: str) -> None:
        if not condition:
            self.reject(reason)

    def _typed(self, kind: type[T], name: str) -> T:
        if type(self.value) is not kind:
            self.reject(f"expected {name}, found {brief(self.value)}")
        self.require(len(self.path) < MAX_NESTING, f"nested more than {MAX_NESTING} deep")
        return self.value

    def read(self, reader: Callable[[Any], T]) -> T:
        """Apply one of the model's validating readers."""
        try:
            return reader(self.value)
        except InputError as error:
            self.reject(str(error))

    def keys(self) -> list[str]:
        return list(self._typed(dict, "an object"))

    def get(self, key: str) -> "Field | None":
        found = self._typed(dict, "an object")
        return Field(found[key], (*self.path, key)) if key in found else None

    def __getitem__(self, key: str) -> "Field":
        return self.get(key) or self.reject(f"the key {key!r} is missing")

    def items(self) -> list["Field"]:
        found = self._typed(list, "a list")
        return [Field(item, (*self.path, i)) for i, item in enumerate(found)]

    def text(self) -> str:
        return self._typed(str, "text")

    def integer(self, low: int = 0, high: int | None = None) -> int:
        return self.read(lambda value: integer("this", value, low, high))

    def points(self, d: int) -> tuple[str, ...]:
        return self.read(lambda value: bits.bit_strings("points", value, d))

    def monomials(self, d: int) -> tuple[bits.Monomial, ...]:
        """Distinct monomials in d variables: the terms of a polynomial."""
        return self.read(lambda value: bits.distinct_monomials(value, d))

    def array(self) -> Numbers:
        """A packed array. No more than the stated count is ever inflated."""
        size = 4 * self["count"].integer(0, MAX_NUMBERS)
        inflater = zlib.decompressobj()
        try:
            data = inflater.decompress(
                base64.b64decode(self["data"].text(), validate=True), size + 1
            )
        except (ValueError, zlib.error) as error:
            self.reject(f"the data is damaged: {error}")
        self.require(len(data) == size and inflater.eof, "the data does not have the stated count")
        planes = np.frombuffer(data, np.uint8).reshape(4, -1)
        return np.stack(list(planes), axis=1).view("<i4").ravel()


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise ValueError("an object repeats a key")
    return found


def _no_float(text: str) -> NoReturn:
    raise ValueError(f"{brief(text)} is no integer")
