/* PTX names. What the host looks up keeps its plain name where it can. Overloads, templates and members of
 * namespaces get the Itanium C++ ABI's encoding, without its abbreviations, so that c++filt reads them. Whatever is
 * internal gets a `$` and a number, and so cannot meet a name of the user's or of the math library. */
#include "sema/mangle.h"

#include "sema/function.h"
#include "sema/template.h"
#include "support/text.h"

static bool is_plain_letter(char letter) {
    return letter == '_' || (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z');
}

/* `name` with each byte that PTX would refuse written in hex. */
static const char *escape(Sema *s, const char *name) {
    Text text = {.arena = s->arena};
    for (const char *p = name; *p; p++) {
        if (is_plain_letter(*p))
            text_add_char(&text, *p);
        else
            text_printf(&text, "_%02x", (unsigned char)*p);
    }
    return text_string(&text);
}

static bool can_stay_plain(Sema *s, const char *name) {
    static const char *const taken[] = {"_", "WARP_SZ", "vprintf", "__assertfail", "inlined_at", "function_name"};
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        if (strcmp(name, taken[i]) == 0)
            return false;
    return strcmp(name, escape(s, name)) == 0;
}

static void add_identifier(Sema *s, Text *out, const char *name) {
    const char *escaped = escape(s, name);
    text_printf(out, "%zu%s", strlen(escaped), escaped);
}

static void add_scopes(Sema *s, Text *out, const Scope *scope) {
    if (scope->parent)
        add_scopes(s, out, scope->parent);
    if (scope->name)
        add_identifier(s, out, scope->name);
}

static bool is_nested(const Scope *scope) {
    return scope && (scope->name || is_nested(scope->parent));
}

static void add_name(Sema *s, Text *out, const Scope *home, const char *name, const char *template_arguments) {
    text_add(out, is_nested(home) ? "N" : "");
    add_scopes(s, out, home);
    add_identifier(s, out, name ? name : "unnamed");
    text_add(out, template_arguments);
    text_add(out, is_nested(home) ? "E" : "");
}

static void add_parameters(Sema *s, Text *out, const Type *function);

static void add_type(Sema *s, Text *out, const Type *type) {
    static const char *const basics[] = {"v", "v", "b", "c", "a", "h", "s", "t", "i",
                                         "j", "l", "m", "x", "y", "f", "d", "e", "Dn"};
    static_assert(COUNT_OF(basics) == TYPE_NULLPTR + 1, "a code for each basic type");
    text_add(out, type->qualifiers & QUALIFIER_VOLATILE ? "V" : "");
    text_add(out, type->qualifiers & QUALIFIER_CONST ? "K" : "");
    if (type->kind <= TYPE_NULLPTR) {
        text_add(out, basics[type->kind]);
    } else if (type->kind == TYPE_RECORD) {
        add_name(s, out, type->record->scope->parent, type->record->name, "");
    } else if (type->kind == TYPE_ENUM) {
        add_name(s, out, type->enumeration->scope->parent, type->enumeration->name, "");
    } else if (type->kind == TYPE_FUNCTION) {
        text_add(out, "F");
        add_type(s, out, type->base);
        add_parameters(s, out, type);
        text_add(out, "E");
    } else {
        if (type->kind == TYPE_ARRAY)
            text_printf(out, "A%llu_", (unsigned long long)type->length);
        else
            text_add(out, type->kind == TYPE_POINTER ? "P" : type->is_rvalue ? "O" : "R");
        add_type(s, out, type->base);
    }
}

static void add_parameters(Sema *s, Text *out, const Type *function) {
    for (size_t i = 0; i < function->parameters.count; i++)
        add_type(s, out, function->parameters.items[i]);
    text_add(out, function->parameters.count ? "" : "v");
}

static const char *template_arguments(Sema *s, const FunctionSource *source) {
    Text out = {.arena = s->arena};
    for (size_t i = 0; i < source->arguments.count; i++) {
        TemplateArgument argument = source->arguments.items[i];
        text_add(&out, i == 0 ? "I" : "");
        text_add(&out, argument.value ? "L" : "");
        add_type(s, &out, argument.value ? argument.value->type : argument.type);
        if (argument.value) {
            uint64_t bits = argument.value->kind == EXPR_INTEGER ? argument.value->integer : 0;
            bool is_negative = type_is_signed(argument.value->type) && (int64_t)bits < 0;
            text_printf(&out, "%s%lluE", is_negative ? "n" : "", (unsigned long long)(is_negative ? 0 - bits : bits));
        }
        text_add(&out, i + 1 == source->arguments.count ? "E" : "");
    }
    return text_string(&out);
}

static bool is_overloaded_kernel(const Function *kernel) {
    for (const Symbol *other = map_get(&kernel->source->home->names, kernel->name); other; other = other->next)
        if (other->kind == SYMBOL_FUNCTION && other->function != kernel && other->function->is_kernel)
            return true;
    return false;
}

static const char *kernel_name(Sema *s, const Function *kernel) {
    const FunctionSource *source = kernel->source;
    bool needs_types = source->pattern || is_nested(source->home) || is_overloaded_kernel(kernel);
    if ((source->is_extern_c || !needs_types) && can_stay_plain(s, kernel->name))
        return kernel->name;
    Text out = {.arena = s->arena};
    text_add(&out, "_Z");
    add_name(s, &out, source->home, kernel->name, template_arguments(s, source));
    text_add(&out, source->pattern ? "v" : "");
    add_parameters(s, &out, kernel->type);
    return text_string(&out);
}

static const char *exported_variable_name(Sema *s, const Variable *variable) {
    if (can_stay_plain(s, variable->source_name))
        return variable->name;
    Text out = {.arena = s->arena};
    text_add(&out, "_ZN");
    for (const char *part = variable->source_name; *part; part += strspn(part, ":")) {
        size_t length = strcspn(part, ":");
        add_identifier(s, &out, arena_strndup(s->arena, part, length));
        part += length;
    }
    text_add(&out, "E");
    return text_string(&out);
}

/* `name`, or if that is internal or taken, `name$N`. */
static const char *claim(Sema *s, Map *taken, const char *name, bool is_internal) {
    if (is_internal || map_get(taken, name))
        name = arena_printf(s->arena, "%s$%zu", name, taken->count);
    map_put(s->arena, taken, name, taken);
    return name;
}

static const char *internal_function_name(Sema *s, const Function *function) {
    if (function->source->role == ROLE_CONSTRUCTOR)
        return "constructor";
    bool is_operator = strncmp(function->name, "operator", strlen("operator")) == 0 &&
                       !is_plain_letter(function->name[strlen("operator")]);
    return is_operator ? "operator" : escape(s, function->name);
}

void mangle_program(Sema *s) {
    Map taken = {0};
    for (size_t i = 0; i < s->program->functions.count; i++) {
        Function *function = s->program->functions.items[i];
        const char *name = function->is_kernel ? kernel_name(s, function) : internal_function_name(s, function);
        function->link_name = claim(s, &taken, name, !function->is_kernel);
    }
    for (size_t i = 0; i < s->program->variables.count; i++) {
        Variable *variable = s->program->variables.items[i];
        const char *name = variable->is_exported ? exported_variable_name(s, variable)
                                                 : escape(s, variable->name ? variable->name : "string");
        variable->link_name = claim(s, &taken, name, !variable->is_exported);
    }
}
