/* The parser of SPECs. */
#include "driver/minicurun/arguments/spec.h"

#include "support/quantity.h"
#include "support/vec.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SPEC_DEPTH = 32 };

typedef struct Parser {
    Arena *arena;
    const char *error;
} Parser;

typedef VEC(Spec *) SpecVec;

typedef struct Rule {
    const char *name;
    Recipe recipe;
} Rule;

static const Rule rules[] = {{"zeros", RECIPE_ZEROS},
                             {"iota", RECIPE_IOTA},
                             {"fill", RECIPE_FILL},
                             {"random", RECIPE_RANDOM},
                             {"uninit", RECIPE_UNINIT}};

PRINTF_LIKE(2, 3) static Spec *fail(Parser *p, const char *format, ...) {
    va_list args;
    va_start(args, format);
    p->error = arena_vprintf(p->arena, format, args);
    va_end(args);
    return NULL;
}

static Spec *make(Parser *p, SpecKind kind, const char *text) {
    Spec *spec = arena_alloc(p->arena, sizeof *spec);
    spec->kind = kind;
    spec->text = text;
    return spec;
}

static char *trim(char *text) {
    text += strspn(text, " \t\n");
    size_t length = strlen(text);
    while (length > 0 && strchr(" \t\n", text[length - 1]))
        text[--length] = '\0';
    return text;
}

/* Ends `text` at its first `mark` outside braces, and gives what follows; NULL if there is none. */
static char *split(char *text, char mark) {
    for (int depth = 0; *text; text++) {
        depth += (*text == '{') - (*text == '}');
        if (*text == mark && depth == 0) {
            *text = '\0';
            return text + 1;
        }
    }
    return NULL;
}

static char *after(char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static const MinicuType *take_type(char **text) {
    char name[8] = "";
    size_t length = strcspn(*text, ":");
    if (length >= sizeof name || (*text)[length] != ':')
        return NULL;
    const MinicuType *type = minicu_scalar_type_named(memcpy(name, *text, length));
    if (!type || type->kind < MINICU_TYPE_BOOL || type->kind > MINICU_TYPE_F64)
        return NULL;
    *text += length + 1;
    return type;
}

static Spec *parse_spec(Parser *p, char *text, int depth);

static Spec *parse_items(Parser *p, SpecKind kind, char *text, int depth) {
    SpecVec items = {0};
    for (char *rest; text && *(text = trim(text)); text = rest) {
        rest = split(text, ',');
        Spec *item = parse_spec(p, text, depth + 1);
        if (!item)
            return NULL;
        if (item->kind != SPEC_BRACES)
            VEC_PUSH(p->arena, &items, item);
        for (size_t i = 0; item->kind == SPEC_BRACES && i < item->item_count; i++)
            VEC_PUSH(p->arena, &items, item->items[i]);
    }
    Spec *spec = make(p, kind, NULL);
    spec->items = items.items;
    spec->item_count = items.count;
    return spec;
}

static Spec *parse_texture(Parser *p, char *text, int depth) {
    Spec *spec = make(p, SPEC_TEXTURE, NULL);
    char *buffer = split(text, ':');
    if (!buffer)
        return fail(p, "a texture needs a buffer, as in tex:iota:64x64");
    for (char *word = split(text, ','), *rest; word; word = rest) {
        rest = split(word, ',');
        bool is_wrap = strcmp(word, "wrap") == 0, is_edge = is_wrap || strcmp(word, "border") == 0;
        if (is_edge && spec->sampling.edge != MINICU_EDGE_CLAMP)
            return fail(p, "a texture takes only one of wrap and border");
        if (is_edge)
            spec->sampling.edge = is_wrap ? MINICU_EDGE_WRAP : MINICU_EDGE_BORDER;
        else if (strcmp(word, "linear") == 0)
            spec->sampling.linear = true;
        else if (strcmp(word, "normalized") == 0)
            spec->sampling.normalized = true;
        else if (strcmp(word, "clamp") != 0 && strcmp(word, "point") != 0) // the defaults
            return fail(p, "a texture takes linear, wrap, border and normalized, not '%.40s'", word);
    }
    return (spec->inner = parse_spec(p, buffer, depth + 1)) ? spec : NULL;
}

static Spec *parse_address(Parser *p, char *text) {
    Spec *spec = make(p, SPEC_ADDRESS, NULL);
    char *sign = strpbrk(text, "+-");
    uint64_t distance = 0;
    if (sign && (!quantity_parse_count(trim(sign + 1), &distance) || distance > INT64_MAX))
        return fail(p, "'%.40s' is not a number of elements, as in &a+16", sign + 1);
    if (sign) {
        spec->offset = *sign == '-' ? -(int64_t)distance : (int64_t)distance;
        *sign = '\0';
    }
    spec->text = trim(text);
    return spec;
}

static Spec *parse_rule(Parser *p, const Rule *rule, char *text, int depth) {
    Spec *spec = make(p, SPEC_RULE, text);
    spec->recipe = rule->recipe;
    char *second = text ? split(text, ':') : NULL;
    if (!text || !*text || (rule->recipe == RECIPE_FILL && !second))
        return fail(p, "%s needs a size, as in %s:%s1024", rule->name, rule->name,
                    rule->recipe == RECIPE_FILL ? "1.5:" : "");
    if (rule->recipe == RECIPE_FILL) {
        spec->text = second;
        return (spec->inner = parse_spec(p, text, depth + 1)) ? spec : NULL;
    }
    if (second && rule->recipe != RECIPE_RANDOM)
        return fail(p, "%s takes only a size", rule->name);
    spec->has_seed = second != NULL;
    if (second && !quantity_parse_count(second, &spec->seed))
        return fail(p, "the seed '%.40s' is not a whole number", second);
    return spec;
}

/* What is left: `zeros:N` and its kin, or a mistake. */
static Spec *parse_word(Parser *p, char *text, int depth) {
    const char *whole = arena_strndup(p->arena, text, strnlen(text, 80));
    char *rest = split(text, ':');
    Suggestion suggestion = {.written = text};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (strcmp(text, rules[i].name) == 0)
            return parse_rule(p, &rules[i], rest, depth);
        text_suggest(&suggestion, rules[i].name);
    }
    if (suggestion.best)
        return fail(p, "there is no form '%.40s'; did you mean '%s'?", text, suggestion.best);
    if (!rest && strpbrk(whole, "./") && (whole[0] < '0' || whole[0] > '9'))
        return fail(p, "'%s' is not a number; to read a file, write @%s", whole, whole);
    return fail(p, "'%s' is not a number, or a form such as 1,2,3, zeros:N, iota:N, fill:V:N, random:N or @FILE",
                whole);
}

static Spec *parse_value(Parser *p, char *text, int depth) {
    char *rest;
    if ((rest = after(text, "@")) || (rest = after(text, "gray:@"))) {
        Spec *spec = make(p, SPEC_FILE, rest);
        spec->is_gray = text[0] != '@';
        return spec;
    }
    if (after(text, "tex:") || after(text, "tex,") || strcmp(text, "tex") == 0)
        return parse_texture(p, text, depth);
    if ((rest = split(text, ','))) {
        rest[-1] = ',';
        return parse_items(p, SPEC_LIST, text, depth);
    }
    size_t length = strlen(text = trim(text));
    if (length == 0)
        return fail(p, "a value is missing");
    if (text[0] == '{' && text[length - 1] != '}')
        return fail(p, "a '{' has no '}'");
    if (text[0] == '{') {
        text[length - 1] = '\0';
        return parse_items(p, SPEC_BRACES, text + 1, depth);
    }
    if (text[0] == '&')
        return parse_address(p, text + 1);
    if (strcmp(text, "null") == 0)
        return make(p, SPEC_NULL, text);
    return scalar_is_number(text) ? make(p, SPEC_NUMBER, text) : parse_word(p, text, depth);
}

static Spec *parse_spec(Parser *p, char *text, int depth) {
    if (depth > MAX_SPEC_DEPTH)
        return fail(p, "it is nested past the limit of %d levels", MAX_SPEC_DEPTH);
    text += strspn(text, " \t\n");
    const MinicuType *type = take_type(&text);
    Spec *spec = parse_value(p, text, depth);
    if (spec && type)
        (spec->kind == SPEC_TEXTURE ? spec->inner : spec)->type = type;
    return spec;
}

Spec *spec_parse(Arena *arena, const char *text, const char **error) {
    Parser p = {.arena = arena};
    Spec *spec = parse_spec(&p, arena_strdup(arena, text), 0);
    *error = p.error;
    return spec;
}

bool spec_parse_shape(const char *text, Shape *shape) {
    for (shape->rank = 0; shape->rank < MAX_RANK; text++) {
        char side[32] = "";
        size_t length = strcspn(text, "x");
        if (length >= sizeof side || !quantity_parse_count(memcpy(side, text, length), &shape->sides[shape->rank++]))
            return false;
        if (!*(text += length))
            return true;
    }
    return false;
}
