# Cross-builds for 64-bit ARM Linux with Debian's compiler, and runs the tests under qemu.
# CMAKE_FIND_ROOT_PATH names a folder that holds the target's Jansson, libpng and zlib.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++) # for the host half of the whole programs that the tests build

# qemu keeps a record of each page that is reserved, so a small address space starts the CPU device far sooner.
set(CMAKE_CROSSCOMPILING_EMULATOR env QEMU_LD_PREFIX=/usr/aarch64-linux-gnu QEMU_RESERVED_VA=16G qemu-aarch64)

set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
