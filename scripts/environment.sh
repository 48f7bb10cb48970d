# Sourced by the other scripts. `prepare [EXTRA...]` puts this checkout's own environment on PATH,
# and installs into it whatever is missing. It speaks on standard error only.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv

candidates() {
    if [ -n "${PYTHON:-}" ]; then
        echo "$PYTHON"
        return
    fi
    type -ap python3 python3.{14,13,12,11} python || true
    # pyenv's shims run only the versions that are selected.
    ls -dr "${PYENV_ROOT:-${HOME:-}/.pyenv}"/versions/3.1*/bin/python3 2>/dev/null || true
}

find_python() {
    local python reason reasons=
    while IFS= read -r python; do
        if reason=$("$python" "$root/scripts/fit_python.py" 2>/dev/null </dev/null); then
            echo "$python"
            return
        fi
        reasons+=$'\n'"  $python: ${reason:-it does not run}"
    done < <(candidates)
    echo "error: no fit Python was found. Install CPython 3.11 to 3.14 (3.13 at most on an" \
        "Intel Mac), or set PYTHON to its path.$reasons" >&2
    return 2
}

install_package() {
    # An older wheel is better than a build of LLVM or scipy from source.
    if ! "$venv/bin/python" -m pip install --quiet --prefer-binary --editable "$1" >&2; then
        echo "error: pip could not install the dependencies, and says why above. They come as" \
            "wheels for macOS, and for Linux with glibc 2.28 or later. Run this again to retry." >&2
        return 2
    fi
}

prepare() {
    # A stamp names what was installed, and from which pyproject.toml in which folder.
    local version python extra
    version=$({ echo "$root"; cat "$root/pyproject.toml"; } | cksum | cut -d' ' -f1)
    if [ ! -e "$venv/stamp-$version-base" ] || [ ! -x "$venv/bin/python" ]; then
        python=$(find_python) || return
        echo "Setting up $venv with $python; this is needed once." >&2
        if ! "$python" -m venv --clear "$venv" >&2; then
            echo "error: $python could not make $venv, and says why above." >&2
            return 2
        fi
        install_package "$root" || return
        touch "$venv/stamp-$version-base"
    fi
    for extra in "$@"; do
        if [ ! -e "$venv/stamp-$version-$extra" ]; then
            install_package "$root[$extra]" || return
            touch "$venv/stamp-$version-$extra"
        fi
    done
    export PATH=$venv/bin:$PATH
}
