// compile: -ptx
// expect-clean: the sizes hold
typedef int Result;

struct Mixed {
    int method(), value;
    Result (table)[2];
    Result (*rows)[2];
    int initialized = int(3);
};

__global__ void k() { static_assert(sizeof(Mixed) == 32, "every member has its place"); }
