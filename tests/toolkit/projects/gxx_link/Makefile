# As a course writes one: nvcc for the kernels, the host's compiler for the rest and for the link.
TOOLKIT := $(dir $(realpath $(shell which nvcc)))..
LIB := -L$(TOOLKIT)/lib64

all: shared_runtime static_runtime from_c

saxpy.o: saxpy.cu
	nvcc -O3 -m64 -arch=sm_75 -lineinfo --ptxas-options=-v -DSCALE=2,OFFSET=1 -Xcompiler -DBLOCK=64 -c $< -o $@
libsaxpy.a: saxpy.o
	nvcc -lib $< -o $@
main.o: main.cpp
	g++ -Wall -Wextra -Werror -I$(TOOLKIT)/include -c $< -o $@

shared_runtime: main.o saxpy.o
	g++ $(LDFLAGS) $^ $(LIB) -lcudart -lcufft -lcublas -o $@
static_runtime: main.o libsaxpy.a
	g++ $(LDFLAGS) $^ $(LIB) -lcudart_static -ldl -lrt -lpthread -o $@
from_c: from_c.c
	gcc $(LDFLAGS) -std=c99 -Wall -Wextra -Werror -I$(TOOLKIT)/include $< $(LIB) -lcudart_static -ldl -lrt -lpthread -o $@
