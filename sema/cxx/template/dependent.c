/* Dependent types ([temp.dep]): what a pattern holds in place of all that its parameters decide. */
#include "parser/visit.h"
#include "sema/cxx/template/internal.h"
#include "sema/names/lookup.h"

/* `spelling` is for messages. Two types with one identity are the same, whatever they call their parameters. */
static const Type *make(Sema *s, Dependent dependent, const char *identity, const char *spelling) {
    Map *known = &templates_of(s)->dependents;
    Dependent *unique = map_get(known, identity);
    if (!unique) {
        unique = arena_copy(s->arena, &dependent, sizeof dependent);
        map_put(s->arena, known, identity, unique);
    }
    return type_make(s->c, (Type){.kind = TYPE_DEPENDENT, .dependent = unique, .alias = spelling});
}

bool dependent_is(const Type *type, DependentKind kind) {
    return type->kind == TYPE_DEPENDENT && type->dependent->kind == kind;
}

const Type *deduce_auto_placeholder(Sema *s) {
    return make(s, (Dependent){.kind = DEPENDENT_AUTO}, "auto", "auto");
}

const Type *deduce_decltype_placeholder(Sema *s) {
    return make(s, (Dependent){.kind = DEPENDENT_DECLTYPE_AUTO}, "decltype(auto)", "decltype(auto)");
}

const Type *deduce_class_placeholder(Sema *s, Template *pattern) {
    const char *identity = arena_printf(s->arena, "class %p", (void *)pattern);
    return make(s, (Dependent){.kind = DEPENDENT_CLASS, .pattern = pattern}, identity, pattern->name);
}

bool deduce_is_class_placeholder(const Type *type) {
    return dependent_is(type, DEPENDENT_CLASS);
}

const Type *dependent_parameter(Sema *s, uint32_t index, const char *name) {
    const char *identity = arena_printf(s->arena, "parameter %u", index);
    return make(s, (Dependent){.kind = DEPENDENT_PARAMETER, .index = index}, identity, name);
}

const Type *dependent_specialization(Sema *s, Template *pattern, TemplateArgumentVec arguments) {
    TemplateArgumentVec spread = arguments_spread(s, arguments);
    const char *name = argument_identity(s, (TemplateArgument){.kind = ARGUMENT_IS_TEMPLATE, .pattern = pattern});
    const char *identity = arena_printf(s->arena, "%s<%s>", name, arguments_identity(s, spread));
    Dependent dependent = {.kind = DEPENDENT_SPECIALIZATION, .pattern = pattern, .arguments = spread};
    return make(s, dependent, identity, arguments_spell(s, pattern->name, spread));
}

const Type *dependent_opaque(Sema *s, const char *identity, const char *spelling) {
    return make(s, (Dependent){.kind = DEPENDENT_OPAQUE}, arena_printf(s->arena, "opaque %s", identity), spelling);
}

const Type *pack_type(Sema *s, const Type *element) {
    const char *spelling = arena_printf(s->arena, "%s...", sema_spell(s, element));
    Type expansion = *make(s, (Dependent){.kind = DEPENDENT_EXPANSION}, "...", spelling);
    expansion.base = element;
    return type_make(s->c, expansion);
}

const Type *template_or_unknown(Sema *s, const Type *type) {
    if (type_is_poison(type))
        return dependent_opaque(s, "unknown", "<unknown>");
    return type;
}

/* ---- What depends on a parameter ----
 *
 * Such an expression is not checked until there are arguments. All that is needed before then is to tell whether two
 * declarations hold the same one ([temp.over.link]). So it gets an identity: its tree, written out with each parameter
 * replaced by what it stands for. */

typedef struct Survey {
    AstVisitor visitor;
    Sema *s;
    Text identity;
    bool is_dependent;
} Survey;

static void add_detail(AstVisitor *visitor, const char *word, uint64_t number) {
    Survey *survey = (Survey *)visitor;
    text_printf(&survey->identity, "%s:%llu ", word, (unsigned long long)number);
}

static void add_type(Survey *survey, const Type *type) {
    text_printf(&survey->identity, "%p ", (const void *)type->canonical);
    if (declarator_is_dependent(type))
        survey->is_dependent = true;
}

/* False if the symbol is one that its name identifies well enough. */
static bool add_symbol(Survey *survey, const Symbol *symbol) {
    if (symbol->kind == SYMBOL_TYPE || symbol->kind == SYMBOL_UNBOUND) {
        add_type(survey, symbol->type);
    } else if (symbol->kind == SYMBOL_VARIABLE && declarator_is_dependent(symbol->variable->type)) {
        add_type(survey, symbol->variable->type); // a function's parameter
    } else if (symbol->kind == SYMBOL_TEMPLATE_NAME && symbol->pattern->placeholder) {
        add_type(survey, symbol->pattern->placeholder);
    } else if (symbol->kind == SYMBOL_CONSTANT && symbol->value->kind == EXPR_INTEGER) {
        add_detail(&survey->visitor, "constant", symbol->value->integer);
    } else if (symbol->kind == SYMBOL_PACK) {
        for (size_t i = 0; i < symbol->elements.count; i++)
            add_symbol(survey, symbol->elements.items[i]);
    } else {
        return symbol->kind == SYMBOL_NAMESPACE; // `std::size_t` is `size_t`
    }
    return true;
}

static void add_name(AstVisitor *visitor, const AstName *name) {
    Survey *survey = (Survey *)visitor;
    const Symbol *first = NULL;
    if (!name->is_global)
        first = lookup_peek(survey->s, name->parts.items[0].identifier);
    if (first && first->pack && first->pack->kind == SYMBOL_PACK && first->is_expansion)
        survey->is_dependent = true;

    size_t next = first && add_symbol(survey, first) ? 1 : 0;
    for (; next < name->parts.count; next++)
        add_detail(visitor, name->parts.items[next].identifier, 0);
}

static Survey survey_start(Sema *s) {
    return (Survey){.visitor = {.name = add_name, .detail = add_detail}, .s = s, .identity.arena = s->arena};
}

static const Type *survey_result(Survey *survey, Span span) {
    if (!survey->is_dependent)
        return NULL;
    return dependent_opaque(survey->s, text_string(&survey->identity), sema_text(survey->s, span));
}

bool dependent_in_name(Sema *s, const AstName *name, size_t count) {
    if (count == 0)
        return false;
    AstName prefix = {.is_global = name->is_global, .parts = name->parts};
    prefix.parts.count = count;
    Survey survey = survey_start(s);
    ast_visit_name(&survey.visitor, &prefix);
    return survey.is_dependent;
}

/* [temp.deduct.type]p5: what stands before a `::` is a non-deduced context. */
const Type *template_dependent_name(Sema *s, const AstName *name) {
    if (!dependent_in_name(s, name, name->parts.count - 1))
        return NULL;
    Survey survey = survey_start(s);
    ast_visit_name(&survey.visitor, name);
    return survey_result(&survey, name->span);
}

const Type *template_dependent_decltype(Sema *s, const AstExpr *operand) {
    Survey survey = survey_start(s);
    add_detail(&survey.visitor, "decltype", operand->is_parenthesized);
    ast_visit_expr(&survey.visitor, operand);
    return survey_result(&survey, operand->span);
}

const Type *dependent_value(Sema *s, const AstExpr *ast) {
    if (ast->kind == AST_EXPR_NAME && !lookup_is_qualified(ast->name)) {
        const Symbol *symbol = lookup_peek(s, lookup_last_part(ast->name)->identifier);
        if (symbol && symbol->kind == SYMBOL_UNBOUND)
            return symbol->type; // a parameter alone can be deduced, but not one within `N + 1`
    }
    Survey survey = survey_start(s);
    ast_visit_expr(&survey.visitor, ast);
    return survey_result(&survey, ast->span);
}

const Type *template_dependent_array(Sema *s, const Type *element, const AstExpr *length) {
    const Type *value = dependent_value(s, length);
    if (!value)
        return NULL;
    return type_make(s->c, (Type){.kind = TYPE_ARRAY, .base = element, .length = 1, .dependent = value->dependent});
}
