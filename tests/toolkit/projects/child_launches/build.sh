nvcc -rdc=true main.cu leaves.cu -lcudadevrt -o family
