// A program may allocate more in all than there are addresses reserved, and may hold very many small buffers.
// command: minicuc "$FILE" -o many && MINICU_DEVICE=cpu ./many
// expect-stdout: 100 large, 20000 small
#include <cstdio>

struct Node {
    Node *next;
};

__global__ void link(Node *node, Node *next) {
    node->next = next;
}

__global__ void length(const Node *node, int *count) {
    for (*count = 0; node; node = node->next)
        ++*count;
}

int main() {
    int large = 0, *small;
    cudaMallocManaged(&small, sizeof *small);
    Node *list = nullptr;
    for (int i = 0; i < 20000; i++) {
        Node *node;
        cudaMalloc(&node, sizeof *node);
        link<<<1, 1>>>(node, list);
        list = node;
        if (i % 200 == 0) {
            void *buffer;
            large += cudaMalloc(&buffer, 1 << 30) == cudaSuccess;
            cudaFree(buffer);
        }
    }
    length<<<1, 1>>>(list, small);
    cudaDeviceSynchronize();
    printf("%d large, %d small\n", large, *small);
}
