# slow
# mistakes
nvcc codes.cu -o codes
