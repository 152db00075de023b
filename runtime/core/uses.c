/* What each kernel uses, by the words in its body and in those of the functions that it names. Looking only at words
 * works for any PTX that a GPU runs, whether or not the CPU device knows its instructions. */
#include "runtime/core/module.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct Body Body;

typedef struct Mention {
    const Variable *variable;
    uint32_t ptx_line;
    uint32_t file, line, column; // of the latest .loc; zeros if there was none
} Mention;

struct Body {
    VEC(Mention) mentions;
    VEC(Body *) callees;
    bool uses_1d_textures, uses_2d_textures;
    const MinicuKernel *visitor; // the latest kernel from which this body was reached
};

typedef struct Scanner {
    MinicuModule *module;
    Arena scratch;
    Map bodies; // by their functions' names
    Map files;  // their names, by number in decimal
    const char *next;
    uint32_t ptx_line;
    unsigned depth; // of braces
    Body *current;  // the function last named outside all braces
    Mention place;  // where the latest .loc points
} Scanner;

static bool is_word_byte(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9') ||
           byte == '_' || byte == '$' || byte == '%' || byte == '.';
}

static bool word_starts(const char *word, size_t length, const char *start) {
    return length >= strlen(start) && memcmp(word, start, strlen(start)) == 0;
}

static bool word_is(const char *word, size_t length, const char *text) {
    return length == strlen(text) && word_starts(word, length, text);
}

/* NULL unless the word is a function's name. */
static Body *body_named(Scanner *s, const char *word, size_t length) {
    const char *name = map_get_bytes(&s->module->functions_by_name, word, length);
    if (!name)
        return NULL;
    Body *body = map_get(&s->bodies, name);
    if (!body)
        map_put(&s->scratch, &s->bodies, name, body = arena_alloc(&s->scratch, sizeof *body));
    return body;
}

static uint32_t take_number(Scanner *s) {
    uint32_t number = 0;
    for (s->next += strspn(s->next, " \t"); *s->next >= '0' && *s->next <= '9'; s->next++)
        number = number * 10 + (uint32_t)(*s->next - '0');
    return number;
}

/* After `.file`: a number, and a name in quotes that may hold %XX for a byte. */
static void take_file(Scanner *s) {
    const char *number = arena_printf(&s->scratch, "%u", take_number(s));
    const char *name = s->next + strspn(s->next, " \t");
    if (*name++ != '"')
        return;
    Text file = {.arena = s->module->arena};
    for (size_t i = 0, length = strcspn(name, "\"\n"); i < length; i++) {
        char byte = name[i];
        if (byte == '%' && strspn(name + i + 1, "0123456789ABCDEF") >= 2) {
            byte = (char)strtol((char[]){name[i + 1], name[i + 2], '\0'}, NULL, 16);
            i += 2;
        }
        text_add_char(&file, byte);
    }
    map_put(&s->scratch, &s->files, number, file.bytes);
}

static void note_word_in_body(Scanner *s, Body *body, const char *word, size_t length) {
    if (word_is(word, length, ".loc")) {
        Mention place = {.file = take_number(s)};
        place.line = take_number(s);
        place.column = take_number(s);
        if (place.line)
            s->place = place;
        return;
    }
    body->uses_1d_textures |= word_starts(word, length, "tex.1d");
    body->uses_2d_textures |= word_starts(word, length, "tex.2d");
    Mention mention = s->place;
    mention.ptx_line = s->ptx_line;
    mention.variable = map_get_bytes(&s->module->variables_by_name, word, length);
    if (mention.variable)
        VEC_PUSH(&s->scratch, &body->mentions, mention);
    Body *callee = body_named(s, word, length);
    if (callee)
        VEC_PUSH(&s->scratch, &body->callees, callee);
}

static void take_word(Scanner *s) {
    const char *word = s->next;
    while (is_word_byte(*s->next))
        s->next++;
    size_t length = (size_t)(s->next - word);
    if (s->depth > 0) {
        if (s->current && word[0] != '%')
            note_word_in_body(s, s->current, word, length);
    } else if (word_is(word, length, ".file")) {
        take_file(s);
    } else if (!s->current) {
        s->current = body_named(s, word, length);
        s->place = (Mention){0};
    }
}

static void skip_past(Scanner *s, const char *end) {
    for (; *s->next && strncmp(s->next, end, strlen(end)) != 0; s->next++)
        s->ptx_line += *s->next == '\n';
    s->next += *s->next ? strlen(end) : 0;
}

static void scan(Scanner *s) {
    while (*s->next) {
        if (is_word_byte(*s->next)) {
            take_word(s);
            continue;
        }
        char byte = *s->next++;
        if (byte == '/' && *s->next == '/')
            s->next += strcspn(s->next, "\r\n");
        else if (byte == '/' && *s->next == '*')
            skip_past(s, "*/");
        else if (byte == '"')
            skip_past(s, "\"");
        s->ptx_line += byte == '\n';
        s->depth += byte == '{';
        s->depth -= byte == '}' && s->depth > 0;
        if (s->depth == 0 && (byte == '}' || byte == ';'))
            s->current = NULL;
    }
}

static void add_constant_use(Scanner *s, MinicuKernel *kernel, const Mention *mention) {
    for (size_t i = 0; i < kernel->constant_uses.count; i++)
        if (kernel->constant_uses.items[i].variable == mention->variable)
            return;
    const char *file = map_get(&s->files, arena_printf(&s->scratch, "%u", mention->file));
    MinicuPlace place = file && mention->line ? (MinicuPlace){file, mention->line, mention->column}
                                              : (MinicuPlace){s->module->info.name, mention->ptx_line, 0};
    VEC_PUSH(s->module->arena, &kernel->constant_uses, (ConstantUse){mention->variable, place});
}

static void add_uses(Scanner *s, MinicuKernel *kernel, const Body *body) {
    kernel->info.uses_1d_textures |= body->uses_1d_textures;
    kernel->info.uses_2d_textures |= body->uses_2d_textures;
    for (size_t i = 0; i < body->mentions.count; i++) {
        const Mention *mention = &body->mentions.items[i];
        const MinicuVariable *variable = &mention->variable->info;
        kernel->info.uses_dynamic_shared |= variable->is_dynamic;
        if (variable->space == MINICU_SPACE_CONSTANT && !variable->is_initialized)
            add_constant_use(s, kernel, mention);
    }
}

static void visit_from(Scanner *s, MinicuKernel *kernel) {
    VEC(Body *) reached = {0};
    VEC_PUSH(&s->scratch, &reached, body_named(s, kernel->info.name, strlen(kernel->info.name)));
    reached.items[0]->visitor = kernel;
    for (size_t i = 0; i < reached.count; i++) {
        const Body *body = reached.items[i];
        add_uses(s, kernel, body);
        for (size_t j = 0; j < body->callees.count; j++) {
            Body *callee = body->callees.items[j];
            if (callee->visitor != kernel)
                VEC_PUSH(&s->scratch, &reached, callee);
            callee->visitor = kernel;
        }
    }
}

void uses_find(MinicuModule *module) {
    Scanner s = {.module = module, .next = module->ptx, .ptx_line = 1};
    scan(&s);
    for (size_t i = 0; i < module->kernels.count; i++)
        visit_from(&s, module->kernels.items[i]);
    arena_release(&s.scratch);
}
