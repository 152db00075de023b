// The host's read of an item is a copy, and a finding about it has the line of the subscript.
// command: minicuc "$FILE" && ./a.out
// expect-exit: 1
// expect-stderr: item_past_the_end.cu:11: error: the source of cudaMemcpyAsync
// expect-stdout: copy failed
#include <thrust/device_vector.h>

int main() {
    thrust::device_vector<int> items(4, 3);
    try {
        return items[items[0] + 1] + items[items[0]];
    } catch (const thrust::system_error &error) {
        puts(error.what());
    }
}
