/* The shape of a declaration. One rule stands in for name lookup: the first name that is no keyword is the type,
 * unless a keyword has given the type already, and the next one is what is declared. */
#include "driver/minicuc/host/declarator.h"

#define TYPE_KEYWORDS                                                                                                  \
    "void bool char short int long float double signed unsigned auto wchar_t char8_t char16_t char32_t __int128"
#define TAG_KEYWORDS "struct class union enum typename"
#define OTHER_SPECIFIERS                                                                                               \
    "const volatile __restrict__ __restrict static extern inline __inline __inline__ constexpr consteval constinit "   \
    "friend virtual explicit register mutable thread_local __extension__ " CUDA_QUALIFIERS

static bool opens_attribute(const HostUnit *unit, size_t i) {
    return tokens_is_one_of(unit, i, "__attribute__ __attribute __declspec alignas") ||
           (tokens_is(unit, i, "[") && tokens_is(unit, i + 1, "["));
}

static size_t skip_attribute(const HostUnit *unit, size_t i) {
    return tokens_skip(unit, tokens_is_name(unit, i) ? i + 1 : i);
}

/* From a `<` to just after its `>`; or 0 if the `<` is an operator, as far as one can tell. */
static size_t skip_angles(const HostUnit *unit, size_t i) {
    enum { MAX_TOKENS_IN_ANGLES = 4096 };
    size_t depth = 0;
    for (size_t seen = 0; seen < MAX_TOKENS_IN_ANGLES && !tokens_is_end(unit, i); seen++, i = tokens_skip(unit, i)) {
        if (tokens_is_one_of(unit, i, "; ) ] }"))
            return 0;
        if (tokens_is(unit, i, "<") && tokens_is_name(unit, i - 1) && !tokens_is_one_of(unit, i + 1, "< ="))
            depth++;
        else if (depth == 0)
            return 0;
        else if (tokens_is(unit, i, ">") && --depth == 0)
            return i + 1;
    }
    return 0;
}

/* The index after a token, a bracketed group or a template's arguments. */
static size_t skip_part(const HostUnit *unit, size_t i) {
    size_t after = tokens_is(unit, i, "<") ? skip_angles(unit, i) : 0;
    return after ? after : tokens_skip(unit, i);
}

/* Passes `::a::b<T>::c`, `S::~S` or `S::operator()`, and leaves the last identifier in `identifier`. */
static size_t skip_name(const HostUnit *unit, size_t i, size_t *identifier) {
    for (;;) {
        while (tokens_is_one_of(unit, i, ":: ~ template"))
            i++;
        if (!tokens_is_name(unit, i))
            return i;
        *identifier = i;
        if (tokens_is(unit, i++, "operator")) {
            if (tokens_is(unit, i, "("))
                i = tokens_skip(unit, i);
            while (!tokens_is_end(unit, i) && !tokens_is_one_of(unit, i, "( ; { }"))
                i++;
            return i;
        }
        if (tokens_is(unit, i, "<"))
            i = skip_part(unit, i);
        if (!tokens_is(unit, i, "::"))
            return i;
    }
}

/* `(*`, as in `float (*rows)[4]`: the name lies within these parentheses. */
static bool opens_inner_declarator(const HostUnit *unit, size_t i) {
    return tokens_is(unit, i, "(") && tokens_is_one_of(unit, i + 1, "* &");
}

/* Passes specifiers and pointer operators, and stops at the declared name or where it would be. */
static size_t skip_to_name(const HostUnit *unit, HostRange range, bool *has_type) {
    size_t i = range.begin, identifier = 0;
    while (i < range.end && !tokens_is_end(unit, i)) {
        if (opens_attribute(unit, i)) {
            i = skip_attribute(unit, i);
        } else if (tokens_is_one_of(unit, i, "* & ... " OTHER_SPECIFIERS) || opens_inner_declarator(unit, i)) {
            i++;
        } else if (tokens_is_one_of(unit, i, TYPE_KEYWORDS)) {
            *has_type = true;
            i++;
        } else if (tokens_is_one_of(unit, i, "decltype __typeof__ typeof")) {
            *has_type = true;
            i = tokens_skip(unit, i + 1);
        } else if (tokens_is_one_of(unit, i, TAG_KEYWORDS)) {
            for (i++; opens_attribute(unit, i);)
                i = skip_attribute(unit, i);
            i = skip_name(unit, i, &identifier);
            i = tokens_is(unit, i, "{") ? tokens_skip(unit, i) : i;
            *has_type = true;
        } else if (!*has_type && (tokens_is_name(unit, i) || tokens_is(unit, i, "::"))) {
            size_t after = skip_name(unit, i, &identifier);
            if (tokens_is(unit, after, "(") && !opens_inner_declarator(unit, after))
                return i; // a constructor or a conversion
            *has_type = true;
            i = after;
        } else {
            return i;
        }
    }
    return range.end;
}

DeclaredName declarator_name(const HostUnit *unit, HostRange range, bool has_type) {
    size_t at = skip_to_name(unit, range, &has_type);
    return (DeclaredName){.at = at, .is_absent = at >= range.end || !tokens_is_name(unit, at)};
}

HostRanges declarator_split(const HostUnit *unit, HostRange list) {
    HostRanges parts = {0};
    size_t begin = list.begin;
    for (size_t i = begin; i < list.end; i = skip_part(unit, i)) {
        if (tokens_is(unit, i, ",")) {
            VEC_PUSH(unit->arena, &parts, (HostRange){begin, i});
            begin = i + 1;
        }
    }
    if (begin < list.end)
        VEC_PUSH(unit->arena, &parts, (HostRange){begin, list.end});
    return parts;
}

size_t declarator_find(const HostUnit *unit, HostRange range, const char *spellings) {
    for (size_t i = range.begin; i < range.end && !tokens_is_end(unit, i); i = tokens_skip(unit, i))
        if (tokens_is_one_of(unit, i, spellings))
            return i;
    return 0;
}

static size_t read_prefixes(const HostUnit *unit, size_t i, Declaration *declaration) {
    for (;;) {
        if (tokens_is(unit, i, "extern") && tokens_at(unit, i + 1)->kind == HOST_LITERAL) {
            i += 2;
        } else if (tokens_is(unit, i, "template") && tokens_is(unit, i + 1, "<")) {
            size_t after = skip_part(unit, i + 1);
            declaration->is_template = true;
            declaration->template_parameters = (HostRange){i + 2, after - 1};
            i = after;
        } else if (tokens_is(unit, i, "template") || tokens_is(unit, i + 1, "template")) {
            i++; // an explicit instantiation, perhaps `extern`
        } else {
            return i;
        }
    }
}

/* From a function's `)` to the `{` of its body, or to the `;` where it has none. */
static size_t skip_to_body(const HostUnit *unit, size_t i) {
    bool in_initializers = false; // where `member{1}` is no body
    for (; !tokens_is_end(unit, i) && !tokens_is_one_of(unit, i, "; }"); i = tokens_skip(unit, i)) {
        in_initializers |= tokens_is(unit, i, ":");
        if (tokens_is(unit, i, "{") &&
            !(in_initializers && (tokens_is_name(unit, i - 1) || tokens_is(unit, i - 1, ">"))))
            break;
    }
    return i;
}

Declaration declarator_read(const HostUnit *unit, size_t start, bool is_variable) {
    Declaration declaration = {0};
    declaration.begin = read_prefixes(unit, start, &declaration);
    size_t name = skip_to_name(unit, (HostRange){declaration.begin, unit->tokens.count - 1}, &declaration.has_type);
    size_t i = skip_name(unit, name, &declaration.identifier);
    declaration.name = (HostRange){name, i};
    if (!is_variable && tokens_is(unit, i, "(") && tokens_at(unit, i + 1)->kind != HOST_LITERAL) {
        declaration.parameters = i;
        i = skip_to_body(unit, i);
        declaration.body = tokens_is(unit, i, "{") ? i : 0;
        declaration.end = declaration.body ? tokens_at(unit, i)->partner : i;
        return declaration;
    }
    while (!tokens_is_end(unit, i) && !tokens_is_one_of(unit, i, "; }"))
        i = tokens_skip(unit, i);
    declaration.end = i;
    return declaration;
}
