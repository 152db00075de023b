#!/usr/bin/env bash
# Compiles the sweep's kernels and runs them. Usage: sweep.sh MATH_SWEEP DEVICE COUNT [FUNCTION]
set -euo pipefail
sweep=$1
shift
if [ "$1" = gpu ] && [[ $("$MINICU_BIN/minicurun" --list-devices) != *gpu:* ]]; then
    exit 77
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$sweep" source >"$scratch/sweep.mcu"
"$MINICU_BIN/minicuc" "$scratch/sweep.mcu" -o "$scratch/sweep.ptx"
"$sweep" "$scratch/sweep.ptx" "$@"
