"""Exit with 0 if our dependencies have wheels for this Python, or else print why they have none.

Any Python must be able to read this file, however old.
"""

import platform
import sys
import sysconfig

OLDEST, NEWEST = (3, 11), (3, 14)
# numba's last wheels for Intel Macs are those of 0.62.
NEWEST_ON_INTEL_MACS = (3, 13)


def fault():
    version, name = sys.version_info[:2], "version " + platform.python_version()
    if version < OLDEST:
        return name + " is too old"
    if version > NEWEST:
        return name + " is too new for OR-Tools"
    intel_mac = sys.platform == "darwin" and platform.machine() == "x86_64"
    if intel_mac and version > NEWEST_ON_INTEL_MACS:
        return name + " is too new for numba on an Intel Mac"
    if platform.python_implementation() != "CPython":
        return "it is " + platform.python_implementation() + ", not CPython"
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        return "it is a free-threaded build"
    if sys.maxsize < 2**32:
        return "it is a 32-bit build"
    try:
        import ensurepip  # noqa: F401
        import venv  # noqa: F401
    except ImportError:
        return "it lacks venv or ensurepip, which Debian and Ubuntu have in python3-venv"
    return None


if __name__ == "__main__" and fault():
    print(fault())
    sys.exit(1)
