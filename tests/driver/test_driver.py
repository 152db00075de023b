"""The GPU device against a stand-in driver (stand_in.c), which the variable STAND_IN names."""

from __future__ import annotations

import os
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "run"))
from support import BIN, ONE_THREAD, Case

OLD_GPUS = ({"STAND_IN_SM": "61"}, {"STAND_IN_VERSION": "9000"}, {"STAND_IN_FAIL": "cuModuleLoadDataEx:222"})
PROGRAM = """\
#include <cstdio>
__global__ void one(int *out) { *out = 1; }
int main() {
    int *out;
    printf("%s ", cudaGetErrorName(cudaMallocManaged(&out, sizeof *out)));
    *out = 0;
    printf("%s ", cudaGetErrorName(cudaMemPrefetchAsync(out, sizeof *out, {cudaMemLocationTypeDevice, 0}, 0, 0)));
    cudaGetLastError();
    one<<<1, 1>>>(out);
    printf("%s ", cudaGetErrorName(cudaGetLastError()));
    cudaDeviceSynchronize();
    printf("%d\\n", *out);
}
"""


class Driver(Case):
    SOURCE = """\
__global__ void one(float *out) { out[threadIdx.x] = 1; }
__device__ int flag;
"""

    def environment(self, **variables: str) -> dict[str, str]:
        return super().environment(**{"MINICU_DEVICE": "gpu", "MINICU_LIBCUDA": os.environ["STAND_IN"], **variables})

    def falls_back(self, says: str, **variables: str) -> None:
        """The GPU is refused with that message, and `auto` takes the CPU."""
        self.assertEqual(self.launch("one", code=2, says=says, **variables).report["status"], "environment")
        self.launch("one", "--device", "auto", "--expect", "out=1", says="device: cpu", **variables)

    def test_auto(self) -> None:
        report = self.launch("one", "--device", "auto", says="device: gpu:0 (Stand-in A)").report
        self.assertEqual((report["device"], report["time_ms"]), ("gpu", 0.25))
        for flag in ("--check", "--profile", "--max-steps=1000"):
            self.launch("one", "--device", "auto", flag, says="device: cpu")

    def test_several_gpus(self) -> None:
        listing = self.minicurun("--list-devices", STAND_IN_GPUS="3").stdout
        self.assertRegex(listing, r"^cpu .*\ngpu:0 +Stand-in A, sm_75.*\ngpu:1 .*\ngpu:2 +Stand-in C, sm_77.*\n$")
        self.launch("one", "--device", "gpu:2", says="gpu:2 (Stand-in C)", STAND_IN_GPUS="3")
        self.launch("one", "--device", "gpu:3", code=2, says="has 3 GPUs", STAND_IN_GPUS="3")

    def test_no_usable_gpu(self) -> None:
        self.falls_back("finds no device (CUDA_ERROR_NO_DEVICE", STAND_IN_GPUS="0")
        self.falls_back("stub", STAND_IN_FAIL="cuInit:34")
        self.falls_back("code 46", STAND_IN_FAIL="cuDevicePrimaryCtxRetain:46")
        self.falls_back("lacks the function cuLaunchKernel", MINICU_LIBCUDA=os.environ["STAND_IN_WITHOUT_LAUNCH"])
        self.falls_back("cannot load", MINICU_LIBCUDA="./k.ptx")

    def test_function_that_few_runs_need(self) -> None:
        self.launch("one", "--arg", "flag=1", code=2, says="lacks the function cuModuleGetGlobal_v2")

    def test_old_gpu(self) -> None:
        message = "is for sm_75, but gpu:0 (Stand-in A) is only sm_61; compile with -arch=sm_61"
        self.launch("one", code=2, says=message, STAND_IN_SM="61")
        self.minicurun("k.mcu", *ONE_THREAD, STAND_IN_SM="61")

    def test_auto_passes_over_an_old_gpu(self) -> None:
        for variables in OLD_GPUS:
            outcome = self.launch("one", "--device", "auto", "--expect", "out=1", **variables)
            self.assertIn("note: running on the CPU device, since", outcome.stderr)
            self.assertEqual(outcome.report["device"], "cpu")

    def test_a_program_gets_the_codes_of_the_driver(self) -> None:
        subprocess.run([BIN / "minicuc", self.write("p.cu", PROGRAM), "-o", "p"], cwd=self.folder, check=True)
        refused = self.minicurun("./p", STAND_IN_FAIL="cuMemPrefetchAsync:101", says="warning: cudaMemPrefetchAsync")
        self.assertEqual(refused.stdout, "cudaSuccess cudaErrorInvalidDevice cudaSuccess 0\n")
        old = self.minicurun("./p", STAND_IN_SM="61", says="is only sm_61")
        self.assertEqual(old.stdout, "cudaSuccess cudaSuccess cudaErrorNoKernelImageForDevice 0\n")
        for variables in OLD_GPUS:
            outcome = self.minicurun("./p", "--device", "auto", says="running on the CPU device, since", **variables)
            self.assertEqual(outcome.stdout, "cudaSuccess cudaSuccess cudaSuccess 1\n")

    def test_native_architecture(self) -> None:
        def compile_with(**variables: str) -> subprocess.CompletedProcess[str]:
            command = [str(BIN / "minicuc"), "k.mcu", "-arch=native", "-o", "-"]
            env = self.environment(**variables)
            return subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True, check=False)

        self.assertIn(".target sm_86", compile_with(STAND_IN_SM="86").stdout)
        self.assertIn("GPU", compile_with(STAND_IN_GPUS="0").stderr)

    def test_old_driver(self) -> None:
        message = "PTX 6.4, which is too new for this driver, of CUDA 10.0"
        self.launch("one", code=2, says=message, STAND_IN_VERSION="10000")
        self.launch("one", STAND_IN_VERSION="10010")
        self.launch("one", code=2, says="-arch", STAND_IN_FAIL="cuModuleLoadDataEx:222")

    def test_refused_ptx(self) -> None:
        report = self.launch("one", code=1, says="the stand-in's log", STAND_IN_FAIL="cuModuleLoadDataEx:218").report
        self.assertEqual((report["status"], report["findings"][0]["line"]), ("compile-error", 12))
        self.assertIn("CUDA_ERROR_INVALID_PTX", report["findings"][0]["message"])

    def test_ptx_reaches_the_driver_as_ascii(self) -> None:
        self.minicurun(self.write("noted.ptx", "// café\n" + (self.folder / "k.ptx").read_text()), *ONE_THREAD)

    def test_limits(self) -> None:
        self.launch("one", code=2, says="CUDA_ERROR_OUT_OF_MEMORY", STAND_IN_FAIL="cuMemAlloc_v2:2")
        self.launch("one", "--block", "513", code=2, says="limit of 512 that 'one' has, from its use of registers")
        self.launch("one", "--shared", "49153", code=2, says="limit of 49152")

    def test_no_failure_passes_in_silence(self) -> None:
        for function in (
            "cuDeviceGetCount cuDeviceGet cuDeviceGetName cuDeviceTotalMem_v2 cuCtxSetCurrent cuModuleLoadDataEx "
            "cuModuleGetFunction cuFuncGetAttribute cuMemAlloc_v2 cuMemcpyHtoD_v2 cuEventCreate cuEventRecord "
            "cuLaunchKernel cuStreamQuery cuStreamSynchronize cuEventElapsedTime cuMemcpyDtoH_v2"
        ).split():
            with self.subTest(function):
                self.launch("one", code=2, says="CUDA_ERROR_UNKNOWN", STAND_IN_FAIL=f"{function}:999")

    def test_sticky_fault(self) -> None:
        kinds = {700: "out-of-bounds", 716: "misaligned", 710: "assert", 714: "stack-overflow", 719: "trap"}
        for code, kind in kinds.items():
            outcome = self.launch("one", "--save", "out=o.txt", code=1, STAND_IN_KERNEL=f"fault:{code}")
            (finding,) = outcome.report["findings"]
            self.assertEqual((finding["kind"], finding["kernel"], finding["count"]), (kind, "one", 1))
            self.assertFalse((self.folder / "o.txt").exists())

    def test_endless_kernel(self) -> None:
        # The runtime must leave alone all that a runaway kernel may be using.
        variables = {"STAND_IN_KERNEL": "endless", "ASAN_OPTIONS": "detect_leaks=0"}
        outcome = self.launch("one", "--timeout", "0.2", code=1, **variables)
        self.assertEqual(outcome.report["status"], "timeout")

    def test_guard_zones(self) -> None:
        self.launch("one", "--block", "4", code=2, says="--arg out=zeros:12", STAND_IN_KERNEL="store:9:0")
        self.launch("one", "--block", "4", code=1, says="writes out[-2]", STAND_IN_KERNEL="store:-2:0")
        self.launch("one", "--block", "4", "--expect", "out=0,0,0,1", STAND_IN_KERNEL="store:3:3f800000")

    def test_compare(self) -> None:
        self.assertIn("out is identical", self.launch("one", "--compare", STAND_IN_KERNEL="store:0:3f800000").stdout)
        close = self.launch("one", "--compare", STAND_IN_KERNEL="store:0:3f800002")
        self.assertIn("out[0]: cpu 1, gpu 1.0000002 (2 ulps)", close.stdout)
        apart = self.launch("one", "--compare", "--block", "3", code=1, STAND_IN_KERNEL="store:0:3f800000")
        self.assertEqual((apart.report["status"], apart.report["compare"][0]["first"]), ("wrong-result", 1))


if __name__ == "__main__":
    unittest.main()
