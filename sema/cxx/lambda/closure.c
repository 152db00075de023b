/* A lambda's closure type, and the object of it.
 *
 * An ordinary class has its fields before its methods' bodies are checked. With `[=]` or `[&]` it is the other way
 * round: the body says what the fields are. So the call operator is checked while the class is still open. A generic
 * lambda's cannot be, since it is a template, and there we go by the names that the parser has seen in it. */
#include "sema/cxx/lambda/closure.h"

#include "sema/decl/body.h"
#include "sema/decl/decl.h"
#include "sema/decl/init.h"
#include "sema/decl/record.h"
#include "sema/node.h"

bool lambda_is_call_operator(const Function *function) {
    const Record *record = function->source->home->record;
    return record && record->closure && !function->source->method.is_implicit;
}

/* [expr.prim.lambda.closure]p1: each lambda has a class of its own, even if two are spelt alike. */
static void make_record(Sema *s, Closure *closure, Span span) {
    const char *name = arena_printf(s->arena, "(lambda at line %u)", source_locate(s->c, span).line);
    closure->record = record_new(s, name, span, closure->scope);
    closure->record->closure = closure;
}

/* The parser has written the method out. */
static void declare_call_operator(Sema *s, Closure *closure) {
    Scope *outer_scope = s->at.scope;
    Access outer_access = s->access;
    s->at.scope = closure->record->scope;
    s->access = ACCESS_PUBLIC;
    decl_check(s, closure->ast->call, NULL);
    s->at.scope = outer_scope;
    s->access = outer_access;

    const Symbol *symbol = scope_find(closure->record->scope, "operator()");
    if (symbol && symbol->kind == SYMBOL_FUNCTION)
        closure->call = symbol->function;
}

static void delete_member(Symbol *symbol, const char *why) {
    for (; symbol; symbol = symbol->next) {
        FunctionSource *source = symbol->function->source;
        if (source->method.kind == METHOD_COPY_CONSTRUCTOR || source->method.kind == METHOD_MOVE_CONSTRUCTOR)
            continue;
        source->is_deleted = true;
        source->method.why_deleted = why;
    }
}

/* [expr.prim.lambda.closure]p11: a closure can be copied and moved. Only its lambda can make one, and nothing assigns.
 */
static void complete(Sema *s, Record *record) {
    record->has_constructor = true; // so it is no aggregate
    record->needs_construction = true;
    record->needs_assigning = true;
    class_complete(s, record);
    delete_member(scope_find(record->scope, CONSTRUCTOR_NAME), "only a lambda itself can make its closure");
    delete_member(scope_find(record->scope, "operator="), "a closure cannot be assigned");
}

/* [expr.prim.lambda.capture]p15: the fields are initialised in their order, when the lambda is evaluated. */
static Expr *build_object(Sema *s, const Closure *closure, Span span) {
    const Record *record = closure->record;
    Expr *object = node_new(s, EXPR_AGGREGATE, record->type, span);
    for (size_t i = 0; i < closure->captures.count; i++) {
        const Capture *capture = closure->captures.items[i];
        if (!capture->has_field || !capture->source)
            continue;
        const Field *field = &record->fields.items[capture->field];
        Expr *value = init_from_expr(s, field->type, capture->source, capture->is_direct);
        if (node_is_poison(value))
            return value;
        VEC_PUSH(s->arena, &object->aggregate.parts, (Part){.offset = field->offset, .count = 1, .value = value});
    }
    return object;
}

Expr *lambda_check(Sema *s, const AstExpr *ast) {
    size_t failures_before = s->failures;
    bool is_lifted = lifted_is_here(s);
    if (s->at.is_unevaluated && !is_lifted) // [expr.prim.lambda]p2
        return node_error(s, ast->span,
                          "a lambda cannot stand where it is not evaluated, as in 'sizeof' or 'decltype'");

    Closure *closure = arena_alloc(s->arena, sizeof *closure);
    closure->ast = ast->lambda;
    closure->scope = scope_new(s, SCOPE_BLOCK, s->at.scope);
    closure->enclosing = s->at.body ? s->at.body->function : NULL;
    make_record(s, closure, ast->span);

    if (is_lifted)
        lifted_check_captures(s, closure);
    else
        written_check_captures(s, closure);
    capture_add_fields(s, closure);
    declare_call_operator(s, closure);

    // Outside functions there is nothing to capture, and the lambda may be the host's. Its body can wait for a call.
    if (closure->enclosing && closure->call)
        body_check(s, closure->call);
    else if (closure->enclosing)
        capture_all_named(s, closure);

    if (closure->ast->captures.count == 0 && closure->call)
        pointer_declare_conversion(s, closure);
    complete(s, closure->record);
    if (s->failures > failures_before)
        return node_poison(s, ast->span);
    return build_object(s, closure, ast->span);
}
