/* Taking one of minicuc's flags from minicurun's command line. */
#include "driver/minicurun/compiler_flag.h"

#include "driver/flags/flags.h"

size_t compiler_flag_take(Arena *arena, char **words, Command *command) {
    int available = words[1] ? 2 : 1;
    int last = 0;
    Flag flag;
    if (flags_read(available, words, &last, &flag) != FLAG_READ || flags_chooses_output(flag.kind))
        return 0;

    command->has_arch |= flag.kind == FLAG_ARCHITECTURE || flag.kind == FLAG_GENERATE_CODE;
    for (int i = 0; i <= last; i++)
        VEC_PUSH(arena, &command->compiler_flags, words[i]);
    return (size_t)last + 1;
}
