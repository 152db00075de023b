// command: minicuc "$FILE" && MINICU_JSON=report.json ./a.out
// expect-exit: 1
// expect-stdout: so far
// expect-stderr: device_pointer_on_host.cu:14: error: the host follows a device pointer, to byte 8 of these 40 bytes
// command: grep -c '"status": *"finding"' report.json
// expect-stdout: 1
// command: ./a.out frees
// expect-exit: 1
// expect-stderr: as free or delete would
#include <stdio.h>

int main(int argc, char **) {
    int *values;
    cudaMalloc(&values, 10 * sizeof(int));
    printf("so far\n");
    if (argc > 1)
        free(values);
    return values[2];
}
