#!/usr/bin/env python3
"""On a GPU machine: times the kernels of a folder, or counts them with Nsight Compute, and prints CSV.

    record.py times ladders       each kernel as minicuc and nvcc build it, among launches of itself
    record.py counters ladders    the second launch of minicuc's build, with the caches as the first left them

It talks to the driver itself, so that no figure passes through minicu's runtime.
"""

import csv
import ctypes
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from ctypes import byref, c_size_t, c_uint64, c_void_p
from pathlib import Path
from statistics import median

from ladders import COMPILERS, HERE, all_launches, compile_source

PROGRAMS = Path(os.environ.get("MINICU_BIN", HERE.parents[1] / "build" / "bin"))
TYPES = {"u8": ctypes.c_uint8, "i32": ctypes.c_int32, "u32": ctypes.c_uint32, "f32": ctypes.c_float,
         "f64": ctypes.c_double, "f16": ctypes.c_uint16}  # halves can only be zeros
ROUNDS, LAUNCHES_PER_ROUND = 3, 6
BALLAST_BYTES = 1 << 30
NUM_REGS = 4  # the driver's number for that attribute of a kernel

COUNTERS = {
    "instructions": ["smsp__inst_executed.sum"],
    "shared_wavefronts": [f"l1tex__data_pipe_lsu_wavefronts_mem_shared_op_{op}.sum" for op in ("ld", "st")],
    "l2_sectors": [f"lts__t_sectors_srcunit_tex_op_{op}.sum" for op in ("read", "write", "atom", "red")],
    "dram_bytes_read": ["dram__bytes_read.sum"],
    "dram_bytes_written": ["dram__bytes_write.sum"],
}


class Gpu:
    def __init__(self, folder):
        self.driver, self.folder, self.modules = ctypes.CDLL("libcuda.so.1"), folder, {}
        self.call("cuInit", 0)
        self.call("cuCtxSetCurrent", self.make("cuDevicePrimaryCtxRetain", 0))
        self.ballast = self.make("cuMemAlloc_v2", c_size_t(BALLAST_BYTES))
        self.events = [self.make("cuEventCreate", 0) for _ in range(2)]
        self.buffers = []

    def call(self, function, *arguments):
        result = getattr(self.driver, function)(*arguments)
        if result != 0:
            sys.exit(f"{function} failed with {result}")

    def make(self, function, *arguments):
        handle = c_void_p()
        self.call(function, byref(handle), *arguments)
        return handle

    def kernel(self, stem, compiler, name):
        path = self.folder / f"{stem}.{compiler}.ptx"
        if path not in self.modules:
            self.modules[path] = self.make("cuModuleLoadData", path.read_bytes())
        return self.make("cuModuleGetFunction", self.modules[path], name.encode())

    def launch(self, kernel, grid, block, values):
        sides = [int(side) for shape in (grid, block) for side in (shape + ",1,1").split(",")[:3]]
        pointers = (c_void_p * len(values))(*map(ctypes.addressof, values))
        self.call("cuLaunchKernel", kernel, *sides, 0, None, pointers, None)

    def argument(self, position, spec):
        name, value, *count = spec.split(":")
        kind, size = TYPES[name], ctypes.sizeof(TYPES[name])
        if not count:
            return kind(float(value) if name[0] == "f" else int(value))
        length = int(count[0])
        buffer = self.make("cuMemAlloc_v2", c_size_t(length * size))
        self.buffers.append(buffer)
        if value == "zeros":
            self.call("cuMemsetD8_v2", buffer, 0, c_size_t(length * size))
        else:
            values = [buffer, c_uint64(length), c_uint64(position), ctypes.c_int(size), ctypes.c_int(name[0] == "f")]
            self.launch(self.kernel("fill", "minicuc", "fill"), "1024", "256", values)
        return buffer

    def arguments(self, launch):
        while self.buffers:
            self.call("cuMemFree_v2", self.buffers.pop())
        return [self.argument(position, spec) for position, spec in enumerate(launch.arguments)]

    def microseconds(self, kernel, launch, values):
        # Filling the ballast keeps the GPU busy while the launches are queued, and two of them warm its caches again.
        self.call("cuMemsetD8Async", self.ballast, 0, c_size_t(BALLAST_BYTES), None)
        for turn in range(2 + LAUNCHES_PER_ROUND):
            if turn == 2:
                self.call("cuEventRecord", self.events[0], None)
            self.launch(kernel, launch.grid, launch.block, values)
        self.call("cuEventRecord", self.events[1], None)
        self.call("cuEventSynchronize", self.events[1])
        milliseconds = ctypes.c_float()
        self.call("cuEventElapsedTime", byref(milliseconds), *self.events)
        return milliseconds.value * 1000 / LAUNCHES_PER_ROUND


def build(launches, compilers, folder):
    jobs = [(source, compiler) for source in {launch.source for launch in launches} for compiler in compilers]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda job: compile_source(*job, PROGRAMS, folder), jobs + [(HERE / "fill.mcu", "minicuc")]))


def print_times(launches, folder):
    build(launches, COMPILERS, folder)
    gpu = Gpu(folder)
    print("kernel,compiler,microseconds,registers")
    for launch in launches:
        values = gpu.arguments(launch)
        for compiler in COMPILERS:
            kernel, registers = gpu.kernel(launch.source.stem, compiler, launch.kernel), ctypes.c_int()
            gpu.call("cuFuncGetAttribute", byref(registers), NUM_REGS, kernel)
            time = median(gpu.microseconds(kernel, launch, values) for _ in range(ROUNDS))
            print(f"{launch.name},{compiler},{time:.2f},{registers.value}", flush=True)


def launch_for_nsight(launches, folder):
    gpu = Gpu(folder)
    for launch in launches:
        kernel, values = gpu.kernel(launch.source.stem, "minicuc", launch.kernel), gpu.arguments(launch)
        gpu.launch(kernel, launch.grid, launch.block, values)
        gpu.call("cuProfilerStart")
        gpu.launch(kernel, launch.grid, launch.block, values)
        gpu.call("cuCtxSynchronize")
        gpu.call("cuProfilerStop")


def print_counters(launches, name, folder):
    build(launches, ["minicuc"], folder)
    metrics = ",".join(counter for counters in COUNTERS.values() for counter in counters)
    command = ["ncu", "--clock-control", "none", "--cache-control", "none", "--replay-mode", "application",
               "--profile-from-start", "off", "--print-units", "base", "--csv", "--page", "raw", "--metrics", metrics,
               sys.executable, __file__, "launch", name, str(folder)]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    _, *rows = csv.DictReader(line for line in output.splitlines() if line.startswith('"'))  # the first has the units
    print("kernel", *COUNTERS, sep=",")
    for launch, row in zip(launches, rows, strict=True):
        sums = (sum(float(row[counter].replace(",", "")) for counter in counters) for counters in COUNTERS.values())
        print(launch.name, *map(round, sums), sep=",")


def main(task, name, built=None):
    launches = all_launches((name,))
    with tempfile.TemporaryDirectory() as folder:
        if task == "times":
            print_times(launches, Path(folder))
        elif task == "counters":
            print_counters(launches, name, Path(folder))
        else:
            launch_for_nsight(launches, Path(built))


if __name__ == "__main__":
    main(*sys.argv[1:])
