#!/bin/sh
# Checks all C and C++ against .clang-format, .clang-tidy and the order of the folders, all
# Python with Ruff, and the Python package's types.
# Arguments: a configured build folder, how many files to check at once, and the virtual environment.
set -eu
cd "$(dirname "$0")/.."

folders="include src apps examples python tests bench web"
sources() {
    find $folders -name node_modules -prune -o -name 'build*' -type d -prune -o \
        \( -name '*.c' -o -name '*.cpp' -o -name '*.h' \) -print
}

"$3/bin/ruff" check --no-cache --quiet
"$3/bin/ruff" format --no-cache --quiet --check
"$3/bin/mypy" --cache-dir "$1/mypy"

sources | xargs clang-format --dry-run --Werror
sources | xargs python3 scripts/check_layers.py
sources | grep -v -e '\.h$' -e '^web/' | xargs -n 4 -P "$2" clang-tidy --quiet -p "$1" \
    --extra-arg=-fno-caret-diagnostics
clang-tidy --quiet web/wasm/*.c -- -fno-caret-diagnostics -Iinclude -Isrc -msimd128 \
    --target=wasm32-unknown-emscripten --sysroot="$(em-config CACHE)/sysroot"
