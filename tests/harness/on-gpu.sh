#!/usr/bin/env bash
# Runs the kernel tests on a GPU from prebuilt binaries: it needs Python 3 and the driver, but no Flex, Bison or LLVM.
# They run from minicuc's PTX, and then from nvcc's (where it is installed, or its PTX is cached beside BIN), which is
# what confirms the values that the tests expect.
#
# Usage: tests/harness/on-gpu.sh BIN [TEST_OR_FOLDER...], where BIN holds minicuc, minicurun and minicurun-batch
set -u
here=$(dirname "$0")
bin=${1:?usage: on-gpu.sh BIN [TEST_OR_FOLDER...]}
shift
[ $# -gt 0 ] || set -- "$here/../kernels"

python3 "$here/run.py" --bin "$bin" --batch --mode gpu "$@"
ours=$?
python3 "$here/run.py" --bin "$bin" --batch --mode nvcc-gpu "$@"
[ $? -ne 1 ] || exit 1
exit $ours
