// What the tests of this folder print with. The text that each expects is what nvcc's build of it printed.

__device__ inline void show(long value) { printf("%d ", (int)value); }

// Its argument, with a mark of when it was evaluated.
__device__ inline int step(int value) {
    printf("n%d ", value);
    return value;
}

// Logs its life: +1 made, c1 copied, m1 moved, 2=c1 and 2=m1 assigned, -1 destroyed. To be moved from negates it.
struct Tracer {
    int v;
    __device__ Tracer(int value = 0) : v(value) { printf("+%d ", v); }
    __device__ Tracer(const Tracer &other) : v(other.v) { printf("c%d ", v); }
    __device__ Tracer(Tracer &&other) : v(other.v) {
        other.v = -other.v;
        printf("m%d ", v);
    }
    __device__ Tracer &operator=(const Tracer &other) {
        printf("%d=c%d ", v, other.v);
        v = other.v;
        return *this;
    }
    __device__ Tracer &operator=(Tracer &&other) {
        printf("%d=m%d ", v, other.v);
        v = other.v;
        return *this;
    }
    __device__ ~Tracer() { printf("-%d ", v); }
};

// Puts brackets around all that a kernel prints, so that the expected text must be the whole of it.
struct Report {
    __device__ Report() { printf("[ "); }
    __device__ ~Report() { printf("]\n"); }
};
