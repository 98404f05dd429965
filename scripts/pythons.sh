#!/bin/sh
# Lists the Pythons that can build and load a stable-ABI wheel, which are 3.12 and later.
# Debian 12 has none, so it also looks in pyenv, and else has micromamba make one.
# Argument: the virtual environment, beside which that one goes.
set -eu

check='import os, sys, sysconfig
headers = os.path.exists(sysconfig.get_path("include") + "/Python.h")
if sys.version_info >= (3, 12) and headers and not sysconfig.get_config_var("Py_GIL_DISABLED"):
    print(sys.version_info.minor, sys.executable)'
made=$1-3.12

usable() {
    for python in python3 python3.12 python3.13 python3.14 "$made/bin/python" \
        "${PYENV_ROOT:-$HOME/.pyenv}"/versions/3.1[2-9]*/bin/python; do
        "$python" -c "$check" 2>/dev/null || true
    done | sort -nu | cut -d ' ' -f 2-
}

if [ -z "$(usable)" ] && [ -z "${GLPICK_NO_INSTALL:-}" ] && command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$(realpath -m "$made")" -c conda-forge python=3.12 >&2
fi
usable
