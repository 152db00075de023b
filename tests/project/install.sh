#!/usr/bin/env bash
# Installs minicu outside the checkout, and uses it there as a user would.
#
# Usage: install.sh BUILD tree|packages|fetch
set -euo pipefail
build=$1 here=$(cd "$(dirname "$0")" && pwd)
source=$(cd "$here/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
set -E

use_programs() {
    local prefix=$1
    "$prefix/bin/minicuc" "$prefix/share/doc/minicu/samples/vecadd.mcu" -o vecadd.ptx
    "$prefix/bin/minicurun" vecadd.ptx --grid 2 --block 2 --expect c=0,2,4,6
    "$prefix/bin/minicugrade" --only vecadd -- "$prefix/bin/minicuc"
    echo '#include <stdio.h>
          __global__ void hello() { printf("thread %d\n", threadIdx.x + 7); }
          int main() { hello<<<1, 1>>>(); return cudaDeviceSynchronize(); }' >hello.cu
    "$prefix/bin/minicuc" hello.cu -o hello -v 2>commands
    [[ $(./hello) == "thread 7" && $(<commands) != *"$build"* ]]
    (eval "$("$prefix/bin/minicuc" --env)" && nvcc -c hello.cu && c++ hello.o -lcudart -o hello && [[ $(./hello) == "thread 7" ]])
}

use_from_cmake() {
    cmake -S "$here/user" -B user -DSAMPLES="$source/samples" "$@"
    cmake --build user --parallel "$(getconf _NPROCESSORS_ONLN)" --target version launch
    [[ $(user/version) == *" on cpu" ]]
}

case $2 in
tree)
    cmake --install "$build" --prefix first >/dev/null
    mv first "moved here"
    prefix="$scratch/moved here"
    use_programs "$prefix"
    use_from_cmake -DCMAKE_PREFIX_PATH="$prefix"

    mv "$prefix" plain # pkg-config's output cannot carry a space
    if command -v pkg-config >/dev/null; then
        read -ra flags < <(PKG_CONFIG_PATH=plain/lib/pkgconfig pkg-config --cflags --libs minicu)
        cc "$here/user/version.c" "${flags[@]}" -o version
        [[ $(./version) == *" on cpu" ]]
    fi
    grep -qF '\fB\-\-max\-steps N\fR' plain/share/man/man1/minicurun.1
    grep -qF '\fB\-fsyntax\-only\fR' plain/share/man/man1/minicuc.1
    # shellcheck disable=SC1091
    source plain/share/bash-completion/completions/minicurun
    _minicu plain/bin/minicurun --prof ""
    [[ ${COMPREPLY[*]} == --profile ]]
    ;;
packages)
    cpack --config "$build/CPackConfig.cmake" -B packages
    mkdir tar && tar -xf packages/*.tar.gz -C tar --strip-components=1
    use_programs "$scratch/tar"
    if command -v dpkg >/dev/null; then
        dpkg -x packages/*.deb deb
        use_programs "$scratch/deb/usr"
        [[ ! $(dpkg -f packages/*.deb Depends) =~ llvm|flex|bison|cuda ]]
    fi
    ;;
fetch)
    use_from_cmake -DFETCH_FROM="file://$source" -DFETCH_TAG="$(git -C "$source" rev-parse HEAD)"
    ;;
esac
