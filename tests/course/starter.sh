#!/usr/bin/env bash
# Follows the starter's README in a copy of its folder.
#
# Usage: starter.sh LLVM_CONFIG
set -euo pipefail
starter=$(cd "$(dirname "$0")/../../course/starter" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
PATH=$MINICU_BIN:$PATH
cp -r "$starter" "$scratch/mycc"
cd "$scratch/mycc"

launcher=$(wc -l <launch.c)
compiler=$(($(cat ./*.[chly] CMakeLists.txt | wc -l) - launcher))
echo "the compiler has $compiler lines, and the launcher $launcher"
((compiler <= 800 && launcher <= 100))

eval "$(minicuc --env)"
cmake -S . -B build -DLLVM_CONFIG="$1" -DCMAKE_C_FLAGS=-Werror >/dev/null
cmake --build build >/dev/null
build/mycc vecadd.mcu -o vecadd.ptx
[[ $(build/launch vecadd.ptx) == "c = 0, 3, 6, ..., 2997" ]]

minicugrade --timeout 300 --level 2 -- build/mycc
minicugrade --timeout 300 --only vecadd -- build/mycc --ir
code=0
minicugrade --timeout 300 --only level3/valid/for_loop -- build/mycc >level3.txt || code=$?
((code == 1))
grep -F 'level 3: 0 of 1 passed' level3.txt
