/* Template-ids ([temp.names]): what `Name<arguments>` stands for, when the name is no function's. And alias templates,
 * which are no more than that. */
#include "sema/cxx/template/internal.h"
#include "sema/names/lookup.h"

void alias_template_declare(Sema *s, TemplateText text) {
    const AstNamePart *part = lookup_last_part(text.decl->name);
    Template *pattern = template_new(s, TEMPLATE_ALIAS, part, scope_home(s->at.scope), text);
    pattern->definition = text;
    scope_declare(s, pattern->home, (Symbol){SYMBOL_TEMPLATE_NAME, pattern->name, part->span, .pattern = pattern});
}

/* Whether `name`, in a pattern, gives `target` the parameters of `alias` just as they are. */
static bool passes_parameters_on(Sema *s, const Template *alias, const AstName *name, const Template *target) {
    TemplateArgumentVec written = {0};
    if (!template_check_arguments(s, lookup_last_part(name), &written))
        return false;
    const char *parameters = arguments_identity(s, alias->shape);
    return strcmp(arguments_identity(s, written), parameters) == 0 &&
           strcmp(arguments_identity(s, target->shape), parameters) == 0;
}

const Template *alias_template_renamed(Sema *s, const Template *alias) {
    const AstType *type = alias->definition.decl->type;
    if (type->declarator || type->specifiers.count != 1)
        return NULL;
    const AstSpecifier *specifier = &type->specifiers.items[0];
    const AstName *name = specifier->kind == AST_SPEC_RECORD ? specifier->record->name : specifier->name;
    if (!name || !lookup_last_part(name)->has_arguments)
        return NULL;

    Visit visit;
    visit_pattern(s, &visit, alias->definition);
    const Template *target = partial_find_primary(s, name, TEMPLATE_CLASS);
    if (!target)
        target = partial_find_primary(s, name, TEMPLATE_ALIAS);
    bool is_renamed = target && passes_parameters_on(s, alias, name, target);
    visit_end(s, &visit);
    return is_renamed ? target : NULL;
}

/* [temp.alias]p2: an alias is replaced at once, even in a pattern, and so T can be deduced from `Pointer<T>`. A mistake
 * in it is one of the place that names it, which is how `enable_if_t` removes an overload. */
static const Type *substitute_alias(Sema *s, Template *pattern, TemplateArgumentVec arguments) {
    const char *identity = arguments_identity(s, arguments);
    const Symbol *known = map_get(&pattern->instances, identity);
    if (known)
        return known->type;

    Visit visit;
    if (!visit_begin(s, &visit, FOR_SUBSTITUTION, pattern->definition, arguments_spell(s, pattern->name, arguments)))
        return type_basic(TYPE_POISON);
    size_t failures = s->failures;
    parameters_bind(s, pattern->definition.parameters, arguments);
    Symbol result = {.kind = SYMBOL_TYPE, .type = declarator_type_name(s, pattern->definition.decl->type)};
    bool has_failed = s->failures > failures || (s->at.trap && s->at.trap->message);
    visit_end(s, &visit);

    if (!has_failed && !arguments_are_dependent(arguments))
        map_put(s->arena, &pattern->instances, identity, arena_copy(s->arena, &result, sizeof result));
    return result.type;
}

static const Type *opaque_application(Sema *s, Template *pattern, TemplateArgumentVec arguments) {
    const Type *whole = dependent_specialization(s, pattern, arguments);
    return dependent_opaque(s, arena_printf(s->arena, "%p", (const void *)whole->canonical), whole->alias);
}

static Symbol type_symbol(const Template *pattern, const Type *type) {
    return (Symbol){SYMBOL_TYPE, pattern->name, pattern->span, .type = type};
}

Symbol template_apply_to(Sema *s, Template *pattern, TemplateArgumentVec given, Span span) {
    if (pattern->kind == TEMPLATE_PARAMETER)
        return type_symbol(pattern, dependent_specialization(s, pattern, given));
    bool is_blurred = parameters_are_blurred(pattern, given);
    if (!parameters_match(s, pattern, &given, span))
        return (Symbol){.kind = SYMBOL_POISON};

    s->at.position = span;
    bool is_dependent = arguments_are_dependent(given);
    switch (pattern->kind) {
    case TEMPLATE_CLASS:
        if (is_dependent)
            return type_symbol(pattern, dependent_specialization(s, pattern, given));
        return type_symbol(pattern, class_template_instance(s, pattern, given));
    case TEMPLATE_ALIAS:
        if (is_blurred)
            return type_symbol(pattern, opaque_application(s, pattern, given));
        return type_symbol(pattern, substitute_alias(s, pattern, given));
    case TEMPLATE_VARIABLE:
        if (is_dependent)
            return (Symbol){SYMBOL_UNBOUND, pattern->name, span, .type = opaque_application(s, pattern, given)};
        return variable_template_instance(s, pattern, given);
    case TEMPLATE_FUNCTION:
    case TEMPLATE_PARAMETER: break;
    }
    UNREACHABLE();
}

/* [temp.local]p1: the injected class name, with arguments after it, is the template. */
Template *template_named(const Symbol *symbol) {
    if (symbol->kind == SYMBOL_TEMPLATE_NAME)
        return symbol->pattern;
    const Record *record = symbol->kind == SYMBOL_TYPE ? symbol->type->record : NULL;
    if (record && record->instance && record->name == symbol->name)
        return record->instance->pattern;
    return NULL;
}

Symbol template_apply(Sema *s, const Symbol *symbol, const AstNamePart *part) {
    Template *pattern = template_named(symbol);
    if (!pattern) {
        if (!lookup_report_unusable(s, symbol, part->span))
            sema_error(s, part->span, "'%s' is not a template", part->identifier);
        return (Symbol){.kind = SYMBOL_POISON};
    }
    TemplateArgumentVec given = {0};
    if (!template_check_arguments(s, part, &given))
        return (Symbol){.kind = SYMBOL_POISON};
    if (symbol->head && !parameters_match(s, symbol->head, &given, part->span))
        return (Symbol){.kind = SYMBOL_POISON};
    return template_apply_to(s, pattern, arguments_spread(s, given), part->span);
}
