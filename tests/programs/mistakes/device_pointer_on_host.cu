// command: minicuc "$FILE" && MINICU_JSON=report.json ./a.out
// expect-exit: 1
// expect-stdout: so far
// expect-stderr: device_pointer_on_host.cu:11: error: the host follows a device pointer, to byte 8 of these 40 bytes
// command: grep -c '"status": *"finding"' report.json
// expect-stdout: 1
#include <stdio.h>

int main() {
    int *values;
    cudaMalloc(&values, 10 * sizeof(int));
    printf("so far\n");
    return values[2];
}
