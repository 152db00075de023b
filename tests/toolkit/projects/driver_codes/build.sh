# mistakes
nvcc codes.cpp -lcuda -o codes
