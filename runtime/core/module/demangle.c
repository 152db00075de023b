/* The little of the Itanium C++ ABI's mangling that names a kernel or a variable. */
#include "runtime/core/module/demangle.h"

#include "support/text.h"

#include <string.h>

typedef struct Demangler {
    const char *next;
    Text out;
} Demangler;

static const char *const builtin_types['z' + 1] = {
    ['a'] = "signed char",   ['b'] = "bool",         ['c'] = "char",
    ['d'] = "double",        ['f'] = "float",        ['h'] = "unsigned char",
    ['i'] = "int",           ['j'] = "unsigned int", ['l'] = "long",
    ['m'] = "unsigned long", ['s'] = "short",        ['t'] = "unsigned short",
    ['v'] = "void",          ['x'] = "long long",    ['y'] = "unsigned long long",
};

static bool take(Demangler *d, char letter) {
    if (*d->next != letter)
        return false;
    d->next++;
    return true;
}

static size_t count_digits(const char *text) {
    return strspn(text, "0123456789");
}

static const char *take_builtin_type(Demangler *d) {
    const char *type = *d->next >= 'a' && *d->next <= 'z' ? builtin_types[(unsigned char)*d->next] : NULL;
    d->next += type != NULL;
    return type;
}

/* A length, and so many bytes. */
static bool take_identifier(Demangler *d, const char **start, size_t *length) {
    size_t digits = count_digits(d->next);
    if (digits == 0 || digits > 4)
        return false;
    *length = 0;
    for (size_t i = 0; i < digits; i++)
        *length = *length * 10 + (size_t)(d->next[i] - '0');
    *start = d->next + digits;
    if (*length == 0 || strnlen(*start, *length) < *length)
        return false;
    d->next = *start + *length;
    return true;
}

/* After the `L` of `Li16E`, `Lin3E` or `Lb1E`. */
static bool add_literal(Demangler *d) {
    const char *type = take_builtin_type(d);
    if (take(d, 'n'))
        text_add_char(&d->out, '-');
    size_t digits = count_digits(d->next);
    if (type && strcmp(type, "bool") == 0)
        text_add(&d->out, *d->next == '0' ? "false" : "true");
    else
        text_add_bytes(&d->out, d->next, digits);
    d->next += digits;
    return type && digits > 0 && take(d, 'E');
}

static bool add_template_argument(Demangler *d) {
    if (take(d, 'L'))
        return add_literal(d);
    const char *name = take_builtin_type(d);
    size_t length = name ? strlen(name) : 0;
    if (!name && !take_identifier(d, &name, &length))
        return false;
    text_add_bytes(&d->out, name, length);
    return true;
}

/* After the `I`. */
static bool add_template_arguments(Demangler *d) {
    for (const char *separator = "<"; !take(d, 'E'); separator = ", ") {
        text_add(&d->out, separator);
        if (!add_template_argument(d))
            return false;
    }
    text_add_char(&d->out, '>');
    return true;
}

/* nvcc puts what is static, or in an unnamed namespace, in a namespace of its own making. */
static bool is_made_up_namespace(const char *name) {
    return strncmp(name, "_GLOBAL__N", 10) == 0 || strncmp(name, "_INTERNAL_", 10) == 0;
}

const char *demangle(Arena *arena, const char *name) {
    if (strncmp(name, "_Z", 2) != 0)
        return name;
    Demangler d = {.next = name + 2, .out = {.arena = arena}};
    bool is_nested = take(&d, 'N');
    do {
        const char *part;
        size_t length;
        take(&d, 'L'); // internal linkage
        if (!take_identifier(&d, &part, &length))
            return name;
        if (!is_made_up_namespace(part))
            text_printf(&d.out, "%s%.*s", d.out.length ? "::" : "", (int)length, part);
    } while (is_nested && *d.next != 'E' && *d.next != 'I');

    size_t plain_length = d.out.length;
    if (plain_length == 0)
        return name;
    if (take(&d, 'I') && !add_template_arguments(&d))
        return arena_strndup(arena, text_string(&d.out), plain_length);
    return text_string(&d.out);
}
