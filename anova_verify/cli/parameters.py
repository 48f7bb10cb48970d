"""A function's annotated parameters as a click command.

A parameter whose type is a dataclass stands for a group of options, one for each field. typer has
no such groups, and loading it takes a third of a small command's time.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, is_dataclass
from inspect import Parameter, getdoc, signature
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

import click

ARGUMENTS, OPTIONS = "Arguments", "Options"


@dataclass(frozen=True)
class Described:
    """The second part of an `Annotated` type. `panel` is its section of the help page."""

    help: str
    flag: str | None
    metavar: str | None
    panel: str


def argument(help: str, metavar: str | None = None) -> Described:
    return Described(help, None, metavar, ARGUMENTS)


def option(
    help: str, flag: str | None = None, *, metavar: str | None = None, panel: str = OPTIONS
) -> Described:
    """With no `flag`, the parameter `max_d` is `--max-d`."""
    return Described(help, flag, metavar, panel)


class Command(click.Command):
    def __init__(self, name: str, function: Callable[..., None]) -> None:
        self._described = [_for_click(parameter) for parameter in _flattened(function)]
        text = getdoc(function) or ""
        super().__init__(
            name,
            params=[parameter for parameter, _ in self._described],
            callback=lambda **values: _call(function, values),
            help=text,
            short_help=text.partition("\n")[0],
        )

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        panels: dict[str, list[tuple[str, str]]] = {ARGUMENTS: [], OPTIONS: []}
        for parameter, described in self._described:
            row = isinstance(parameter, click.Option) and parameter.get_help_record(ctx)
            rows = panels.setdefault(described.panel, [])
            rows.append(row or (parameter.human_readable_name, described.help))
        for title, rows in panels.items():
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)


def _flattened(function: Any) -> Iterator[Parameter]:
    for parameter in signature(function, eval_str=True).parameters.values():
        if is_dataclass(parameter.annotation):
            yield from _flattened(parameter.annotation)
        else:
            yield parameter


def _call(function: Any, values: dict[str, Any]) -> Any:
    arguments = {
        name: values[name] if name in values else _call(parameter.annotation, values)
        for name, parameter in signature(function, eval_str=True).parameters.items()
    }
    return function(**arguments)


def _for_click(parameter: Parameter) -> tuple[click.Parameter, Described]:
    """The type is a class, a `Literal` or a `Sequence` of a class, and perhaps `| None`."""
    kind, described = get_args(parameter.annotation)
    if get_origin(kind) in (Union, UnionType):
        kind = get_args(kind)[0]
    many = False
    if get_origin(kind) is Literal:
        kind = click.Choice(get_args(kind), case_sensitive=False)
    elif get_origin(kind):
        many, (kind,) = True, get_args(kind)
    required = parameter.default is Parameter.empty
    settings: dict[str, Any] = {"type": kind, "metavar": described.metavar, "required": required}
    if not (required or many):
        settings["default"] = parameter.default
    if described.panel == ARGUMENTS:
        return click.Argument([parameter.name], nargs=-1 if many else 1, **settings), described
    flag = described.flag or "--" + parameter.name.replace("_", "-")
    settings |= {"is_flag": True} if kind is bool else {"show_default": True, "multiple": many}
    return click.Option([flag, parameter.name], help=described.help, **settings), described
