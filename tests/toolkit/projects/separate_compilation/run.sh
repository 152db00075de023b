./by_nvcc
./by_gxx
