"""Stim's circuits and detector error models, as a matrix of detectors and one of observables."""

import re
from dataclasses import dataclass
from typing import Any

from anova_verify.formats.source import Source
from anova_verify.model.errors import InputError, brief, many, within
from anova_verify.model.questions import MAX_LENGTH
from anova_verify.model.sparse import Sparse

MAX_INSTRUCTIONS = 2**22

_ERROR = re.compile(r"^[ \t]*error(\[.*?\])?\(", re.IGNORECASE | re.MULTILINE)
_RECORD = re.compile(r"^[^#\n]*\brec\[-", re.MULTILINE)


@dataclass(frozen=True)
class ErrorModel:
    """Column j of both matrices is error j of the model, with its `repeat` blocks unrolled."""

    detectors: Sparse
    observables: Sparse

    def symptoms(self, error: int) -> str:
        """What the error flips, as Stim writes it."""
        return " ".join(
            f"{letter}{row}"
            for letter, matrix in (("D", self.detectors), ("L", self.observables))
            for row in matrix.failed([error])
        )


def stim_matrices(model: Any) -> tuple[Any, Any]:
    """The detectors and observables of a `stim.Circuit` or a `stim.DetectorErrorModel`.

    Both are scipy sparse matrices with a column for each error, in the model's order.
    """
    from scipy.sparse import csr_array

    found = error_model(model)
    detectors, observables = (
        csr_array(([1] * len(matrix.items), matrix.items, matrix.edges), matrix.shape, "uint8")
        for matrix in (found.detectors, found.observables)
    )
    return detectors, observables


def is_stim(source: Source) -> bool:
    if source.suffix in (".stim", ".dem"):
        return True
    return not source.array and bool(_ERROR.search(source.text) or _RECORD.search(source.text))


def read_error_model(source: Source) -> ErrorModel:
    stim, text = _stim(), source.text + "\n"
    if source.transpose:
        raise source.error("a Stim file cannot be transposed")
    circuit = not _ERROR.search(text) and (source.suffix != ".dem" or _RECORD.search(text))
    parse = stim.Circuit if circuit else stim.DetectorErrorModel
    try:
        model = parse(text)
    except (ValueError, IndexError) as error:
        kind = "circuit" if circuit else "error model"
        cause = f"this is no valid Stim {kind}: {error}"
        raise source.error(cause, _first_bad_line(text, parse)) from None
    try:
        found = error_model(model)
    except InputError as error:
        raise source.error(str(error)) from None
    source.report(
        f"{'a circuit' if circuit else 'an error model'} with "
        f"{many(found.detectors.width, 'error')}, {many(len(found.detectors), 'detector')} and "
        f"{many(len(found.observables), 'observable')}"
    )
    return found


def _first_bad_line(text: str, parse: Any) -> int | None:
    """Stim's messages name no line. Each one parses alone, but for the ends of a block."""
    for number, line in enumerate(text.split("\n"), 1):
        try:
            parse("" if "{" in line or "}" in line else line + "\n")
        except (ValueError, IndexError):
            return number
    return None


def error_model(model: Any) -> ErrorModel:
    """An error is one column, whatever parts `^` suggests. A target that is named twice cancels.

    An error of probability 0 keeps its column, so that the others keep their numbers, but it is
    zero there.
    """
    stim = _stim()
    if not isinstance(model, stim.Circuit | stim.DetectorErrorModel):
        raise InputError(f"expected a stim.Circuit or stim.DetectorErrorModel, not {brief(model)}")
    within("Stim instructions, with loops unrolled", _unrolled(model), MAX_INSTRUCTIONS)
    within("detectors", model.num_detectors, MAX_LENGTH)
    within("observables", model.num_observables, MAX_LENGTH)
    if not model.num_observables:
        raise InputError("it has no observable, so no error is a logical one")
    if isinstance(model, stim.Circuit):
        model = _analysed(model)
    if not model.num_errors:
        raise InputError("it has no error that flips a detector or an observable: add noise")
    within("errors", model.num_errors, MAX_LENGTH)
    detectors: tuple[list[int], list[int]] = [], []
    observables: tuple[list[int], list[int]] = [], []
    errors = (instruction for instruction in model.flattened() if instruction.type == "error")
    for column, error in enumerate(errors):
        for target in error.targets_copy() if error.args_copy()[0] > 0 else ():
            if not target.is_separator():
                rows, columns = observables if target.is_logical_observable_id() else detectors
                rows.append(target.val)
                columns.append(column)
    return ErrorModel(
        Sparse.from_ones(model.num_detectors, model.num_errors, *detectors),
        Sparse.from_ones(model.num_observables, model.num_errors, *observables),
    )


def _analysed(circuit: Any) -> Any:
    """With loops unrolled first, Stim merges all the faults that have the same symptoms."""
    try:
        return circuit.detector_error_model(flatten_loops=True, approximate_disjoint_errors=True)
    except (ValueError, IndexError) as error:
        # After its first paragraph, Stim's message gives advice on its own Python calls.
        cause = " ".join(str(error).split("\n\n")[0].split())
        raise InputError(f"Stim finds no error model for the circuit: {cause}") from None


def _unrolled(model: Any) -> int:
    """The instructions of a circuit or an error model, and the turns of its loops."""
    total, blocks = 0, [(1, model)]
    while blocks:
        times, block = blocks.pop()
        total += times * (1 + len(block))
        loops = (item for item in block if hasattr(item, "repeat_count"))
        blocks += [(times * loop.repeat_count, loop.body_copy()) for loop in loops]
    return total


def _stim() -> Any:
    try:
        import stim
    except ImportError:
        raise InputError("Stim's formats need stim: pip install 'anova-verify[stim]'") from None
    return stim
