// Host and device code share data, so `char` has the same sign in both.
// command: minicuc -Xcompiler -funsigned-char "$FILE" -o prog && ./prog
// expect-stdout: host 200 0, device 200 200 0
// command: minicuc -Xcompiler -fsigned-char "$FILE" -o prog && ./prog
// expect-stdout: host -56 -128, device -56 -56 -128
#include <climits>
#include <cstdio>

__global__ void show(char c) {
    printf("device %d %d %d\n", c, "\310"[0], CHAR_MIN);
}

int main() {
    char c = (char)200;
    printf("host %d %d, ", c, CHAR_MIN);
    show<<<1, 1>>>(c);
    return cudaDeviceSynchronize();
}
