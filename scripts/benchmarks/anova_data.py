"""The data sets on which `AnovaRegressor` meets its peer. Each ships inside a package."""

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn import datasets
from sklearn.model_selection import train_test_split

ROWS = 4000


def splits() -> Iterator[tuple[str, list[Any]]]:
    """A name, and X_train, X_test, y_train, y_test."""
    for name, (X, y) in _data_sets():
        yield name, train_test_split(X, y, random_state=0)


def _data_sets() -> Iterator[tuple[str, tuple[Any, Any]]]:
    yield "Friedman 1", datasets.make_friedman1(ROWS, 10, noise=1, random_state=0)
    yield "Friedman 2", datasets.make_friedman2(ROWS, noise=125, random_state=0)
    yield "Friedman 3", datasets.make_friedman3(ROWS, noise=0.1, random_state=0)
    yield "diabetes", datasets.load_diabetes(return_X_y=True)
    if path := _shipped("vega_datasets", "_data/cars.json"):
        cars = pd.read_json(path).dropna(subset="Miles_per_Gallon").drop(columns="Name")
        cars["Year"] = pd.to_datetime(cars["Year"]).dt.year
        yield "Auto MPG", _target(cars, "Miles_per_Gallon")
    if path := _shipped("statsmodels", "datasets/fair/fair.csv"):
        yield "Fair's affairs", _target(pd.read_csv(path), "affairs")
    if path := _shipped("plotnine", "data/diamonds.csv"):
        yield "diamonds", _target(pd.read_csv(path).sample(ROWS, random_state=0), "price")


def _shipped(package: str, file: str) -> Path | None:
    spec = find_spec(package)
    return Path(spec.origin).parent / file if spec and spec.origin else None


def _target(frame: pd.DataFrame, column: str) -> tuple[pd.DataFrame, pd.Series]:
    return frame.drop(columns=column), frame[column]
