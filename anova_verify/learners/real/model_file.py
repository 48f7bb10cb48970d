"""The JSON file of an `AnovaModel`, as docs/anova.md specifies it. Every version stays readable."""

import json
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np

from anova_verify.learners.real.axis import Axis, Interpolation
from anova_verify.learners.real.decomposition import significant
from anova_verify.learners.real.inputs import Reals, finite
from anova_verify.model.bits import Monomial, monomial
from anova_verify.model.errors import InputError, brief, integer
from anova_verify.runtime import store

Method = Literal["lattice", "adaptive", "samples"]

FORMAT, VERSION = "anova-verify model", 1
_COUNTS = ("order", "samples", "queries", "checks")
_ERRORS = ("error", "lattice_error", "rms_error")


def text(model: Mapping[str, Any]) -> str:
    """The file for the fields of a model."""
    variables = [
        {
            "name": axis.name,
            "kind": axis.kind,
            "levels": axis.labels if axis.kind == "category" else axis.levels,
            "spare": axis.spare,
            "moments": axis.moments,
        }
        for axis in model["axes"]
    ]
    tables = significant(model["components"])
    record = {
        "format": FORMAT,
        "version": VERSION,
        **{key: model[key] for key in ("method", *_COUNTS, *_ERRORS, "repeats", "largest_answer")},
        **{key: model[f"_{key}"] for key in ("named", "anchor", "rounding")},
        "variables": variables,
        "components": [{"variables": key, "table": table} for key, table in tables.items()],
    }
    return json.dumps(record, default=lambda array: array.tolist()) + "\n"


def write(path: str | PathLike[str], model: Mapping[str, Any]) -> None:
    file = _file(path)
    try:
        with store.locked(file.parent):
            store.replace_file(file, text(model).encode())
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def read(path: str | PathLike[str]) -> dict[str, Any]:
    """The fields of the model in a file."""
    file = _file(path)
    try:
        return _fields(json.loads(file.read_bytes()))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except KeyError as error:
        raise InputError(f"{path} is no saved model: it lacks {error}") from None
    except (InputError, TypeError, ValueError, OverflowError, RecursionError) as error:
        raise InputError(f"{path} is no saved model that this release reads: {error}") from None


def _file(path: object) -> Path:
    if not isinstance(path, str | PathLike) or Path(path).expanduser().is_dir():
        raise InputError(f"a saved model needs the path of a file, not {brief(path)}")
    return Path(path).expanduser()


def _require(holds: object, cause: str) -> None:
    if not holds:
        raise InputError(cause)


def _fields(record: Any) -> dict[str, Any]:
    _require(isinstance(record, dict) and record["format"] == FORMAT, "it has another format")
    version = record["version"]
    _require(version == VERSION, f"it has version {brief(version)}, so upgrade anova-verify")
    _require(record["method"] in get_args(Method), "its method is unknown")
    axes = tuple(map(_axis, record["variables"]))
    _require(axes, "it has no variable")
    tables = dict(_component(entry, axes) for entry in record["components"])
    _require(() in tables, "it has no constant")
    _require(len(tables) == len(record["components"]), "it has a component twice")
    anchor = None if record["method"] == "samples" else finite("anchor", record["anchor"])
    _require(anchor is None or anchor.shape == (len(axes),), "its anchor has the wrong length")
    return {
        "axes": axes,
        "components": tables,
        "method": record["method"],
        "repeats": tuple(integer("repeats", count, 1) for count in record["repeats"]),
        "largest_answer": float(record["largest_answer"]),
        "_named": bool(record["named"]),
        "_anchor": anchor,
        "_rounding": float(record["rounding"]),
        **{key: integer(key, record[key]) for key in _COUNTS},
        **{key: None if record[key] is None else float(record[key]) for key in _ERRORS},
    }


def _axis(entry: Any) -> Axis:
    name, kind, spare = str(entry["name"]), entry["kind"], bool(entry["spare"])
    moments = None if entry["moments"] is None else finite("moments", entry["moments"])
    if kind == "category":
        labels = tuple(entry["levels"])
        _require(len(set(labels)) == len(labels), f"{name} has a category twice")
        axis = Axis(name, kind, np.zeros(0), labels, spare, moments)
    else:
        _require(kind in get_args(Interpolation), f"{name} is of an unknown kind")
        levels = finite("levels", entry["levels"])
        rising = levels.ndim == 1 and len(levels) > (kind == "cubic") and all(np.diff(levels) > 0)
        _require(rising, f"the levels of {name} must increase")
        axis = Axis(name, kind, levels, (), spare, moments)
    _require(axis.size and spare == (moments is not None), f"{name} lacks levels or moments")
    if moments is not None:
        fits = moments.shape in ((1, axis.size), (2, axis.size)) and moments.min() >= 0
        _require(fits and np.isclose(axis.masses.sum(), 1), f"the moments of {name} are no law")
    return axis


def _component(entry: Any, axes: tuple[Axis, ...]) -> tuple[Monomial, Reals]:
    key, table = monomial(entry["variables"], len(axes)), finite("table", entry["table"])
    fits = list(key) == entry["variables"] and table.shape == tuple(axes[i].size for i in key)
    _require(fits, f"the table of {brief(entry['variables'])} does not fit its variables")
    return key, table
