/* PTX names. What the host looks up keeps its plain name where it can. Overloads, templates and members of
 * namespaces get the Itanium C++ ABI's encoding, without its abbreviations, so that c++filt reads them. Whatever is
 * internal gets a `$` and a number, and so cannot meet a name of the user's or of the math library. */
#include "sema/names/mangle.h"

#include "sema/cxx/cxx.h"
#include "sema/decl/function.h"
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
    static const char *const taken[] = {"_",    "WARP_SZ",      "vprintf",    "malloc",
                                        "free", "__assertfail", "inlined_at", "function_name"};
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        if (strcmp(name, taken[i]) == 0)
            return false;
    return strcmp(name, escape(s, name)) == 0;
}

static void add_identifier(Sema *s, Text *out, const char *name) {
    const char *escaped = escape(s, name);
    text_printf(out, "%zu%s", strlen(escaped), escaped);
}

static const char *template_arguments(Sema *s, TemplateArgumentVec arguments);

static void add_scopes(Sema *s, Text *out, const Scope *scope) {
    if (scope->parent)
        add_scopes(s, out, scope->parent);
    if (scope->record && scope->record->instance) {
        add_identifier(s, out, scope->record->name);
        text_add(out, template_arguments(s, scope->record->instance->arguments));
    } else if (scope->name)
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
        const Instance *instance = type->record->instance;
        const char *arguments = instance ? template_arguments(s, instance->arguments) : "";
        add_name(s, out, type->record->scope->parent, type->record->name, arguments);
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

static void add_value(Sema *s, Text *out, const Expr *value) {
    uint64_t bits = value->kind == EXPR_INTEGER ? value->integer : 0;
    bool is_negative = type_is_signed(value->type) && (int64_t)bits < 0;
    text_add(out, "L");
    add_type(s, out, value->type);
    text_printf(out, "%s%lluE", is_negative ? "n" : "", (unsigned long long)(is_negative ? 0 - bits : bits));
}

static void add_argument(Sema *s, Text *out, TemplateArgument argument) {
    switch (argument.kind) {
    case ARGUMENT_IS_TYPE: add_type(s, out, argument.type); return;
    case ARGUMENT_IS_VALUE: add_value(s, out, argument.value); return;
    case ARGUMENT_IS_TEMPLATE: add_name(s, out, argument.pattern->home, argument.pattern->name, ""); return;
    case ARGUMENT_IS_PACK:
        text_add(out, "J");
        for (size_t i = 0; i < argument.items.count; i++)
            add_argument(s, out, argument.items.items[i]);
        text_add(out, "E");
        return;
    case ARGUMENT_IS_UNKNOWN: break;
    }
    UNREACHABLE();
}

/* With no abbreviations, `Pair<T, T>` doubles at each level. A name that is cut short is still made unique. */
static const char *template_arguments(Sema *s, TemplateArgumentVec arguments) {
    enum { LONGEST_ARGUMENTS = 4096 };
    if (arguments.count == 0)
        return "";
    Text out = {.arena = s->arena};
    text_add(&out, "I");
    for (size_t i = 0; i < arguments.count && out.length < LONGEST_ARGUMENTS; i++)
        add_argument(s, &out, arguments.items[i]);
    text_add(&out, "E");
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
    add_name(s, &out, source->home, kernel->name, template_arguments(s, source->arguments));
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

/* Each file must come to the same name for the same function, and to another for each overload. */
static const char *shared_function_name(Sema *s, const Function *function) {
    const FunctionSource *source = function->source;
    Text out = {.arena = s->arena};
    text_add(&out, "_Z");
    if (source->is_extern_c && !source->home->record) {
        add_identifier(s, &out, function->name);
        return text_string(&out);
    }
    add_name(s, &out, source->home, function->name, template_arguments(s, source->arguments));
    if (source->pattern || strcmp(function->name, CONVERSION_NAME) == 0)
        add_type(s, &out, function->type->base);
    add_parameters(s, &out, function->type);
    if (source->role == ROLE_METHOD)
        text_printf(&out, "_%u%d%d", source->self_qualifiers, source->method.takes_only_lvalue,
                    source->method.takes_only_rvalue);
    return text_string(&out);
}

/* What the host looks up keeps its name through the device link, where two files may each have their own of that name.
 */
static const char *for_host(Sema *s, const char *name) {
    return s->c->relocatable_id ? arena_printf(s->arena, "%s$%s", name, s->c->relocatable_id) : name;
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

const char *mangle_kernel(Sema *s, const Function *kernel) {
    return for_host(s, kernel_name(s, kernel));
}

static const char *name_kernel(Sema *s, Map *taken, const Function *kernel) {
    const char *name = claim(s, taken, mangle_kernel(s, kernel), false);
    const char *launched_as = kernel->source->launched_as;
    if (launched_as && strcmp(launched_as, name) != 0)
        sema_unsupported(s, kernel->span, "launching '%s' from device code is not supported, as its name is another's",
                         kernel->source_name);
    return name;
}

static const char *name_function(Sema *s, Map *taken, const Function *function) {
    if (function->is_kernel)
        return name_kernel(s, taken, function);
    if (function->linkage != LINKAGE_INTERNAL)
        return claim(s, taken, shared_function_name(s, function), false);
    return claim(s, taken, internal_function_name(s, function), true);
}

static const char *name_variable(Sema *s, Map *taken, const Variable *variable) {
    if (variable->linkage != LINKAGE_INTERNAL)
        return claim(s, taken, exported_variable_name(s, variable), false);
    if (variable->is_exported)
        return claim(s, taken, for_host(s, exported_variable_name(s, variable)), false);
    return claim(s, taken, escape(s, variable->name ? variable->name : "string"), true);
}

void mangle_program(Sema *s) {
    Map taken = {0};
    for (size_t i = 0; i < s->program->functions.count; i++)
        s->program->functions.items[i]->link_name = name_function(s, &taken, s->program->functions.items[i]);
    for (size_t i = 0; i < s->program->variables.count; i++)
        s->program->variables.items[i]->link_name = name_variable(s, &taken, s->program->variables.items[i]);
}
