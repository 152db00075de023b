/* The flags that say which GPU the code is for, and how it computes. */
#include "driver/minicuc/options/reader.h"

#include "driver/minicuc/architecture.h"
#include "support/quantity.h"

#include <stdlib.h>

static unsigned native_architecture(Reader *r) {
    unsigned number = architecture_of_this_machine(r->arena);
    if (number == 0)
        reader_warn(r, "-arch=native found no GPU, so the default, sm_75, is used");
    while (number > CODEGEN_OLDEST_ARCHITECTURE && !codegen_knows_architecture(number))
        number--;
    return number;
}

bool target_add_architecture(Reader *r, const char *name, bool replaces) {
    enum { FIRST_ARCHITECTURE = 10 };
    unsigned number = architecture_parse(name);
    if (equal(name, "native"))
        number = native_architecture(r);
    else if (number >= FIRST_ARCHITECTURE && number < CODEGEN_OLDEST_ARCHITECTURE)
        r->too_old = arena_printf(r->arena, "sm_%u", number);
    else if (!codegen_knows_architecture(number) && !equal(name, "all") && !equal(name, "all-major"))
        return reader_refuse(r, "unknown GPU architecture '%s'; expected one such as sm_75, sm_86 or sm_90, or native",
                             name);
    if (!codegen_knows_architecture(number))
        return true;
    if (replaces)
        r->options->architectures.count = 0;
    VEC_PUSH(r->arena, &r->options->architectures, number);
    return true;
}

bool target_add_generated_code(Reader *r, const Flag *flag) {
    const char *architecture = strstr(flag->value, "arch=");
    if (!architecture)
        return reader_refuse(r, "'%s' takes a value such as arch=compute_75,code=sm_75", flag->name);
    return target_add_architecture(r, architecture + strlen("arch="), false);
}

/* As under nvcc, 0 is no limit, and a count that no GPU has is brought into range. */
bool target_limit_registers(Reader *r, const char *count) {
    enum { FEWEST_REGISTERS = 16, MOST_REGISTERS = 255 };
    uint64_t limit;
    if (!quantity_parse_count(count, &limit))
        return reader_refuse(r, "'-maxrregcount' takes a number of registers, and not '%s'", count);
    if (limit > MOST_REGISTERS)
        limit = MOST_REGISTERS;
    if (limit > 0 && limit < FEWEST_REGISTERS)
        limit = FEWEST_REGISTERS;
    r->options->codegen.max_registers = (unsigned)limit;
    return true;
}

/* Of ptxas's flags, two change what a program does, and PTX can say both. */
bool target_read_assembler_flags(Reader *r, const char *list) {
    Words words = list_of_flags(r->arena, list);
    for (size_t i = 0; i < words.count; i++) {
        const char *name = words.items[i] + strspn(words.items[i], "-");
        const char *value = i + 1 < words.count ? words.items[i + 1] : "";
        if (strchr(name, '='))
            value = strchr(name, '=') + 1;
        if (text_starts_with(name, "maxrregcount") && !target_limit_registers(r, value))
            return false;
        if (text_starts_with(name, "fmad") && equal(value, "false"))
            r->options->codegen.separate_multiply_add = true;
    }
    return true;
}

static bool is_chosen(Choice choice, bool unless_said) {
    return choice == CHOICE_UNSAID ? unless_said : choice == CHOICE_TRUE;
}

static int by_age(const void *a, const void *b) {
    return (int)*(const unsigned *)a - (int)*(const unsigned *)b;
}

/* PTX for one GPU runs on every later one, so of several that are named, it is the oldest that counts. */
static void choose_architecture(Reader *r) {
    if (r->options->architectures.count == 0) {
        if (r->too_old && !r->options->no_warnings)
            reader_warn(r, arena_printf(r->arena, "%s is too old, so the default, sm_75, is used", r->too_old));
        VEC_PUSH(r->arena, &r->options->architectures, CODEGEN_DEFAULT_ARCHITECTURE);
    }
    qsort(r->options->architectures.items, r->options->architectures.count, sizeof *r->options->architectures.items,
          by_age);
    r->options->codegen.architecture = r->options->architectures.items[0];
}

/* "__CUDA_ARCH_LIST__=750,900". */
static const char *architecture_list_macro(const Reader *r) {
    const unsigned *numbers = r->options->architectures.items;
    Text macro = {.arena = r->arena};
    text_printf(&macro, "__CUDA_ARCH_LIST__=%u0", numbers[0]);
    for (size_t i = 1; i < r->options->architectures.count; i++)
        if (numbers[i] != numbers[i - 1])
            text_printf(&macro, ",%u0", numbers[i]);
    return text_string(&macro);
}

static void define_if(Reader *r, bool condition, const char *macro) {
    if (condition)
        VEC_PUSH(r->arena, &r->options->macros, (MacroFlag){.text = macro});
}

/* They come before the user's own, so that -U works on them. */
static void define_macros(Reader *r) {
    Options given = *r->options;
    r->options->macros.items = NULL;
    r->options->macros.count = r->options->macros.capacity = 0;
    define_if(r, true, architecture_list_macro(r));
    define_if(r, given.codegen.checks, "__CUDACC_DEBUG__");
    define_if(r, given.is_relocatable, "__CUDACC_RDC__");
    define_if(r, r->has_extended_lambdas, "__CUDACC_EXTENDED_LAMBDA__");
    define_if(r, r->has_relaxed_constexpr, "__CUDACC_RELAXED_CONSTEXPR__");
    define_if(r, r->has_stream_per_thread, "CUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    VEC_APPEND(r->arena, &r->options->macros, &given.macros);
}

void target_finish(Reader *r) {
    CodegenOptions *codegen = &r->options->codegen;
    bool is_fast = codegen->fast_functions;
    codegen->flush_subnormals = is_chosen(r->flushes, is_fast);
    codegen->approximate_division = !is_chosen(r->divides_precisely, !is_fast);
    codegen->approximate_sqrt = !is_chosen(r->roots_precisely, !is_fast);
    r->options->architecture_given = r->options->architectures.count > 0;
    choose_architecture(r);
    define_macros(r);
}
