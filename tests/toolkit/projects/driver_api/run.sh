./host kernels.ptx
./host kernels.fatbin
