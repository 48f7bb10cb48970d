"""`scripts/run` among fake interpreters, which run the test of fitness and fake the rest."""

import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the scripts are for Unix")

ROOT = Path(__file__).parents[1]
FAKE = """#!/bin/sh
case $2 in
venv) mkdir -p "$4/bin"; cp "$0" "$4/bin/python"
      printf '#!/bin/sh\\necho %s "$@"\\n' '{label}' > "$4/bin/anova-verify"
      chmod +x "$4/bin/anova-verify" ;;
pip) echo "pip ran"; exit ${{PIP_EXIT:-0}} ;;
*) exec '{python}' -ISc 'import platform, runpy, sys, sysconfig
{change}
sys.version_info, platform.python_version = {version}, lambda: "{label}"
runpy.run_path(sys.argv[1], run_name="__main__")' "$1" ;;
esac
"""
INTEL_MAC = 'sys.platform, platform.machine = "darwin", lambda: "x86_64"'
UNFIT = {
    "version 3.10 is too old": ("3.10", ""),
    "version 3.15 is too new for OR-Tools": ("3.15", ""),
    "version 3.14 is too new for numba on an Intel Mac": ("3.14", INTEL_MAC),
    "it is PyPy": ("3.11", 'platform.python_implementation = lambda: "PyPy"'),
    "it is a free-threaded build": ("3.14", 'sysconfig.get_config_vars()["Py_GIL_DISABLED"] = 1'),
    "it is a 32-bit build": ("3.12", "sys.maxsize = 2**31 - 1"),
    "it lacks venv or ensurepip": ("3.12", 'sys.modules["ensurepip"] = None'),
    "it does not run": ("3.12", "sys.exit(127)"),
}


class Machine:
    """A checkout in a folder with a space in its name, and a PATH with no Python on it."""

    def __init__(self, folder):
        self.home = folder / "my home"
        shutil.copytree(ROOT / "scripts", self.home / "scripts")
        shutil.copy(ROOT / "pyproject.toml", self.home)
        (self.home / "bin").mkdir()
        for tool in "bash cat chmod cksum cp cut dirname ls mkdir touch".split():  # noqa: SIM905
            (self.home / "bin" / tool).symlink_to(shutil.which(tool))

    def add(self, name, label, change=""):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        version = tuple(map(int, label.split(".")))
        # These are loaded before the version is changed under them.
        change = f"import ensurepip, pkgutil, venv; sysconfig.get_config_vars(); {change}"
        path.write_text(
            FAKE.format(python=sys.executable, label=label, version=version, change=change)
        )
        path.chmod(0o755)
        return str(path)

    def run(self, **variables):
        environment = {"HOME": str(self.home), "PATH": f"{self.home}/bin:{self.home}/later"}
        command = [self.home / "scripts" / "run", "audit"]
        done = subprocess.run(command, env=environment | variables, capture_output=True, text=True)
        return done.returncode, done.stdout, done.stderr


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


@pytest.mark.parametrize("place", ["bin/python3.13", "later/python3", ".pyenv/versions/3.13.0"])
def test_a_python_that_is_too_new_is_passed_over(machine, place):
    machine.add("bin/python3", "3.15")
    machine.add(place + "/bin/python3" * ("pyenv" in place), "3.13", INTEL_MAC)
    assert machine.run()[:2] == (0, "3.13 audit\n")
    assert machine.run() == (0, "3.13 audit\n", "")


@pytest.mark.parametrize("reason", UNFIT)
def test_an_unfit_python_is_named_with_its_fault(machine, reason):
    path = machine.add("bin/python3", *UNFIT[reason])
    code, out, err = machine.run()
    assert (code, out) == (2, "") and f"{path}: {reason}" in err
    assert not (machine.home / ".venv").exists()


def test_the_users_choice_is_the_only_one(machine):
    assert "no fit Python" in machine.run()[2]
    machine.add("bin/python3", "3.12")
    assert machine.run(PYTHON=machine.add("a b/old", "3.9"))[0] == 2
    assert machine.run(PYTHON=machine.add("a b/fit", "3.11"))[1] == "3.11 audit\n"


def test_a_failed_install_is_tried_again(machine):
    machine.add("bin/python3", "3.12")
    code, out, err = machine.run(PIP_EXIT="1")
    assert (code, out) == (2, "") and "pip could not install" in err
    code, out, err = machine.run()
    assert (code, out) == (0, "3.12 audit\n") and "pip ran" in err


def test_the_range_is_the_one_that_pip_enforces():
    stated = runpy.run_path(str(ROOT / "scripts" / "fit_python.py"))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    oldest, newest = stated["OLDEST"][1], stated["NEWEST"][1]
    assert project["requires-python"] == f">=3.{oldest},<3.{newest + 1}"
    assert f"CPython 3.{oldest} to 3.{newest} " in (ROOT / "scripts/environment.sh").read_text()
