/* [expr.prim.lambda.closure]p6: a lambda with nothing in its brackets converts to a pointer to a function.
 *
 * The call operator will not do for that, since it takes a `this`. So the class gets two more members:
 *
 *     static int invoke(int i) { return Closure{}(i); }
 *     operator decltype(&invoke)() const { return &invoke; }
 */
#include "sema/cxx/lambda/closure.h"

#include "sema/cxx/class/internal.h"
#include "sema/decl/body.h"
#include "sema/names/lookup.h"
#include "sema/node.h"
#include "sema/stmt.h"

/* `result` is the pointer's type, or `auto` while the call operator's own result is not known. */
static Symbol *make_conversion(Sema *s, Closure *closure, Function *call, const Type *result) {
    members_of(s, closure->record);
    const Type *type = type_make(s->c, (Type){.kind = TYPE_FUNCTION, .base = result});
    const char *name = compilation_intern(s->c, CONVERSION_NAME);
    Function *conversion = members_synthesize(s, closure->record, METHOD_CLOSURE_CONVERSION, name, type);
    conversion->source->self_qualifiers = QUALIFIER_CONST;
    conversion->source->method.target = call;

    Symbol *symbol = arena_alloc(s->arena, sizeof *symbol);
    *symbol = (Symbol){.kind = SYMBOL_FUNCTION, .name = name, .span = call->span, .function = conversion};
    VEC_PUSH(s->arena, &closure->conversions, symbol);
    return symbol;
}

void pointer_declare_conversion(Sema *s, Closure *closure) {
    Function *call = closure->call;
    bool is_known = !declarator_is_dependent(call->type->base);
    const Type *result = is_known ? type_pointer(s->c, call->type) : deduce_auto_placeholder(s);
    scope_declare(s, closure->record->scope, *make_conversion(s, closure, call, result));
}

/* For a generic lambda the conversion is a template, and the pointer that is wanted gives its arguments. */
Symbol *lambda_conversion_to(Sema *s, Record *record, const Type *type) {
    Closure *closure = record->closure;
    if (closure->call || closure->ast->captures.count > 0 || !type_is_pointer(type) ||
        type->base->kind != TYPE_FUNCTION)
        return NULL;
    for (size_t i = 0; i < closure->conversions.count; i++)
        if (type_equal_unqualified(closure->conversions.items[i]->function->type->base, type))
            return closure->conversions.items[i];

    Call call = {.span = record->span, .name = "operator()", .object = node_stand_in(s, record->type, record->span)};
    call.candidates = lookup_within(s, record->scope, call.name);
    TypeVec parameters = type->base->parameters;
    for (size_t i = 0; i < parameters.count; i++)
        VEC_PUSH(s->arena, &call.arguments, argument_of(node_stand_in(s, parameters.items[i], record->span)));
    bool is_ambiguous;
    Function *instance = overload_choose(s, &call, &is_ambiguous);
    if (!instance || !type_equal_parameters(instance->type, type->base))
        return NULL;
    if (declarator_is_dependent(instance->type->base))
        body_check(s, instance);
    if (!type_equal(instance->type, type->base))
        return NULL;
    return make_conversion(s, closure, instance, type_pointer(s->c, instance->type));
}

void lambda_define_conversion(Sema *s, Function *conversion, StmtVec *out) {
    Function *call = conversion->source->method.target;
    Span span = conversion->span;
    if (declarator_is_dependent(call->type->base) && !body_check(s, call)) {
        stmt_set_result(s, type_basic(TYPE_POISON));
        sema_fail_silently(s);
        return;
    }
    Function *invoker = members_synthesize(s, call->source->home->record, METHOD_CLOSURE_INVOKER, "invoke", call->type);
    invoker->source->role = ROLE_PLAIN;
    invoker->source->method.target = call;
    function_use(s, invoker, span);

    Expr *address = node_new(s, EXPR_FUNCTION, type_pointer(s->c, call->type), span);
    address->function = invoker;
    stmt_set_result(s, address->type);
    stmt_add(s, out, STMT_RETURN, span, address);
}

void lambda_define_invoker(Sema *s, const Function *invoker, StmtVec *out) {
    Expr *empty = node_new(s, EXPR_AGGREGATE, invoker->source->home->record->type, invoker->span);
    Expr *self = node_address(s, node_materialize(s, empty));
    stmt_add(s, out, STMT_RETURN, invoker->span, define_forwarding_call(s, invoker->source->method.target, self));
}
