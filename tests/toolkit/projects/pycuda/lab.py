"""The recipe of docs/toolkit.md, and PyCUDA's other ways to reach a kernel."""
import numpy
import pycuda.autoinit  # noqa: F401
import pycuda.driver as cuda
from pycuda.compiler import SourceModule

module = SourceModule("""
__constant__ float offset = 0;
__global__ void twice(float *a) { a[threadIdx.x] = 2 * a[threadIdx.x] + offset; }
""")
twice = module.get_function("twice")
a = numpy.arange(4, dtype=numpy.float32)
twice(cuda.InOut(a), block=(4, 1, 1))
print(a)

cuda.memcpy_htod(module.get_global("offset")[0], numpy.float32([0.5]))
on_device = cuda.to_device(a)
stream = cuda.Stream()
twice.prepare("P").prepared_async_call((1, 1), (4, 1, 1), stream, on_device)
stream.synchronize()
print(cuda.from_device_like(on_device, a))
