nvcc graphs.cu -o graphs
