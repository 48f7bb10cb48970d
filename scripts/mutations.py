"""Small changes to the functions of a source file. Messages, progress and costs are left alone."""

import ast
import copy
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType

# For each call, the first of its arguments that is only words.
UNCHECKED = {"require": 1, "reject": 0, "tick": 0, "reserve": 0, "brief": 0, "many": 0}
SWAPS = {
    ast.Lt: [ast.LtE],
    ast.LtE: [ast.Lt],
    ast.Gt: [ast.GtE],
    ast.GtE: [ast.Gt],
    ast.Eq: [ast.LtE, ast.GtE],
    ast.NotEq: [ast.Lt, ast.Gt],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.FloorDiv: [ast.Mult],
    ast.Mod: [ast.FloorDiv],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.LShift: [ast.RShift],
    ast.RShift: [ast.LShift],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.BitXor: [ast.BitOr],
}
NAMES = {"all": "any", "any": "all", "min": "max", "max": "min"}


def called(node: ast.AST) -> str:
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "attr", None) or getattr(function, "id", "")


def variants(node: ast.AST) -> Iterator[ast.AST]:
    def altered(**changes: object) -> ast.AST:
        vars(other := copy.copy(node)).update(changes)
        return other

    match node:
        case ast.Expr(ast.Call() as call) if called(call) != "tick":
            yield ast.Pass()
        case ast.Raise() | ast.Break() | ast.Assign(targets=[ast.Subscript()]):
            yield ast.Pass()
        case ast.Continue():
            yield from (ast.Pass(), ast.Break())
        case ast.If(orelse=[]):
            yield ast.Pass()
        case ast.IfExp(body=body, orelse=otherwise):
            yield from (body, otherwise)
        case ast.Compare(ops=ops):
            for i, op in enumerate(ops):
                yield from (
                    altered(ops=[*ops[:i], new(), *ops[i + 1 :]]) for new in SWAPS.get(type(op), [])
                )
            for i in range(len(ops) * (len(ops) > 1)):
                yield ast.Compare(
                    [node.left, *node.comparators][i], [ops[i]], [node.comparators[i]]
                )
        case ast.BinOp(op=op) | ast.AugAssign(op=op):
            yield from (altered(op=new()) for new in SWAPS.get(type(op), []))
        case ast.BoolOp(values=values):
            for i in range(len(values)):
                rest = values[:i] + values[i + 1 :]
                yield altered(values=rest) if len(rest) > 1 else rest[0]
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Call(ast.Attribute(attr="integer"), [low, _]):
            yield altered(args=[low])
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)) if value < 8:
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Name(name, ast.Load()) if name in NAMES:
            yield altered(id=NAMES[name])
        case ast.Attribute(attr=name) if name in NAMES:
            yield altered(attr=NAMES[name])


def mutations(node: ast.AST, inside: bool = False) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Put each variant in place in turn, and yield it with the node that it stands for."""
    for name, value in ast.iter_fields(node):
        wordy = isinstance(node, ast.FunctionDef) and node.name.endswith(("__str__", "cost"))
        if wordy or name in ("decorator_list", "annotation", "returns", "defaults", "exc"):
            continue
        children = value if isinstance(value, list) else [value]
        for i, child in enumerate(
            children[: UNCHECKED.get(called(node)) if name == "args" else None]
        ):
            if isinstance(child, ast.AST) and not isinstance(child, ast.JoinedStr):
                for variant in variants(child) if inside else ():
                    changed = [*children[:i], ast.copy_location(variant, child), *children[i + 1 :]]
                    setattr(node, name, changed if isinstance(value, list) else variant)
                    yield child, variant
                    setattr(node, name, value)
                yield from mutations(child, inside or isinstance(child, ast.FunctionDef))


def install(tree: ast.Module, path: Path, functions: list[FunctionType]) -> None:
    """Give the live functions of this file their mutated code."""

    def walk(code: CodeType) -> Iterator[tuple[tuple[str, int], CodeType]]:
        yield (code.co_qualname, code.co_firstlineno), code
        for inner in code.co_consts:
            if isinstance(inner, CodeType):
                yield from walk(inner)

    codes = dict(walk(compile(ast.fix_missing_locations(tree), str(path), "exec")))
    for function in functions:
        old = function.__code__
        if old.co_filename == str(path) and "<locals>" not in old.co_qualname:
            function.__code__ = codes.get((old.co_qualname, old.co_firstlineno), old)


def shown(source: str, node: ast.AST, variant: ast.AST) -> str:
    """The first line of the node, with the change marked in its place."""
    line = source.splitlines()[node.lineno - 1].encode()
    before = line[: node.col_offset].decode()
    after = line[node.end_col_offset :].decode() if node.end_lineno == node.lineno else ""
    old, new = (" ".join(ast.unparse(part).split())[:120] for part in (node, variant))
    return f"{before}«{old} → {new}»{after}".strip()
