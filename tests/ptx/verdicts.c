/* Reads PTX modules from the standard input, each ended by a NUL, and prints the reader's verdict on each as a line:
 * "ok", or "KIND LINE COLUMN MESSAGE". With any argument, it reads only signatures. cases.py drives it. */
#include "ptx/ptx.h"

#include <stdio.h>
#include <stdlib.h>

static void print_error(const PtxError *error) {
    static const char *const kinds[] = {
        [PTX_ERROR_INVALID] = "error", [PTX_ERROR_UNSUPPORTED] = "unsupported", [PTX_ERROR_LIMIT] = "limit"};
    printf("%s %u %u %s\n", kinds[error->kind], error->span.line, error->span.column, error->message);
}

int main(int argc, char **argv) {
    (void)argv;
    char *text = NULL;
    size_t capacity = 0;
    for (ssize_t size; (size = getdelim(&text, &capacity, '\0', stdin)) > 0;) {
        PtxError error;
        PtxModule *module = ptx_read(text, (size_t)size, argc > 1 ? PTX_READ_SIGNATURES : PTX_READ_ALL, &error);
        const PtxFunction *kernel = module ? ptx_find_function(module, "k") : NULL;
        if (!module)
            print_error(&error);
        else if (kernel && kernel->unsupported)
            print_error(kernel->unsupported);
        else
            puts("ok");
        ptx_free(module);
    }
    free(text);
    return 0;
}
