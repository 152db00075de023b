// Findings within Thrust name the user's lines: of the call, and of the vector. The call then throws, as on a GPU.
// command: minicuc "$FILE" && MINICU_CHECK=1 ./a.out
// expect-exit: 1
// expect-stderr: thrust_past_the_end.cu:14: error: thread (99,0,0) writes byte 396 of the 396-byte buffer
// expect-stderr: thrust_past_the_end.cu:12: note: it was allocated here
// expect-no-stderr: minicu_libraries
// expect-stdout: cudaErrorIllegalAddress
#include <thrust/device_vector.h>

int main() {
    thrust::device_vector<int> in(100);
    thrust::device_vector<int> out(99);
    try {
        thrust::transform(in.begin(), in.end(), out.begin(), thrust::negate<int>());
    } catch (const thrust::system_error &error) {
        puts(error.what());
    }
}
