#!/bin/sh
# Fuzzes loading, posing and picking under ASan and UBSan. Needs clang and libclang-rt-dev.
#
#     tests/fuzz/run.sh [SECONDS [LIBFUZZER OPTIONS...]]
#
# An input that fails is left in build/fuzz/failures. Its fix comes with a test, often one more
# row in tests/core/broken.c.
set -eu
cd "$(dirname "$0")/../.."
seconds=${1:-1200}
[ $# -eq 0 ] || shift
build=build/fuzz
flags="-O1 -g1 -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp"

CC=clang CXX=clang++ cmake -G Ninja --log-level=WARNING -B $build -DGLPICK_FUZZ=ON \
    -DGLPICK_SANITIZE=address,undefined -DGLPICK_RENDER=OFF -DGLPICK_APPS=OFF -DGLPICK_INSTALL=OFF \
    -DCMAKE_BUILD_TYPE=Fuzz -DCMAKE_C_FLAGS_FUZZ="$flags" -DCMAKE_CXX_FLAGS_FUZZ="$flags"
cmake --build $build -j "${JOBS:-2}" --target fuzz_target
mkdir -p $build/corpus $build/failures

# The loader's own words make the dictionary.
grep -ohE '"[A-Za-z_][A-Za-z0-9_/]+"' src/gltf/*.c src/model/*.c | sort -u >$build/words

GLPICK_SAMPLE=$build/corpus/sample.glb exec $build/tests/fuzz/fuzz_target -max_total_time="$seconds" \
    -max_len=12000 -len_control=0 -timeout=10 -malloc_limit_mb=100 -dict=$build/words -print_final_stats=1 \
    -artifact_prefix=$build/failures/ "$@" $build/corpus tests/fuzz/seeds
