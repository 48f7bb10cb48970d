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
# Output that a page shows must match: standard output, alone or after the notes on standard error.
# `...` stands for any text. A line with no output shown may also exit with 1 or 3, which are the
# answers refuted and unknown.
SHELL = """
import doctest as _doctest, re as _re, subprocess as _subprocess
def _shell(line, shown):
    done = _subprocess.run(["bash", "-c", line], capture_output=True, text=True)
    notes = _re.sub(r"(?m)^working:.*", "", done.stderr)
    flags = _doctest.ELLIPSIS | _doctest.NORMALIZE_WHITESPACE
    same = lambda printed: _doctest.OutputChecker().check_output(shown, printed, flags)
    good = same(done.stdout) or same(notes + done.stdout) if shown else done.returncode in (0, 1, 3)
    if not good or "Traceback" in notes:
        raise SystemExit(f"{line} exits with {done.returncode} and prints: {notes}{done.stdout}")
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


@pytest.mark.parametrize("page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=name)
def test_the_examples_run(page, tmp_path):
    script = SHELL
    for language, block in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            script += block
        else:
            calls = re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", block)
            script += "".join(f"_shell{call!r}\n" for call in calls)
    (tmp_path / "_page.py").write_text(script, "utf-8")
    run(["_page.py"], tmp_path)


@pytest.mark.parametrize("script", sorted((ROOT / "scripts").glob("example_*.py")), ids=name)
def test_the_example_scripts_run(script, tmp_path):
    run([script], tmp_path)


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub("`.*?`", "", prose(page)))
    for path, anchor in links:
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"docs/([\w-]+\.md)", prose(ROOT / "README.md")))
    assert listed == {page.name for page in (ROOT / "docs").glob("*.md")}


def test_every_rule_is_documented():
    text = "".join(page.read_text("utf-8") for page in (ROOT / "docs" / "rules").glob("*.md"))
    assert [rule for _, _, rule in RULES if f"`{rule}`" not in text] == []
