// command: minicuc $FILE -o program; MINICU_ESTIMATE=1 MINICU_JSON=report.json ./program
// expect-stdout: pinned is faster: 1
// expect-stdout: copies in two directions overlap: 1
// expect-stdout: copies in one direction do not: 1
// expect-stdout: a stream waits for an event: 1
// expect-stdout: a launch takes 2 to 10 microseconds: 1
// expect-stderr: estimate for nothing:
// expect-stderr: estimated timeline on the H100:
// expect-stderr: copy to device, pageable
// expect-stderr: An estimate is not a measurement.
// command: cat report.json
// expect-stdout: "launches"
// expect-stdout: "time_ms"
// expect-stdout: "bound_by": "launch"
//
// Without the variable, a person is told once whose time it is, and a script is not.
// command: export MINICU_DEVICE=cpu; python3 -c 'import pty; pty.spawn("./program")' </dev/null | grep -c "is the CPU" | grep -x 1
// expect-stdout: 1
// command: MINICU_DEVICE=cpu ./program
// expect-no-stderr:
#include <stdio.h>

__global__ void nothing() {}

const size_t BYTES = 1 << 21;
char pageable[BYTES];

template <class Work> float milliseconds(Work work) {
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    cudaEventRecord(start);
    work();
    cudaEventRecord(end);
    cudaEventSynchronize(end);
    float time;
    cudaEventElapsedTime(&time, start, end);
    return time;
}

int main() {
    char *device[2], *pinned[2];
    cudaStream_t streams[2];
    cudaEvent_t between;
    cudaEventCreate(&between);
    for (int i = 0; i < 2; i++) {
        cudaMalloc(&device[i], BYTES);
        cudaMallocHost(&pinned[i], BYTES);
        cudaStreamCreate(&streams[i]);
    }
    auto in = [&](int i) { cudaMemcpyAsync(device[i], pinned[i], BYTES, cudaMemcpyDefault, streams[i]); };
    auto out = [&](int i) { cudaMemcpyAsync(pinned[i], device[i], BYTES, cudaMemcpyDefault, streams[i]); };

    float one = milliseconds([&] { in(0); });
    float staged = milliseconds([&] { cudaMemcpy(device[0], pageable, BYTES, cudaMemcpyDefault); });
    printf("pinned is faster: %d\n", 2 * one < staged);
    printf("copies in two directions overlap: %d\n", milliseconds([&] { in(0), out(1); }) < 1.5f * one);
    printf("copies in one direction do not: %d\n", milliseconds([&] { in(0), in(1); }) > 1.5f * one);
    float joined = milliseconds([&] {
        in(0);
        cudaEventRecord(between, streams[0]);
        cudaStreamWaitEvent(streams[1], between);
        out(1);
    });
    printf("a stream waits for an event: %d\n", joined > 1.5f * one);
    float launch = milliseconds([] { nothing<<<1, 1>>>(); });
    printf("a launch takes 2 to 10 microseconds: %d\n", launch > 0.002f && launch < 0.01f);
}
