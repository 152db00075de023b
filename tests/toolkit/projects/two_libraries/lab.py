"""Two libraries, each with its own static runtime, pass device memory from one to the other, and come and go."""
import _ctypes
import ctypes
import sys


def produce(n):
    producer = ctypes.CDLL("./libproducer.so")
    producer.produce.restype = ctypes.c_void_p
    return producer, ctypes.c_void_p(producer.produce(n))


first = ctypes.CDLL("./libconsumer.so") if len(sys.argv) > 1 else None
for n in (4, 100):
    producer, memory = produce(n)
    consumer = ctypes.CDLL("./libconsumer.so")
    print(n, consumer.consume(memory, n))
    _ctypes.dlclose(producer._handle)
    _ctypes.dlclose(consumer._handle)
if first:
    _ctypes.dlclose(first._handle)
