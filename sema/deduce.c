/* Template argument deduction, after [temp.deduct]. */
#include "sema/deduce.h"

#include "sema/declarator.h"
#include "sema/node.h"

static Deduction start(Sema *s, size_t count, TemplateArgumentVec given) {
    Deduction d = {.s = s, .given_count = given.count};
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(s->arena, &d.arguments, i < given.count ? given.items[i] : (TemplateArgument){0});
    if (given.count > count)
        d.problem = "it is given too many template arguments";
    return d;
}

Deduction deduce_start(Sema *s, const Template *pattern, TemplateArgumentVec given) {
    return start(s, pattern->first.decl->template_parameters.count, given);
}

bool deduce_same_argument(TemplateArgument a, TemplateArgument b) {
    if (a.type || b.type)
        return a.type && b.type && type_equal(a.type, b.type);
    if (a.value->kind != b.value->kind || !type_equal_unqualified(a.value->type, b.value->type))
        return false;
    if (a.value->kind == EXPR_INTEGER)
        return a.value->integer == b.value->integer;
    return a.value->kind == EXPR_FUNCTION ? a.value->function == b.value->function : a.value == b.value;
}

static bool is_open(const Deduction *d, uint32_t parameter) {
    return parameter > d->given_count && parameter <= d->arguments.count;
}

static bool has_open_parameter(const Deduction *d, const Type *pattern) {
    for (size_t i = 0; i < pattern->parameters.count; i++)
        if (has_open_parameter(d, pattern->parameters.items[i]))
            return true;
    return is_open(d, pattern->parameter) || (pattern->base && has_open_parameter(d, pattern->base));
}

static void conclude(Deduction *d, const Type *pattern, TemplateArgument found) {
    TemplateArgument *known = &d->arguments.items[pattern->parameter - 1];
    if (!known->type && !known->value)
        *known = found;
    else if (known->type && found.type && !deduce_same_argument(*known, found))
        d->problem =
            arena_printf(d->s->arena, "'%s' is deduced as both '%s' and '%s'", pattern->alias ? pattern->alias : "auto",
                         sema_spell(d->s, known->type), sema_spell(d->s, found.type));
    else if (!deduce_same_argument(*known, found))
        d->problem = "the arrays differ in size";
}

void deduce_from_type(Deduction *d, const Type *pattern, const Type *type) {
    Sema *s = d->s;
    if (d->problem || (!d->is_strict && !has_open_parameter(d, pattern)))
        return; // the argument's conversion decides
    bool lacks_qualifiers = d->is_strict && !type_has_qualifiers_of(type, pattern);
    if (pattern->kind == TYPE_DEPENDENT && !lacks_qualifiers) {
        // `const T` takes `const int` as T = int.
        const Type *rest = type_with_qualifiers(s->c, type, type_qualifiers(type) & ~pattern->qualifiers);
        if (pattern->parameter)
            conclude(d, pattern, (TemplateArgument){.type = rest});
        return;
    }
    if (pattern->kind != type->kind || pattern->parameters.count != type->parameters.count || lacks_qualifiers ||
        (!declarator_is_dependent(pattern) && !type_equal(pattern, type))) {
        d->problem = arena_printf(s->arena, "'%s' does not match '%s'", sema_spell(s, type), sema_spell(s, pattern));
        return;
    }
    if (pattern->kind == TYPE_ARRAY && is_open(d, pattern->parameter))
        conclude(d, pattern,
                 (TemplateArgument){.value = node_integer(s, type_basic(TYPE_LONG), type->length, (Span){0})});
    for (size_t i = 0; i < pattern->parameters.count; i++)
        deduce_from_type(d, pattern->parameters.items[i], type->parameters.items[i]);
    if (pattern->base && pattern->kind != TYPE_ENUM)
        deduce_from_type(d, pattern->base, type->base);
}

void deduce_from_value(Deduction *d, const Type *pattern, const Expr *value) {
    Compilation *c = d->s->c;
    const Type *type = value->type;
    if (pattern->kind != TYPE_REFERENCE) {
        deduce_from_type(d, pattern,
                         type->kind == TYPE_ARRAY ? type_pointer(c, type->base) : type_unqualified(c, type));
        return;
    }
    bool forwards = pattern->is_rvalue && pattern->base->kind == TYPE_DEPENDENT && !pattern->base->qualifiers;
    bool is_lvalue = value->is_place && !value->is_expiring;
    deduce_from_type(d, pattern->base, forwards && is_lvalue ? type_reference(c, type, false) : type);
}

static const Type *replace_auto(Compilation *c, const Type *pattern, const Type *type) {
    if (pattern->kind == TYPE_DEPENDENT)
        return type_qualified(c, type, pattern->qualifiers);
    if (pattern->kind == TYPE_REFERENCE)
        return type_reference(c, replace_auto(c, pattern->base, type), pattern->is_rvalue);
    Type copy = *pattern;
    copy.base = replace_auto(c, pattern->base, type);
    return type_make(c, copy);
}

const Type *deduce_auto(Sema *s, const Type *pattern, const Expr *value) {
    if (node_is_poison(value))
        return value->type;
    Deduction d = start(s, 1, (TemplateArgumentVec){0});
    deduce_from_value(&d, pattern, value);
    if (!d.problem && d.arguments.items[0].type)
        return replace_auto(s->c, pattern, d.arguments.items[0].type);
    sema_error(s, value->span, "cannot deduce '%s' from '%s'", sema_spell(s, pattern), sema_spell(s, value->type));
    return type_basic(TYPE_POISON);
}

static const Type *without_reference(Sema *s, const Type *type) {
    return type_unqualified(s->c, type->kind == TYPE_REFERENCE ? type->base : type);
}

/* Whether `general` could be called with the parameters of `special`, whatever those stand for. */
static bool accepts(Sema *s, const Template *general, const Template *special) {
    Deduction d = deduce_start(s, general, (TemplateArgumentVec){0});
    d.is_strict = true;
    TypeVec patterns = general->prototype->type->parameters, types = special->prototype->type->parameters;
    for (size_t i = 0; i < patterns.count && i < types.count; i++) {
        const Type *pattern = patterns.items[i], *type = types.items[i];
        deduce_from_type(&d, without_reference(s, pattern), without_reference(s, type));
        bool is_tie =
            pattern->kind == TYPE_REFERENCE && type->kind == TYPE_REFERENCE && pattern->base->kind == type->base->kind;
        if (is_tie && !type_has_qualifiers_of(type->base, pattern->base))
            return false; // `const T &` is more special than `T &`
    }
    return !d.problem;
}

bool deduce_is_more_special(Sema *s, const Template *a, const Template *b) {
    return accepts(s, b, a) && !accepts(s, a, b);
}
