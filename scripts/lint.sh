#!/bin/sh
# Checks all C and C++ against .clang-format, .clang-tidy and the order of the folders.
# Arguments: a configured build folder, and how many files to check at once.
set -eu
cd "$(dirname "$0")/.."

folders="include src apps examples tests bench web"
sources() {
    find $folders -name node_modules -prune -o -name 'build*' -type d -prune -o \
        \( -name '*.c' -o -name '*.cpp' -o -name '*.h' \) -print
}

sources | xargs clang-format --dry-run --Werror
sources | xargs python3 scripts/check_layers.py
sources | grep -v -e '\.h$' -e '^web/' | xargs -n 4 -P "$2" clang-tidy --quiet -p "$1" \
    --extra-arg=-fno-caret-diagnostics
clang-tidy --quiet web/wasm/*.c -- -fno-caret-diagnostics -Iinclude -msimd128 \
    --target=wasm32-unknown-emscripten --sysroot="$(em-config CACHE)/sysroot"
