#!/bin/sh
# Builds the wheel, and repairs it so that it carries the codecs.
# Arguments: the virtual environment with the tools, the source as pip names it, and the wheel's folder.
set -eu
tools=$(cd "$1" && pwd)/bin
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

python=$("$(dirname "$0")/pythons.sh" "$1" | head -n 1)
if [ -z "$python" ]; then
    python=$tools/python
    echo "The stable ABI needs Python 3.12 or later, and none was found: this wheel is for 3.11 alone."
fi
"$tools/pip" --python "$python" wheel --quiet --no-deps --wheel-dir "$work" "$2"
PATH=$tools:$PATH auditwheel repair --wheel-dir "$3" "$work"/*.whl 2>"$work/log" ||
    { cat "$work/log" >&2; exit 1; }
ls "$3"/*.whl
