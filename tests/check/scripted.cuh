// Plays a script of accesses and barriers, for oracle.py. Each step has an action and an operand for each thread.
enum Action { IDLE, SYNC_BLOCK, SYNC_WARP, READ_1, READ_2, READ_4, READ_8, WRITE_1, WRITE_2, WRITE_4, WRITE_8, ATOMIC };

template <typename T> __device__ void write(unsigned char *at, unsigned thread) {
    *(T *)at = (T)(0x0101010101010101ull * (thread + 1)); // no two threads store a like byte
}

__global__ void play(const unsigned *script, int steps, unsigned char *global, int *out) {
    __shared__ unsigned long long shared[4];
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
    if (threadIdx.x < 4)
        shared[threadIdx.x] = 0;
    __syncthreads();
    for (int step = 0; step < steps; step++) {
        const unsigned *line = script + 2 * (step * gridDim.x * blockDim.x + thread);
        unsigned operand = line[1];
        unsigned char *at = operand < 32 ? (unsigned char *)shared + operand : global + operand % 32;
        switch (line[0]) {
        case SYNC_BLOCK: __syncthreads(); break;
        case SYNC_WARP: __syncwarp(operand); break;
        case READ_1: sum += *at; break;
        case READ_2: sum += *(unsigned short *)at; break;
        case READ_4: sum += *(unsigned *)at; break;
        case READ_8: sum += *(unsigned long long *)at >> 16; break;
        case WRITE_1: write<unsigned char>(at, thread); break;
        case WRITE_2: write<unsigned short>(at, thread); break;
        case WRITE_4: write<unsigned>(at, thread); break;
        case WRITE_8: write<unsigned long long>(at, thread); break;
        case ATOMIC: atomicAdd((unsigned *)at, 0); break;
        }
    }
    out[thread] = sum;
}
