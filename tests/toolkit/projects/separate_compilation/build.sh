nvcc -dc main.cu shapes.cu tables.cu
nvcc -lib shapes.o tables.o -o libparts.a
nvcc main.o -L. -lparts -o by_nvcc
nvcc -dlink main.o shapes.o tables.o -o device.o
g++ $LDFLAGS main.o shapes.o tables.o device.o -L"$CUDA_HOME/lib64" -lcudadevrt -lcudart -o by_gxx
