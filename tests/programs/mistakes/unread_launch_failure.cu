// command: minicuc "$FILE" && ./a.out
// expect-exit: 1
// expect-stderr: unread_launch_failure.cu:15: error: the launch of 'nothing' failed, and the program never reads
// expect-stderr: 2048
// command: ./a.out reads
// expect-no-stderr:
// The program's own code is kept, and so is the finding when it aborts.
// command: ./a.out returns 7
// expect-exit: 7
// command: ./a.out aborts in the end || true
// expect-stderr: never reads
__global__ void nothing() {}

int main(int argc, char **) {
    nothing<<<1, 2048>>>();
    cudaDeviceSynchronize();
    if (argc == 2)
        cudaGetLastError();
    if (argc == 5)
        abort();
    return argc == 3 ? 7 : 0;
}
