/* The least that a program must do to get PTX from NVRTC: nvrtc_compile SOURCE OUTPUT.
 * run.py builds it where the CUDA toolkit is installed. It declares the few functions itself, and so needs no header.
 */
#include <stdio.h>
#include <stdlib.h>

typedef struct NvrtcProgram *Program;
int nvrtcCreateProgram(Program *program, const char *source, const char *name, int header_count,
                       const char *const *headers, const char *const *header_names);
int nvrtcCompileProgram(Program program, int option_count, const char *const *options);
int nvrtcGetPTXSize(Program program, size_t *size);
int nvrtcGetPTX(Program program, char *ptx);

int main(int argc, char **argv) {
    static char source[1 << 20];
    FILE *in = argc == 3 ? fopen(argv[1], "r") : NULL;
    if (!in || fread(source, 1, sizeof source - 1, in) == 0)
        return 2;

    Program program;
    size_t size;
    if (nvrtcCreateProgram(&program, source, argv[1], 0, NULL, NULL) || nvrtcCompileProgram(program, 0, NULL) ||
        nvrtcGetPTXSize(program, &size))
        return 1;
    char *ptx = malloc(size);
    FILE *out = fopen(argv[2], "w");
    return !ptx || !out || nvrtcGetPTX(program, ptx) || fputs(ptx, out) == EOF || fclose(out) != 0;
}
