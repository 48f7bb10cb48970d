"""Run the manual: each page's Python blocks and `$` lines, in order, in an empty folder."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from anova_verify.checker.catalogue import RULES

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
SHELL = """
import subprocess
def _shell(line, shown):
    done = subprocess.run(["bash", "-c", line], capture_output=True, text=True)
    printed = done.stdout + done.stderr
    # Output that the page shows must match. Otherwise 1 and 3 are answers too: refuted, unknown.
    matches = shown.split() in (done.stdout.split(), printed.split())
    if not matches if shown else done.returncode not in (0, 1, 3):
        raise SystemExit(f"{line} exits with {done.returncode} and prints: {printed}")
    if "Traceback" in done.stderr:
        raise SystemExit(done.stderr)
"""


def run(arguments, folder):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        [sys.executable, *arguments],
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
    )
    assert done.returncode == 0, f"{shlex.join(map(str, arguments))}\n{done.stderr.decode()}"


def name(path):
    return str(path.relative_to(ROOT))


@pytest.mark.parametrize("page", [p for p in PAGES if BLOCK.search(p.read_text())], ids=name)
def test_the_examples_run(page, tmp_path):
    script = SHELL
    for language, block in BLOCK.findall(page.read_text()):
        if language == "python":
            script += block
        else:
            calls = re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", block)
            script += "".join(f"_shell{call!r}\n" for call in calls)
    (tmp_path / "_page.py").write_text(script)
    run(["_page.py"], tmp_path)


@pytest.mark.parametrize("script", sorted((ROOT / "scripts").glob("example_*.py")), ids=name)
def test_the_example_scripts_run(script, tmp_path):
    run([script], tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text())
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_rule_is_documented():
    text = "".join(page.read_text() for page in (ROOT / "docs" / "rules").glob("*.md"))
    assert [rule for _, _, rule in RULES if f"`{rule}`" not in text] == []
