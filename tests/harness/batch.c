/* minicurun-batch: runs minicurun many times in one process, since starting a GPU takes far longer than a test does.
 *
 * A request on the standard input is a list of NUL-terminated words that ends with an empty one: the folder to run in,
 * the files for the standard output and error, and the command line. The answer is a line with the exit code. */
int minicurun_main(int argc, char **argv);
#define main minicurun_main
#include "driver/minicurun/main.c" // NOLINT(bugprone-suspicious-include)
#undef main

#include <stdlib.h>
#include <unistd.h>

enum { FOLDER, OUTPUT, ERRORS, COMMAND, MOST_WORDS = 256 };

/* Gives the number of words, which the caller frees; 0 at the end of the input. */
static int read_request(char **words) {
    for (int count = 0; count < MOST_WORDS; count++) {
        size_t capacity = 0;
        words[count] = NULL;
        if (getdelim(&words[count], &capacity, '\0', stdin) <= 1) {
            free(words[count]);
            words[count] = NULL;
            return count;
        }
    }
    return 0;
}

/* The driver keeps a GPU started for as long as any context of the process has memory on it. */
static MinicuContext *hold_gpu(void) {
    MinicuContext *context = minicu_create();
    MinicuDevice *device = NULL;
    MinicuAddress address = 0;
    if (minicu_device_open(context, MINICU_DEVICE_GPU, 0, &device) == MINICU_OK)
        minicu_allocate(device, MINICU_MEMORY_DEVICE, 1, &address);
    return context;
}

int main(void) {
    MinicuContext *holder = hold_gpu();
    int answers = dup(STDOUT_FILENO);
    char *words[MOST_WORDS];
    for (int count = read_request(words); count > COMMAND; count = read_request(words)) {
        int exit_code = EXIT_ENVIRONMENT;
        if (chdir(words[FOLDER]) == 0 && freopen(words[OUTPUT], "w", stdout) && freopen(words[ERRORS], "w", stderr))
            exit_code = minicurun_main(count - COMMAND, words + COMMAND);
        fflush(NULL);
        dprintf(answers, "%d\n", exit_code);
        for (int i = 0; i < count; i++)
            free(words[i]);
    }
    minicu_destroy(holder);
    return 0;
}
