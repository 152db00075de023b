#!/usr/bin/env bash
# Builds one fuzz target with Clang, ASan and UBSan, and runs it: run.sh NAME [SECONDS] [libFuzzer's flags]
# The corpus grows in build/fuzz/corpus/NAME, and an input that fails is saved in build/fuzz/findings.
set -euo pipefail

name=${1:?usage: run.sh NAME [SECONDS] [FLAGS]}
seconds=${2:-900}
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$root/build/fuzz
clang=${CC:-$(command -v clang-22 || command -v clang)}

cmake -S "$root" -B "$build" -DMINICU_FUZZ=ON -DMINICU_SANITIZE=address,undefined -DCMAKE_BUILD_TYPE=Fuzz \
    -DCMAKE_C_COMPILER="$clang" -DCMAKE_C_FLAGS="-O1 -g" >/dev/null
cmake --build "$build" --target "fuzz_$name" >&2

flags=(-max_total_time="$seconds" -max_len=4096 -timeout=25 -rss_limit_mb=3072 -print_final_stats=1)
if [[ -f $root/tests/fuzz/$name.dict ]]; then
    flags+=(-dict="$root/tests/fuzz/$name.dict")
fi
mkdir -p "$build/findings"
cd "$build/findings"
ulimit -s 262144 # the stack that minicuc gives its stages
exec "$build/bin/fuzz_$name" "${flags[@]}" "${@:3}" "$build/corpus/$name"
