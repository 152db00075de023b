#!/usr/bin/env bash
# Carries out the exercises of docs/extending.md and docs/passes.md in a copy of the source.
#
# Usage: exercises.sh apply|build. The first only checks that the diffs still fit.
set -euo pipefail
source=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

tar -C "$source" --anchored --exclude='./build*' --exclude='./.*' -cf - . | tar -C "$scratch" -xf -
cd "$scratch"
# shellcheck disable=SC2016 # the backquotes are Markdown's
sed -n '/^```diff$/,/^```$/{/^```/!p;}' docs/extending.md docs/passes.md | patch -p1 --fuzz=0
[[ $(find tests/{sema,codegen}/exercises -name '*.mcu' | wc -l) -eq 5 ]]
[[ $1 == build ]] || exit 0

cmake -S . -B build -DMINICU_WERROR=ON -DMINICU_TESTS=OFF --log-level=WARNING
cmake --build build --parallel "$(getconf _NPROCESSORS_ONLN)" --target minicuc >/dev/null
ln -s "$MINICU_BIN/minicurun" build/bin/
python3 tests/harness/run.py --bin build/bin tests/{sema,codegen}/exercises
"$MINICU_BIN/minicugrade" --timeout 300 -- build/bin/minicuc -O0 --passes=promote,find-uniform,hoist
