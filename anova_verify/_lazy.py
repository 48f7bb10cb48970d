"""Import each public name on first use, so that `import anova_verify` loads no solver.

The names are those that `__init__.pyi` imports. No library does this for us, since the checker
must start with numpy alone.
"""

import ast
from importlib import import_module
from pathlib import Path
from typing import Any

_STUB = ast.parse(Path(__file__).with_name("__init__.pyi").read_text(encoding="utf-8"))
_HOMES = {
    alias.name: str(statement.module)
    for statement in _STUB.body
    if isinstance(statement, ast.ImportFrom)
    for alias in statement.names
}


def names() -> list[str]:
    return sorted(_HOMES)


def load(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'anova_verify' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
