/* Template arguments ([temp.arg]): reading, comparing and spelling them. */
#include "sema/constant/constant.h"
#include "sema/cxx/template/internal.h"
#include "sema/expr/convert.h"
#include "sema/expr/expr.h"
#include "sema/names/lookup.h"
#include "sema/node.h"

enum { LONGEST_SPELLING = 2000 }; // `Pair<T, T>` doubles with each level

/* Equal arguments give one instance, so `__restrict__` and a typedef's alignment must not come along. Its name may. */
TemplateArgument argument_of_type(Sema *s, const Type *type) {
    if (!declarator_is_dependent(type)) {
        Type plain = *type->canonical;
        plain.alias = type->alias;
        type = type_make(s->c, plain);
    }
    return (TemplateArgument){.kind = ARGUMENT_IS_TYPE, .type = type};
}

/* ---- Reading ---- */

/* The argument's name, if it is nothing else. The parser cannot always tell whether that is a type or a value. */
static const AstName *lone_name(AstTemplateArgument ast) {
    if (ast.value)
        return ast.value->kind == AST_EXPR_NAME && !ast.value->is_parenthesized ? ast.value->name : NULL;
    const AstType *type = ast.type;
    bool is_lone = !type->declarator && type->specifiers.count == 1 && type->specifiers.items[0].kind == AST_SPEC_NAME;
    return is_lone ? type->specifiers.items[0].name : NULL;
}

static bool read_constant(Sema *s, Expr *value, TemplateArgument *argument) {
    // An object of a class has a value only once it is known what to convert it to. A variable may be for a reference.
    bool is_variable = value->kind == EXPR_VARIABLE && !value->variable->constant && type_is_scalar(value->type);
    if (value->type->kind != TYPE_RECORD && !is_variable)
        value = constant_require(s, convert_to_value(s, value), "a template argument");
    *argument = (TemplateArgument){.kind = ARGUMENT_IS_VALUE, .value = value};
    return !node_is_poison(value);
}

static bool read_type(Sema *s, const Type *type, Span span, TemplateArgument *argument) {
    if (type_is_poison(type))
        return false;
    if (!s->at.is_pattern && declarator_is_dependent(type)) {
        sema_error(s, span, "'%s' cannot be a template argument", sema_spell(s, type));
        return false;
    }
    *argument = argument_of_type(s, type);
    return true;
}

static bool read_overloads(Sema *s, const AstName *name, SymbolVec found, TemplateArgument *argument) {
    Argument overloads = {.span = name->span, .overloads = found, .overloads_name = lookup_last_part(name)};
    *argument = (TemplateArgument){.kind = ARGUMENT_IS_VALUE};
    argument->value = node_integer(s, type_basic(TYPE_NULLPTR), 0, name->span);
    argument->overloads = arena_copy(s->arena, &overloads, sizeof overloads);
    return true;
}

/* To nvcc, an alias that only renames a template is that template when it looks for an instance, and another when it
 * deduces. So what `Same<Alias, Box>` means there depends on how the instance was first spelt. */
static bool read_template(Sema *s, Template *pattern, Span span, TemplateArgument *argument) {
    const Template *renamed = pattern->kind == TEMPLATE_ALIAS ? alias_template_renamed(s, pattern) : NULL;
    if (renamed) {
        sema_unsupported(s, span, "'%s', which only renames a template, is not supported as an argument; write '%s'",
                         pattern->name, renamed->name);
        return false;
    }
    *argument = (TemplateArgument){.kind = ARGUMENT_IS_TEMPLATE, .pattern = pattern};
    return true;
}

static bool read_name(Sema *s, const AstName *name, bool seems_type, TemplateArgument *argument) {
    SymbolVec found = lookup_name(s, name);
    if (found.count == 0) {
        lookup_report_unknown(s, name, seems_type ? "type name" : "name");
        return false;
    }

    const Symbol *symbol = found.items[0];
    if (symbol->kind == SYMBOL_TYPE) {
        if (lookup_report_unusable(s, symbol, name->span) || !read_type(s, symbol->type, name->span, argument))
            return false;
        const Record *record = symbol->type->record;
        const AstNamePart *part = lookup_last_part(name);
        argument->is_own_name = record && record->instance && record->name == part->identifier && !part->has_arguments;
        return true;
    }
    if (symbol->kind == SYMBOL_TEMPLATE_NAME && symbol->pattern->kind != TEMPLATE_VARIABLE)
        return read_template(s, symbol->pattern, name->span, argument);
    if (call_needs_target_type(name, found))
        return read_overloads(s, name, found, argument);
    return read_constant(s, expr_of_symbols(s, name, found), argument);
}

static bool read(Sema *s, AstTemplateArgument ast, TemplateArgument *argument) {
    const Type *placeholder = s->at.is_pattern && ast.value ? dependent_value(s, ast.value) : NULL;
    if (placeholder) {
        *argument = (TemplateArgument){.kind = ARGUMENT_IS_VALUE, .type = placeholder};
        return true;
    }
    const AstName *name = lone_name(ast);
    if (name)
        return read_name(s, name, ast.type != NULL, argument);
    if (ast.type)
        return read_type(s, declarator_type_name(s, ast.type), ast.type->span, argument);
    Argument value = argument_check_one(s, ast.value);
    if (!value.value) // `&f`
        return read_overloads(s, ast.value->lhs ? ast.value->lhs->name : ast.value->name, value.overloads, argument);
    return read_constant(s, value.value, argument);
}

bool argument_check(Sema *s, AstTemplateArgument ast, TemplateArgumentVec *out) {
    TemplateArgument argument = {0};
    if (!ast.is_expansion) {
        bool is_sound = read(s, ast, &argument);
        VEC_PUSH(s->arena, out, argument);
        return is_sound;
    }

    PackWalk expansion = ast.type ? pack_expand_type(s, ast.type) : pack_expand(s, NULL, ast.value, ast.value->span);
    while (pack_next(s, &expansion)) {
        if (!read(s, ast, &argument))
            expansion.has_failed = true;
        argument.is_expansion = expansion.is_open;
        VEC_PUSH(s->arena, out, argument);
    }
    return !expansion.has_failed;
}

bool template_check_arguments(Sema *s, const AstNamePart *part, TemplateArgumentVec *given) {
    for (size_t i = 0; i < part->arguments.count; i++)
        if (!argument_check(s, part->arguments.items[i], given))
            return false;
    return true;
}

/* ---- Comparing ---- */

bool argument_is_dependent(TemplateArgument argument) {
    if (argument.is_expansion)
        return true;
    switch (argument.kind) {
    case ARGUMENT_IS_UNKNOWN: return false;
    case ARGUMENT_IS_TYPE: return declarator_is_dependent(argument.type);
    case ARGUMENT_IS_VALUE: return !argument.value;
    case ARGUMENT_IS_TEMPLATE: return argument.pattern->kind == TEMPLATE_PARAMETER;
    case ARGUMENT_IS_PACK: return arguments_are_dependent(argument.items);
    }
    UNREACHABLE();
}

bool arguments_are_dependent(TemplateArgumentVec arguments) {
    for (size_t i = 0; i < arguments.count; i++)
        if (argument_is_dependent(arguments.items[i]))
            return true;
    return false;
}

TemplateArgumentVec arguments_spread(Sema *s, TemplateArgumentVec arguments) {
    TemplateArgumentVec spread = {0};
    for (size_t i = 0; i < arguments.count; i++) {
        if (arguments.items[i].kind == ARGUMENT_IS_PACK)
            VEC_APPEND(s->arena, &spread, &arguments.items[i].items);
        else
            VEC_PUSH(s->arena, &spread, arguments.items[i]);
    }
    return spread;
}

static void add_value_identity(Sema *s, Text *out, const Expr *value) {
    text_printf(out, "(%p)", (const void *)value->type->unqualified);
    if (value->kind == EXPR_INTEGER) {
        text_printf(out, "%llu", (unsigned long long)value->integer);
        return;
    }
    const StaticData *data = constant_data(s, value, NULL);
    for (size_t i = 0; data && i < data->relocations.count; i++) {
        Relocation target = data->relocations.items[i];
        text_printf(out, "&%p%p+%lld", (void *)target.variable, (void *)target.function, (long long)target.addend);
    }
}

/* Types are canonical, so an address identifies one. */
static void add_identity(Sema *s, Text *out, TemplateArgument argument) {
    if (argument.kind == ARGUMENT_IS_PACK) {
        text_printf(out, "{%s}", arguments_identity(s, argument.items));
    } else if (argument.value) {
        add_value_identity(s, out, argument.value);
    } else if (argument.type) {
        const char *mark = argument.kind == ARGUMENT_IS_VALUE ? "=" : ""; // the same index may be a T or an N
        text_printf(out, "%s%p", mark, (const void *)argument.type->canonical);
    } else if (argument.pattern && argument.pattern->placeholder) {
        text_printf(out, "<>%p", (const void *)argument.pattern->placeholder->canonical);
    } else {
        text_printf(out, "%p", (void *)argument.pattern);
    }
    if (argument.is_expansion)
        text_add(out, "...");
}

const char *argument_identity(Sema *s, TemplateArgument argument) {
    Text text = {.arena = s->arena};
    add_identity(s, &text, argument);
    return text_string(&text);
}

const char *arguments_identity(Sema *s, TemplateArgumentVec arguments) {
    Text text = {.arena = s->arena};
    for (size_t i = 0; i < arguments.count; i++) {
        add_identity(s, &text, arguments.items[i]);
        text_add_char(&text, ',');
    }
    return text_string(&text);
}

/* ---- Spelling ---- */

static const char *spell_value(Sema *s, const Expr *value) {
    if (value->kind == EXPR_FUNCTION)
        return value->function->source_name;
    if (value->kind != EXPR_INTEGER)
        return sema_text(s, value->span);
    if (value->type->kind == TYPE_BOOL)
        return value->integer ? "true" : "false";
    if (type_is_signed(value->type))
        return arena_printf(s->arena, "%lld", (long long)value->integer);
    return arena_printf(s->arena, "%llu", (unsigned long long)value->integer);
}

const char *argument_spell(Sema *s, TemplateArgument argument) {
    if (argument.value)
        return spell_value(s, argument.value);
    if (argument.type)
        return sema_spell(s, argument.type);
    if (argument.pattern)
        return argument.pattern->name;
    return arguments_spell(s, "", argument.items);
}

const char *arguments_spell(Sema *s, const char *name, TemplateArgumentVec arguments) {
    TemplateArgumentVec spread = arguments_spread(s, arguments);
    Text text = {.arena = s->arena};
    text_printf(&text, "%s<", name);
    for (size_t i = 0; i < spread.count; i++) {
        const char *spelling = argument_spell(s, spread.items[i]);
        text_add(&text, i > 0 ? ", " : "");
        if (text.length + strlen(spelling) > LONGEST_SPELLING) {
            text_add(&text, "...");
            break;
        }
        text_printf(&text, "%s%s", spelling, spread.items[i].is_expansion ? "..." : "");
    }
    text_add(&text, ">");
    return text_string(&text);
}
