// Runs the schedule on its standard input, for oracle.py. It says on stderr which step is next.
#include <stdio.h>
#include <string.h>

enum { SIZE = 24, STREAMS = 5, EVENTS = 2 };

// Each thread has one byte, so that a kernel's footprint is any set of them.
__global__ void touch(unsigned char *bytes, unsigned reads, unsigned writes, unsigned char value, unsigned char *sink) {
    if (reads >> threadIdx.x & 1)
        sink[threadIdx.x] = bytes[threadIdx.x];
    if (writes >> threadIdx.x & 1)
        bytes[threadIdx.x] = value;
}

struct HostStep {
    volatile unsigned char *byte;
    int value; // 0 to read
};

static void do_host_step(void *data) {
    HostStep *step = (HostStep *)data;
    if (step->value)
        *step->byte = step->value;
    else
        (void)*step->byte;
}

int main() {
    unsigned char *buffers[4], pageable[SIZE]; // on the device, managed, pinned and ordinary
    cudaMalloc(&buffers[0], SIZE);
    cudaMallocManaged(&buffers[1], SIZE);
    cudaMallocHost(&buffers[2], SIZE);
    buffers[3] = pageable;
    cudaMemset(buffers[0], 0, SIZE);
    cudaDeviceSynchronize();
    cudaStream_t streams[STREAMS] = {0};
    for (int i = 1; i < STREAMS; i++)
        cudaStreamCreateWithFlags(&streams[i], i < 3 ? cudaStreamDefault : cudaStreamNonBlocking);
    cudaEvent_t events[EVENTS];
    for (int i = 0; i < EVENTS; i++)
        cudaEventCreate(&events[i]);

    char kind[16];
    int s, a, b, c, d, device;
    for (int number = 1; scanf("%15s %d %d %d %d %d", kind, &s, &a, &b, &c, &d) == 6; number++) {
        fprintf(stderr, "step %d\n", number);
        memset(pageable, number, SIZE);
        unsigned char *sink;
        HostStep step = {buffers[a] + b % SIZE, c ? number : 0};
        if (!strcmp(kind, "launch") && cudaMalloc(&sink, SIZE) == cudaSuccess)
            touch<<<1, SIZE, 0, streams[s]>>>(buffers[a], b, c, number, sink);
        if (!strcmp(kind, "copy"))
            cudaMemcpy(buffers[a] + c, buffers[b] + c, d, cudaMemcpyDefault);
        if (!strcmp(kind, "async"))
            cudaMemcpyAsync(buffers[a] + c, buffers[b] + c, d, cudaMemcpyDefault, streams[s]);
        if (!strcmp(kind, "fill"))
            cudaMemsetAsync(buffers[a] + c, number, d, streams[s]);
        if (!strcmp(kind, "record"))
            cudaEventRecord(events[a], streams[s]);
        if (!strcmp(kind, "follow"))
            cudaStreamWaitEvent(streams[s], events[a], 0);
        if (!strcmp(kind, "function"))
            cudaLaunchHostFunc(streams[s], do_host_step, &step);
        if (!strcmp(kind, "host"))
            do_host_step(&step);
        if (!strcmp(kind, "wait-stream"))
            cudaStreamSynchronize(streams[s]);
        if (!strcmp(kind, "wait-event"))
            cudaEventSynchronize(events[a]);
        if (!strcmp(kind, "wait-device"))
            cudaDeviceSynchronize();
        cudaGetDevice(&device); // any call shows the new findings
    }
}
