/* A context's options. One table serves minicurun's flags and the MINICU_ variables of built programs. */
#include "runtime/core/context.h"
#include "support/quantity.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_THREADS = 1024, MAX_REGISTERS = 255 };
static const uint64_t DEFAULT_MAX_MEMORY = (uint64_t)4 << 30;
static const uint64_t DEFAULT_MAX_OUTPUT = (uint64_t)8 << 20;

typedef enum OptionKind {
    OPTION_DEVICE,
    OPTION_SWITCH,  // a bool
    OPTION_SMALL,   // a uint32_t from 1 to `most`
    OPTION_COUNT,   // a uint64_t above 0
    OPTION_SIZE,    // a uint64_t, which may have a unit
    OPTION_SECONDS, // a double above 0
    OPTION_TEXT,
    OPTION_THREAD, // text that names one
    OPTION_LIST,   // text that grows each time it is set
} OptionKind;

typedef struct Option {
    const char *name, *variable;
    OptionKind kind;
    size_t offset;
    uint32_t most;
} Option;

static const Option options[] = {
    {"device", "MINICU_DEVICE", OPTION_DEVICE, offsetof(MinicuOptions, device), 0},
    {"check", "MINICU_CHECK", OPTION_SWITCH, offsetof(MinicuOptions, check), 0},
    {"no-allow", "MINICU_NO_ALLOW", OPTION_SWITCH, offsetof(MinicuOptions, no_allow), 0},
    {"trace", "MINICU_TRACE", OPTION_THREAD, offsetof(MinicuOptions, trace), 0},
    {"watch", "MINICU_WATCH", OPTION_LIST, offsetof(MinicuOptions, watch), 0},
    {"record", "MINICU_RECORD", OPTION_TEXT, offsetof(MinicuOptions, record), 0},
    {"profile", "MINICU_PROFILE", OPTION_SWITCH, offsetof(MinicuOptions, profile), 0},
    {"estimate", "MINICU_ESTIMATE", OPTION_SWITCH, offsetof(MinicuOptions, estimate), 0},
    {"baseline", "MINICU_BASELINE", OPTION_TEXT, offsetof(MinicuOptions, baseline), 0},
    {"threads", "MINICU_THREADS", OPTION_SMALL, offsetof(MinicuOptions, threads), MAX_THREADS},
    {"cpu-devices", "MINICU_CPU_DEVICES", OPTION_SMALL, offsetof(MinicuOptions, cpu_devices), MAX_CPU_DEVICES},
    {"timeout", "MINICU_TIMEOUT", OPTION_SECONDS, offsetof(MinicuOptions, timeout), 0},
    {"max-steps", "MINICU_MAX_STEPS", OPTION_COUNT, offsetof(MinicuOptions, max_steps), 0},
    {"max-memory", "MINICU_MAX_MEMORY", OPTION_SIZE, offsetof(MinicuOptions, max_memory), 0},
    {"max-output", "MINICU_MAX_OUTPUT", OPTION_SIZE, offsetof(MinicuOptions, max_output), 0},
    {"gpu-model", "MINICU_GPU_MODEL", OPTION_TEXT, offsetof(MinicuOptions, gpu_model), 0},
    {"registers", "MINICU_REGISTERS", OPTION_SMALL, offsetof(MinicuOptions, registers), MAX_REGISTERS},
    {"libcuda", "MINICU_LIBCUDA", OPTION_TEXT, offsetof(MinicuOptions, libcuda), 0},
    {"json", "MINICU_JSON", OPTION_TEXT, offsetof(MinicuOptions, json), 0},
    {"html", "MINICU_HTML", OPTION_TEXT, offsetof(MinicuOptions, html), 0},
};

void options_set_defaults(MinicuOptions *values) {
    *values = (MinicuOptions){
        .gpu_index = -1, .cpu_devices = 1, .max_memory = DEFAULT_MAX_MEMORY, .max_output = DEFAULT_MAX_OUTPUT};
}

const MinicuOptions *minicu_options(const MinicuContext *context) {
    return &context->options;
}

bool minicu_wants_debug_code(const MinicuOptions *values) {
    return values->check || values->trace || values->watch;
}

static bool parse_device(const char *text, MinicuOptions *values) {
    uint64_t index = 0;
    bool is_numbered = strncasecmp(text, "gpu:", 4) == 0 && quantity_parse_count(text + 4, &index) && index <= INT_MAX;
    if (is_numbered || strcasecmp(text, "gpu") == 0)
        values->device = MINICU_DEVICE_GPU;
    else if (strcasecmp(text, "cpu") == 0)
        values->device = MINICU_DEVICE_CPU;
    else if (strcasecmp(text, "auto") == 0)
        values->device = MINICU_DEVICE_AUTO;
    else
        return false;
    values->gpu_index = is_numbered ? (int)index : -1;
    return true;
}

static bool parse_switch(const char *text, bool *value) {
    static const char *const words[] = {"0", "1", "no", "yes", "off", "on", "false", "true"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *value = i % 2;
            return true;
        }
    }
    return false;
}

/* Stores the value and returns NULL, or says what the option takes. */
static const char *parse(MinicuContext *context, const Option *option, const char *text) {
    void *field = (char *)&context->options + option->offset;
    uint64_t number;
    double seconds;
    uint32_t thread[3], block[3];
    const char **string = field;
    switch (option->kind) {
    case OPTION_DEVICE: return parse_device(text, &context->options) ? NULL : "auto, cpu, gpu or gpu:N";
    case OPTION_SWITCH: return parse_switch(text, field) ? NULL : "0 or 1";
    case OPTION_SMALL:
        if (!quantity_parse_count(text, &number) || number < 1 || number > option->most)
            return arena_printf(&context->arena, "a whole number from 1 to %u", option->most);
        *(uint32_t *)field = (uint32_t)number;
        return NULL;
    case OPTION_COUNT:
        if (!quantity_parse_count(text, &number) || number < 1)
            return "a whole number above 0";
        *(uint64_t *)field = number;
        return NULL;
    case OPTION_SIZE:
        if (!quantity_parse_size(text, &number))
            return "a number of bytes, such as 65536, 64K, 512M or 2G";
        *(uint64_t *)field = number;
        return NULL;
    case OPTION_SECONDS:
        if (!quantity_parse_real(text, &seconds) || seconds <= 0)
            return "a number of seconds above 0";
        *(double *)field = seconds;
        return NULL;
    case OPTION_TEXT:
        if (!*text)
            return "a name";
        *string = arena_strdup(&context->arena, text);
        return NULL;
    case OPTION_THREAD:
        if (!quantity_parse_thread(text, thread, block))
            return "THREAD or THREAD@BLOCK, each of which is X[,Y[,Z]]";
        *string = arena_strdup(&context->arena, text);
        return NULL;
    case OPTION_LIST:
        if (!text[strspn(text, "; ")])
            return "an element, such as c[17]";
        *string = arena_printf(&context->arena, "%s%s%s", *string ? *string : "", *string ? ";" : "", text);
        return NULL;
    }
    UNREACHABLE();
}

static MinicuStatus set(MinicuContext *context, size_t row, const char *spelling, const char *text) {
    const char *wanted = parse(context, &options[row], text);
    if (wanted)
        return context_fail(context, MINICU_ERROR_ARGUMENT, "%s takes %s, not '%s'", spelling, wanted, text);
    context->options_set |= 1u << row;
    return MINICU_OK;
}

MinicuStatus minicu_set_option(MinicuContext *context, const char *name, const char *value) {
    for (size_t row = 0; row < COUNT_OF(options); row++) {
        if (strcmp(name, options[row].name) == 0) {
            context_lock(context);
            return context_unlock(context, set(context, row, name, value));
        }
    }
    return context_fail(context, MINICU_ERROR_ARGUMENT, "there is no option '%s'", name);
}

MinicuStatus minicu_read_environment(MinicuContext *context) {
    MinicuStatus status = MINICU_OK;
    context_lock(context);
    // It goes on after a bad value, so that the caller still learns where to write its report.
    for (size_t row = 0; row < COUNT_OF(options); row++) {
        const char *text = getenv(options[row].variable);
        bool is_set = context->options_set & (1u << row);
        if (text && *text && !is_set && set(context, row, options[row].variable, text) != MINICU_OK)
            status = MINICU_ERROR_ARGUMENT;
    }
    if (context->options.baseline && !context->options.profile) // there must be something to compare
        context->options.estimate = true;
    return context_unlock(context, status);
}
