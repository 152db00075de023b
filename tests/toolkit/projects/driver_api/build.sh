nvcc -ptx kernels.cu
nvcc -fatbin -arch=compute_75 kernels.cu
gcc $LDFLAGS -std=c11 -Wall -Werror -I"$CUDA_HOME/include" host.c -L"$CUDA_HOME/lib64/stubs" -lcuda -o host
