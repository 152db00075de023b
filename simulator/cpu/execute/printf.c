/* vprintf, and the output of a launch. The kernel's format never reaches the C library: each conversion is parsed
 * here, and only what was understood is passed on. */
#include "simulator/cpu/execute/access.h"

#include "simulator/cpu/faults/fault.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_STRING = 1 << 20, /* of a format, or of a %s */
    MAX_WIDTH = 1 << 16,  /* likewise a width or a precision */
};

/* One lane's call. */
typedef struct {
    CpuWarp *warp;
    uint32_t site;
    unsigned lane;
    uint64_t arguments, offset; /* each is promoted, and aligned to its size */
    uint32_t count;
    Text *out, *string;
} Printing;

typedef struct {
    char flags[8];
    int width, precision; /* a negative width is to the left, and a negative precision is none */
    unsigned size;        /* of an integer */
    char letter;
} Conversion;

static uint64_t next_argument(Printing *p, uint32_t size) {
    uint64_t value = 0;
    p->offset = align_up(p->offset, size);
    if (!p->warp->has_faulted && !cpu_read(p->warp, p->lane, p->arguments + p->offset, &value, size))
        cpu_fault_printf(p->warp, p->site, 1U << p->lane, MINICU_FINDING_OUT_OF_BOUNDS,
                         " calls printf with a format that takes more or larger arguments than it is given");
    p->offset += size;
    p->count++;
    return value;
}

static int parse_number(Printing *p, const char **format) {
    int64_t number = 0;
    if (**format == '*') {
        ++*format;
        number = (int32_t)next_argument(p, 4);
    } else {
        for (; **format >= '0' && **format <= '9'; ++*format)
            number = number < MAX_WIDTH ? 10 * number + (**format - '0') : number;
    }
    return number > MAX_WIDTH ? MAX_WIDTH : number < -MAX_WIDTH ? -MAX_WIDTH : (int)number;
}

/* From after the `%`. Returns what follows the conversion. */
static const char *parse_conversion(Printing *p, const char *format, Conversion *conversion) {
    *conversion = (Conversion){.precision = -1, .size = 4};
    for (; *format && strchr("-+ #0", *format); format++)
        if (!strchr(conversion->flags, *format))
            conversion->flags[strlen(conversion->flags)] = *format;
    conversion->width = parse_number(p, &format);
    if (*format == '.') {
        format++;
        conversion->precision = parse_number(p, &format);
    }
    for (; *format && strchr("hlzjtL", *format); format++)
        conversion->size = *format != 'h' ? 8 : conversion->size == 2 ? 1 : 2;
    conversion->letter = *format;
    return *format ? format + 1 : format;
}

static void print_padded(Printing *p, const Conversion *conversion, const char *text, size_t length) {
    int padding = abs(conversion->width) - (int)length;
    bool is_left = conversion->width < 0 || strchr(conversion->flags, '-');
    text_printf(p->out, "%*s", is_left || padding < 0 ? 0 : padding, "");
    text_add_bytes(p->out, text, length);
    text_printf(p->out, "%*s", !is_left || padding < 0 ? 0 : padding, "");
}

static void print_string(Printing *p, const Conversion *conversion) {
    uint64_t address = next_argument(p, 8);
    p->string->length = 0;
    if (address == 0)
        text_add(p->string, "(null)");
    else
        cpu_read_string(p->warp, p->site, p->lane, address,
                        conversion->precision < 0 ? MAX_STRING : (size_t)conversion->precision, p->string);
    print_padded(p, conversion, text_string(p->string), p->string->length);
}

static void print_pointer(Printing *p, const Conversion *conversion) {
    char text[24] = "(nil)";
    uint64_t address = next_argument(p, 8);
    if (address)
        snprintf(text, sizeof text, "0x%" PRIx64, address);
    print_padded(p, conversion, text, strlen(text));
}

static void print_number(Printing *p, const Conversion *conversion, bool is_float) {
    char format[24];
    snprintf(format, sizeof format, "%%%s*.*%s%c", conversion->flags, is_float ? "" : "ll", conversion->letter);
    uint64_t bits = next_argument(p, is_float || conversion->size == 8 ? 8 : 4);
    if (is_float) {
        double value;
        memcpy(&value, &bits, sizeof value);
        text_printf(p->out, format, conversion->width, conversion->precision, value);
        return;
    }
    bits &= UINT64_MAX >> (64 - 8 * conversion->size);
    uint64_t sign = strchr("di", conversion->letter) ? UINT64_C(1) << (8 * conversion->size - 1) : 0;
    text_printf(p->out, format, conversion->width, conversion->precision, (unsigned long long)((bits ^ sign) - sign));
}

static bool is_one_of(char letter, const char *letters) {
    return letter != '\0' && strchr(letters, letter);
}

static void print(Printing *p, const char *format, size_t limit) {
    while (*format && !p->warp->has_faulted && p->out->length <= limit) {
        size_t plain = strcspn(format, "%");
        text_add_bytes(p->out, format, plain);
        const char *start = format + plain;
        if (!*start)
            return;
        Conversion conversion;
        format = parse_conversion(p, start + 1, &conversion);
        if (conversion.letter == '%')
            text_add_char(p->out, '%');
        else if (conversion.letter == 'c')
            print_padded(p, &conversion, &(char){(char)next_argument(p, 4)}, 1);
        else if (conversion.letter == 's')
            print_string(p, &conversion);
        else if (conversion.letter == 'p')
            print_pointer(p, &conversion);
        else if (is_one_of(conversion.letter, "diouxXeEfFgGaA"))
            print_number(p, &conversion, !is_one_of(conversion.letter, "diouxX"));
        else
            text_add_bytes(p->out, start, (size_t)(format - start));
    }
}

static void pass_limit(CpuWarp *warp, uint32_t site, unsigned lane) {
    cpu_stop(warp->worker->launch, MINICU_ERROR_LIMIT);
    MinicuFinding *finding = cpu_fault_printf(warp, site, 1U << lane, MINICU_FINDING_LIMIT,
                                              " prints past the limit of %" PRIu64 " bytes of output",
                                              minicu_options(warp->launch->event.context)->max_output);
    if (finding)
        finding->help = "print less, or raise the limit with --max-output or MINICU_MAX_OUTPUT";
}

/* Keeps as much of what was added to the worker's output since `start` as max-output allows. */
static void commit(const Printing *p, size_t start) {
    CpuWorker *worker = p->warp->worker;
    int64_t length = p->warp->has_faulted ? 0 : (int64_t)(worker->output.length - start);
    int64_t left = atomic_fetch_sub(&worker->launch->output_left, length);
    if (length > 0 && length > left) {
        length = left > 0 ? left : 0;
        pass_limit(p->warp, p->site, p->lane);
    }
    worker->output.length = start + (size_t)length;
    CpuPrinted *last = worker->printed.count ? &worker->printed.items[worker->printed.count - 1] : NULL;
    if (last && last->block == p->warp->block->number)
        last->length += (size_t)length;
    else if (length > 0)
        VEC_PUSH(&worker->arena, &worker->printed,
                 (CpuPrinted){p->warp->block->number, start, (size_t)length, &worker->output});
}

void cpu_printf(CpuWarp *warp, const CpuGroup *group) {
    const CpuCall *call = group->block->call;
    CpuWorker *worker = warp->worker;
    CPU_EACH_OF(lane, group->lanes) {
        Printing p = {.warp = warp,
                      .site = group->block->last->site,
                      .lane = lane,
                      .arguments = cpu_frame_read(group->frame, call->arguments.items[1], lane),
                      .out = &worker->output,
                      .string = &worker->string};
        uint64_t format = cpu_frame_read(group->frame, call->arguments.items[0], lane);
        size_t start = worker->output.length;
        int64_t left = atomic_load(&worker->launch->output_left);
        worker->format.length = 0;
        if (format && cpu_read_string(warp, p.site, lane, format, MAX_STRING, &worker->format)) {
            text_add_char(&worker->format, '\0');
            print(&p, text_string(&worker->format), start + (size_t)(left > 0 ? left : 0));
        }
        commit(&p, start);
        if (warp->has_faulted)
            return;
        if (call->results.count) // CUDA's printf returns the number of arguments
            cpu_frame_write(group->frame, call->results.items[0], lane, format ? p.count : UINT64_MAX);
    }
}

static int compare_printed(const void *first, const void *second) {
    const CpuPrinted *a = first, *b = second;
    if (a->block != b->block)
        return a->block < b->block ? -1 : 1;
    return a->start < b->start ? -1 : a->start > b->start;
}

uint64_t cpu_flush_output(CpuLaunch *launch) {
    VEC(CpuPrinted) all = {0};
    for (uint32_t i = 0; i < launch->worker_count; i++) {
        const CpuWorker *worker = launch->workers[i];
        for (size_t j = 0; j < worker->printed.count; j++)
            VEC_PUSH(&launch->arena, &all, worker->printed.items[j]);
    }
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, compare_printed);
    uint64_t size = 0;
    for (size_t i = 0; i < all.count; i++) {
        context_output(launch->event.context, all.items[i].output->bytes + all.items[i].start, all.items[i].length);
        size += all.items[i].length;
    }
    return size;
}
