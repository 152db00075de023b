// The host's race is found in a signal handler, which must fit the stack that the program has set aside for signals.
// program: --check
#include "../kernels.cuh"

#include <signal.h>
#include <sys/mman.h>

int main() {
    const size_t forbidden = 1 << 20, size = 48 << 10;
    char *memory = (char *)mmap(nullptr, forbidden + size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(memory + forbidden, size, PROT_READ | PROT_WRITE);
    stack_t stack = {}, earlier;
    stack.ss_sp = memory + forbidden;
    stack.ss_size = size;
    sigaltstack(&stack, &earlier);

    int *a = managed_ints();
    fill<<<1, N>>>(a, 7);
    printf("%d\n", a[0]); // expect-finding: race: the host reads
    cudaDeviceSynchronize();
    sigaltstack(&earlier, nullptr);
}
