/* The tuple protocol of structured bindings ([dcl.struct.bind]p3). */
#include "sema/cxx/object/tuple.h"

#include "sema/constant/constant.h"
#include "sema/cxx/overload.h"
#include "sema/expr/convert.h"
#include "sema/names/lookup.h"
#include "sema/node.h"

static TemplateArgument index_argument(Sema *s, size_t index, Span span) {
    return (TemplateArgument){.kind = ARGUMENT_IS_VALUE, .value = node_integer(s, type_basic(TYPE_ULONG), index, span)};
}

/* The `member` of `std::trait<arguments, type>`, or NULL if there is none. */
static const Symbol *ask(Sema *s, const char *trait, TemplateArgumentVec arguments, const Type *type,
                         const char *member, Span span) {
    SymbolVec found = lookup_within(s, s->std, trait);
    if (found.count == 0 || found.items[0]->kind != SYMBOL_TEMPLATE_NAME)
        return NULL;
    VEC_PUSH(s->arena, &arguments, (TemplateArgument){.kind = ARGUMENT_IS_TYPE, .type = type});
    Symbol instance = template_apply_to(s, found.items[0]->pattern, arguments, span);
    if (instance.kind != SYMBOL_TYPE || !instance.type->record)
        return NULL;
    found = lookup_within(s, instance.type->record->scope, member);
    return found.count > 0 ? found.items[0] : NULL;
}

bool tuple_count_parts(Sema *s, const Type *type, Span span, uint64_t *count) {
    const Symbol *size = ask(s, "tuple_size", (TemplateArgumentVec){0}, type_unqualified(s->c, type), "value", span);
    if (!size || (size->kind != SYMBOL_VARIABLE && size->kind != SYMBOL_CONSTANT))
        return false;
    Expr *value = size->kind == SYMBOL_VARIABLE ? node_variable(s, size->variable, span) : size->value;
    const Expr *constant = constant_require(s, convert_to_value(s, value), "a tuple_size");
    *count = node_is_poison(constant) ? 0 : constant->integer;
    return true;
}

const Type *tuple_part_type(Sema *s, const Type *type, size_t index, Span span) {
    TemplateArgumentVec arguments = {0};
    VEC_PUSH(s->arena, &arguments, index_argument(s, index, span));
    const Symbol *part = ask(s, "tuple_element", arguments, type, "type", span);
    if (part && part->kind == SYMBOL_TYPE)
        return part->type;
    sema_error(s, span, "'%s' has a tuple_size, but no tuple_element for part %zu", sema_spell(s, type), index);
    return type_basic(TYPE_POISON);
}

/* `whole.get<index>()` if there is such a template, and otherwise `get<index>(whole)`. */
Expr *tuple_part(Sema *s, Expr *whole, size_t index) {
    Call call = {.span = whole->span, .name = "get", .wants_template = true};
    VEC_PUSH(s->arena, &call.given, index_argument(s, index, whole->span));
    call.candidates = lookup_within(s, whole->type->record->scope, call.name);
    for (size_t i = 0; i < call.candidates.count; i++)
        if (call.candidates.items[i]->kind == SYMBOL_TEMPLATE)
            call.object = whole;

    if (!call.object) {
        call.candidates = (SymbolVec){0};
        lookup_beside_type(s, whole->type, call.name, &call.candidates);
        VEC_PUSH(s->arena, &call.arguments, argument_of(whole));
    }
    if (call.candidates.count == 0)
        return node_error(s, whole->span, "'%s' has a tuple_size, but no 'get'", sema_spell(s, whole->type));
    return overload_call(s, &call);
}
