// A graph's nodes are ordered by its edges alone, and neither a graph nor a kernel's children are a wait.
// program: --check -rdc=true
#include "../kernels.cuh"

__global__ void fill_by_child(int *out) { fill<<<1, N>>>(out, 1); }

int main() {
    cudaStream_t s = new_stream(), t = new_stream();
    cudaEvent_t fork = new_event(), join = new_event();
    int *a = device_ints(), *b = device_ints(), *c = managed_ints();
    cudaGraph_t graph;
    cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
    cudaEventRecord(fork, s);
    cudaStreamWaitEvent(t, fork);
    fill<<<1, N, 0, s>>>(a, 7);
    twice<<<1, N, 0, t>>>(a, b); // expect-finding: race: kernel 'twice' in a branch of a graph reads in[0]
    cudaEventRecord(join, t);
    cudaStreamWaitEvent(s, join);
    twice<<<1, N, 0, s>>>(b, c);
    cudaStreamEndCapture(s, &graph);

    cudaGraphExec_t exec;
    cudaGraphInstantiate(&exec, graph);
    cudaGraphLaunch(exec, s);
    printf("%d\n", c[0]); // expect-finding: race: the host reads
    cudaDeviceSynchronize();
    fill_by_child<<<1, 1>>>(c);
    printf("%d\n", c[1]); // expect-finding: race: which kernel 'fill' in the default stream may still be writing
    cudaDeviceSynchronize();
}
