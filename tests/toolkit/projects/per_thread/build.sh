nvcc --default-stream per-thread -Xcompiler -pg threads.cu -o threads
