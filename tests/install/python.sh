#!/bin/sh
# Proves `pip install` of the repaired wheel and of a git URL, outside the checkout.
# Arguments: the virtual environment with the tools, and how many files to compile at once.
set -eu
source=$(cd "$(dirname "$0")/../.." && pwd)
venv=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Arguments: a Python, a new environment's name, and what to install into it.
prove() {
    "$1" -m venv --without-pip "$2"
    "$venv/bin/pip" --python "$2/bin/python" install --quiet --no-compile "$3"
    "$2/bin/python" -I "$source/tests/install/use_package.py" "$source/examples/windmill.glb" ||
        fail "the package in $2"
}

# Unoptimised, and through a compiler cache, so that the library is compiled once and quickly.
export SKBUILD_CMAKE_BUILD_TYPE=Unoptimised SKBUILD_BUILD_DIR=build CMAKE_BUILD_PARALLEL_LEVEL="$2"
export CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache
export TMPDIR="$work" CCACHE_BASEDIR="$work" CCACHE_DIR="${CCACHE_DIR:-$venv-ccache}"
export PIP_DISABLE_PIP_VERSION_CHECK=1
unset PYTHONPATH

mkdir repository
tar -C "$source" -c --exclude __pycache__ CMakeLists.txt LICENSE pyproject.toml docs/python.md \
    apps cmake examples include python src | tar -C repository -x
git -C repository init --quiet -b main
git -C repository add .
git -C repository -c user.name=test -c user.email= -c commit.gpgsign=false commit --quiet -m Test
url=git+file://$work/repository

echo "The wheel"
"$source/scripts/wheel.sh" "$venv" "$url" dist
pythons=$("$source/scripts/pythons.sh" "$venv")
[ -z "$pythons" ] || ls dist/*-cp312-abi3-manylinux*.whl >/dev/null || fail "the wheel's tags"
for python in ${pythons:-$venv/bin/python}; do
    echo "pip install of the wheel, on $("$python" --version)"
    rm -rf wheel
    prove "$python" wheel dist/*.whl
done
for program in wheel/lib/*/site-packages/glpick/_native*.so wheel/lib/*/site-packages/glpick/bin/glpick; do
    for codec in spng turbojpeg webp zstd draco; do
        ldd "$program" | grep -q "lib$codec-.*glpick\.libs" || fail "$program does not carry $codec"
    done
done

echo "pip install of a git URL, on $("$venv/bin/python" --version)"
prove "$venv/bin/python" git "$url"
