#!/bin/sh
# Proves each way of getting glpick, outside the checkout, by picking with a small program.
# Arguments: a finished build folder, and how many files to compile at once.
set -eu
source=$(cd "$(dirname "$0")/../.." && pwd)
build=$(cd "$1" && pwd)
jobs=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$source/tests/install/consumer" "$work/consumer"
cd "$work"
strict="-Wall -Wextra -pedantic -Werror"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

quietly() {
    "$@" >log 2>&1 || { cat log >&2; fail "$*"; }
}

picks() {
    [ "$("$@" consumer/sail.gltf)" = "sail at 2.5" ] || fail "$* does not pick"
}

needs_soname() {
    readelf -d "$1" | grep -q 'NEEDED.*\[libglpick\.so\.1\]'
}

has_programs() {
    "$1/bin/glpick" pick consumer/sail.gltf 400,300 | grep -q sail || fail "$1's glpick"
    quietly "$1/bin/glpick-view" --help
    grep -q '^\.TH GLPICK' "$1/share/man/man1/glpick.1" || fail "$1's manual page"
}

echo "cmake --install, to a folder that is then moved"
quietly cmake --install "$build" --prefix "$work/elsewhere"
mv elsewhere prefix
has_programs prefix
libraries=$(dirname "$(find "$work/prefix" -name libglpick.a)")

echo "Each library exports what the headers declare, and nothing else"
cc -E -P -Iprefix/include prefix/include/glpick/*.h | tr '\n;' ' \n' | grep visibility |
    grep -o 'gp_[a-z0-9_]*(' | tr -d '(' | sort -u >declared
[ -s declared ] || fail "no declarations were found"
nm -D --defined-only -j "$libraries/libglpick.so" | sort | diff declared - || fail "libglpick.so"
nm -g --defined-only -j "$libraries/libglpick.a" | sort | diff declared - || fail "libglpick.a"
if readelf -d "$libraries/libglpick.so" | grep 'NEEDED.*GL'; then fail "it links GL"; fi

echo "Each header compiles alone, as C11 and as C++"
for header in prefix/include/glpick/*.h; do
    echo "#include <glpick/$(basename "$header")>" >"$(basename "$header" .h).only"
done
for compiler in "gcc -xc -std=c11" "clang -xc -std=c11" "g++ -xc++ -std=c++11" \
    "clang++ -xc++ -std=c++20"; do
    quietly $compiler $strict -fsyntax-only -Iprefix/include ./*.only
done

echo "find_package, shared and static"
quietly cmake -G Ninja -S consumer -B found -DCMAKE_PREFIX_PATH="$work/prefix"
quietly cmake --build found
picks found/consumer
picks found/static
needs_soname found/consumer || fail "glpick::glpick is not libglpick.so.1"
if needs_soname found/static; then fail "glpick::static is shared"; fi

echo "pkg-config, shared from C++ and static from C"
export PKG_CONFIG_PATH="$libraries/pkgconfig"
quietly c++ $strict -xc++ consumer/main.c -o shared $(pkg-config --cflags --libs glpick)
picks env LD_LIBRARY_PATH="$libraries" ./shared
quietly cc consumer/main.c -o static \
    $(pkg-config --cflags --libs --static glpick | sed 's/-lglpick/-l:libglpick.a/')
picks ./static

echo "The .deb"
quietly cpack --config "$build/CPackConfig.cmake" -B packages
dpkg-deb --extract packages/glpick_*.deb unpacked
has_programs unpacked/usr
picks env LD_LIBRARY_PATH="$(dirname "$(find unpacked -name libglpick.so.1)")" ./shared
for package in libc6 libspng0 libglfw3 libegl1; do
    dpkg-deb --field packages/glpick_*.deb Depends | grep -q $package || fail "no $package in Depends"
done

echo "FetchContent, from a repository of the working tree"
mkdir repository
tar -C "$source" -c CMakeLists.txt cmake include src | tar -C repository -x
quietly git -C repository init -b main
quietly git -C repository add .
quietly git -C repository -c user.name=test -c user.email= -c commit.gpgsign=false commit -m Test
quietly cmake -G Ninja -S consumer -B fetched -DGLPICK_URL="file://$work/repository" \
    -DCMAKE_BUILD_TYPE=Unoptimised
quietly cmake --build fetched -j "$jobs"
picks fetched/consumer
