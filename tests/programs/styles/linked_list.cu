// Pointers within device memory: a deep copy of rows, and a list in managed memory.
#include <new>
#include <stdio.h>

struct Node {
    int value;
    Node *next;
};

__global__ void walk(const Node *node, int **rows) {
    for (int i = 0; node; node = node->next, i++)
        rows[i][1] = node->value * rows[i][0];
}

int main() {
    Node *head = NULL;
    int *rows[3], **device_rows;
    for (int i = 0; i < 3; i++) {
        void *memory;
        cudaMallocManaged(&memory, sizeof(Node));
        head = new (memory) Node{i + 1, head};
        int row[2] = {10 * (i + 1), 0};
        cudaMallocAsync(&rows[i], sizeof row, 0);
        cudaMemcpy(rows[i], row, sizeof row, cudaMemcpyHostToDevice);
    }
    cudaMalloc(&device_rows, sizeof rows);
    cudaMemcpy(device_rows, rows, sizeof rows, cudaMemcpyHostToDevice);
    walk<<<1, 1>>>(head, device_rows);
    cudaMemcpy(rows[0], rows[1] + 1, sizeof(int), cudaMemcpyDeviceToDevice);
    for (int *row : rows) {
        int host[2];
        cudaMemcpy(host, row, sizeof host, cudaMemcpyDeviceToHost);
        printf("%d %d\n", host[0], host[1]);
        cudaFreeAsync(row, 0);
    }
}
