"""Fail if installing REQUIREMENT would replace a package here, other than those that are KNOWN.

usage: held_back.py REQUIREMENT KNOWN...
"""

import json
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version


def main(requirement: str, *known: str) -> None:
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--dry-run", "--report", "-"]
    for item in json.loads(subprocess.check_output([*pip, requirement]))["install"]:
        name, wanted = item["metadata"]["name"], item["metadata"]["version"]
        with suppress(PackageNotFoundError):
            if version(name) != wanted:
                print(f"{name} is {version(name)} for users, and {wanted} in the tests")
                if name not in known:
                    sys.exit(f"error: .ci/run must run the tests that depend on {name} for users")


if __name__ == "__main__":
    main(*sys.argv[1:])
