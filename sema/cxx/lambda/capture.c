/* What a lambda's body captures.
 *
 * To name a variable is not yet to capture it. `sizeof x` needs only its type, and `a[N]` only a constant's value. The
 * standard calls any other use an odr-use, and [expr.prim.lambda.capture]p7 captures just those. Which it was shows
 * only in the finished tree. So a name first gives a stand-in of the right type, and each stand-in that is left at the
 * end is replaced by the closure's field.
 *
 * Nesting needs nothing more. The inner closure's fields are initialised in the outer lambda's body, from the outer
 * lambda's stand-ins, and so that captures them in turn. */
#include "sema/cxx/lambda/closure.h"

#include "sema/decl/record.h"
#include "sema/names/lookup.h"
#include "sema/node.h"

static Closure *closure_of(const Function *call_operator) {
    return call_operator->source->home->record->closure;
}

static const char *name_of(const Capture *capture) {
    return capture->variable ? capture->variable->name : "this";
}

/* ---- Stand-ins ---- */

Capture *capture_add(Sema *s, Closure *closure, Capture described) {
    Capture *capture = arena_copy(s->arena, &described, sizeof described);

    // [expr.prim.lambda.closure]p4: the call operator is const unless the lambda is mutable, and so then is each copy.
    capture->seen_as = capture->type;
    if (capture->mode == CAPTURE_BY_COPY && !closure->ast->is_mutable)
        capture->seen_as = type_qualified(s->c, capture->type, QUALIFIER_CONST);
    else if (capture->mode != CAPTURE_BY_COPY && capture->source)
        capture->seen_as = capture->source->type; // which may be an outer lambda's const copy

    const Variable *variable = capture->variable;
    capture->stand_in = arena_alloc(s->arena, sizeof *capture->stand_in);
    *capture->stand_in = (Variable){
        .name = name_of(capture),
        .source_name = name_of(capture),
        .type = capture->type,
        .span = variable ? variable->span : capture->span,
        .space = SPACE_LOCAL,
        .constant = variable && variable->type->kind != TYPE_REFERENCE ? variable->constant : NULL,
        .is_alias = capture->mode != CAPTURE_BY_COPY,
    };
    if (variable) // p14: to `decltype`, the name is still that of the variable outside
        capture->stand_in->declared_type = variable->declared_type ? variable->declared_type : variable->type;
    VEC_PUSH(s->arena, &closure->captures, capture);
    return capture;
}

static Expr *stand_in_for(Sema *s, const Capture *capture, Span span) {
    Expr *place = node_new(s, EXPR_VARIABLE, capture->seen_as, span);
    place->variable = capture->stand_in;
    return place;
}

Capture *capture_find(const Closure *closure, const Variable *variable) {
    for (size_t i = 0; i < closure->captures.count; i++)
        if (closure->captures.items[i]->variable == variable)
            return closure->captures.items[i];
    return NULL;
}

/* p8: even `[=]` captures only the pointer `this`, which is to capture the object by reference. */
static Capture *mention(Sema *s, Closure *closure, Variable *variable, Span span) {
    CaptureMode mode = closure->by_default;
    if (!variable && mode != CAPTURE_NOT)
        mode = CAPTURE_BY_REFERENCE;
    return capture_find_or_add(s, closure, variable, mode, span);
}

/* Fills in the `source` and the `type` of a capture in a lambda that stands in `function`. False if the entity is not
 * in reach, as a function's variables are not from a method of its local class. */
static bool find_source(Sema *s, const Function *function, Variable *variable, Capture *capture) {
    if (variable && variable->function == function) {
        capture->source = node_variable(s, variable, capture->span);
    } else if (lambda_is_call_operator(function)) {
        const Capture *outer = mention(s, closure_of(function), variable, capture->span);
        if (!outer)
            return false;
        capture->source = stand_in_for(s, outer, capture->span);
        capture->type = outer->type; // p10: a copy has the entity's own type, even of an outer lambda's const copy
        return true;
    } else if (!variable && function->source->role != ROLE_PLAIN) {
        Expr *self = node_load(s, node_variable(s, function->parameters.items[0], capture->span));
        capture->source = node_dereference(s, self, capture->span);
    } else {
        return false;
    }
    capture->type = capture->source->type;
    return true;
}

/* Such a variable is held as the function's address, and never changes. So its capture is a copy of that address. */
static bool refers_to_function(const Variable *variable) {
    return variable && variable->type->kind == TYPE_REFERENCE && variable->type->base->kind == TYPE_FUNCTION;
}

Capture *capture_find_or_add(Sema *s, Closure *closure, Variable *variable, CaptureMode mode, Span span) {
    if (mode == CAPTURE_BY_REFERENCE && refers_to_function(variable))
        mode = CAPTURE_BY_COPY;
    Capture *known = capture_find(closure, variable);
    if (known)
        return known;
    Capture described = {.variable = variable, .mode = mode, .span = span, .is_direct = true};
    if (!closure->enclosing || !find_source(s, closure->enclosing, variable, &described))
        return NULL;
    return capture_add(s, closure, described);
}

Expr *lambda_outer_variable(Sema *s, Variable *variable, Span span) {
    const Capture *capture = mention(s, closure_of(s->at.body->function), variable, span);
    if (!capture || type_is_poison(variable->type))
        return node_variable(s, variable, span); // body.c reports it, if it is used
    if (refers_to_function(variable) && s->at.is_unevaluated)
        return node_variable(s, variable, span);
    if (refers_to_function(variable))
        return node_follow(s, node_load(s, stand_in_for(s, capture, span)), variable->type);
    if (!s->at.is_unevaluated)
        return stand_in_for(s, capture, span);

    // p14: `decltype(x)` is the type of the variable itself, but `decltype((x))` is as if x were captured.
    Expr *place = node_variable(s, variable, span);
    place->type = capture->seen_as;
    return place;
}

Expr *lambda_outer_self(Sema *s, Span span) {
    const Capture *capture = mention(s, closure_of(s->at.body->function), NULL, span);
    if (!capture)
        return NULL;
    return node_dereference(s, node_address(s, stand_in_for(s, capture, span)), span);
}

/* ---- Fields ---- */

void capture_add_fields(Sema *s, Closure *closure) {
    Record *record = closure->record;
    for (size_t i = 0; i < closure->captures.count; i++) {
        Capture *capture = closure->captures.items[i];
        if (!capture->is_needed || capture->has_field)
            continue;
        Field field = {.name = name_of(capture), .type = capture->type, .span = capture->span};
        if (capture->mode == CAPTURE_BY_REFERENCE) {
            field.type = type_reference(s->c, capture->seen_as, false);
        } else if (!type_is_complete(field.type) && !type_is_poison(field.type)) {
            sema_error(s, capture->span, "'%s' cannot be copied, as its type '%s' is incomplete", field.name,
                       sema_spell(s, field.type));
            field.type = type_basic(TYPE_POISON);
        }
        capture->has_field = true;
        capture->field = record->fields.count;
        record_append_field(s, record, field);
    }
}

typedef struct Uses {
    Visitor visitor;
    const Closure *closure;
    Arena *arena;
    ExprVec found;
} Uses;

static Capture *capture_behind(const Closure *closure, const Expr *e) {
    for (size_t i = 0; e->kind == EXPR_VARIABLE && !e->variable->function && i < closure->captures.count; i++)
        if (closure->captures.items[i]->stand_in == e->variable)
            return closure->captures.items[i];
    return NULL;
}

static bool note_use(Visitor *visitor, const Expr *e) {
    Uses *uses = (Uses *)visitor;
    if (capture_behind(uses->closure, e))
        VEC_PUSH(uses->arena, &uses->found, (Expr *)e);
    return true;
}

static void require(Sema *s, const Closure *closure, Capture *capture, Span use) {
    if (capture->is_needed)
        return;
    if (capture->mode == CAPTURE_NOT) {
        sema_error(s, use, "'%s' is not captured; name it in the lambda's brackets, or write '[=]' or '[&]'",
                   name_of(capture));
        sema_note(s, closure->record->span, "the lambda is here");
    } else if (closure->record->is_complete) {
        sema_unsupported(s, use, "capturing '%s' implicitly here is not supported; name it in the lambda's brackets",
                         name_of(capture));
    } else {
        capture->is_needed = true;
    }
}

void lambda_finish_body(Sema *s, Function *function) {
    Closure *closure = closure_of(function);
    Uses uses = {.visitor.expression = note_use, .closure = closure, .arena = s->arena};
    program_visit_stmt(&uses.visitor, function->body);
    for (size_t i = 0; i < uses.found.count; i++)
        require(s, closure, capture_behind(closure, uses.found.items[i]), uses.found.items[i]->span);
    capture_add_fields(s, closure);

    for (size_t i = 0; i < uses.found.count; i++) {
        Expr *use = uses.found.items[i];
        const Capture *capture = capture_behind(closure, use);
        if (!capture) // the node is in the tree twice
            continue;
        if (!capture->has_field) {
            *use = *node_poison(s, use->span);
            continue;
        }
        Expr *self = node_load(s, node_variable(s, function->parameters.items[0], use->span));
        const Field *field = &closure->record->fields.items[capture->field];
        bool is_expiring = use->is_expiring;
        const Type *type = use->type;
        *use = *node_field(s, node_dereference(s, self, use->span), field, use->span);
        use->is_expiring = is_expiring;
        use->type = type;
    }
}

/* ---- Generic lambdas ---- */

static void need(Sema *s, Closure *closure, Variable *variable, Span span) {
    Capture *capture = mention(s, closure, variable, span);
    if (capture && capture->mode != CAPTURE_NOT)
        capture->is_needed = true;
}

static bool may_use_this(const Symbol *symbol) {
    if (symbol->kind == SYMBOL_FIELD)
        return symbol->member.record != NULL;
    return (symbol->kind == SYMBOL_FUNCTION || symbol->kind == SYMBOL_TEMPLATE) && overload_is_member(symbol);
}

static void need_symbol(Sema *s, Closure *closure, const Symbol *symbol, Span span) {
    if (symbol->kind == SYMBOL_VARIABLE && symbol->variable->space == SPACE_LOCAL)
        need(s, closure, symbol->variable, span);
    else if (may_use_this(symbol))
        need(s, closure, NULL, span);
    for (size_t i = 0; symbol->kind == SYMBOL_PACK && i < symbol->elements.count; i++)
        need_symbol(s, closure, symbol->elements.items[i], span);
}

/* `Base::f` may be a method's name. To find out could instantiate a template, so only `space::f` is known not to be. */
static bool may_name_member(Sema *s, const AstName *name) {
    if (name->is_global)
        return name->parts.count > 1;
    const Symbol *first = lookup_peek(s, name->parts.items[0].identifier);
    return name->parts.count > 2 || !first || first->kind != SYMBOL_NAMESPACE;
}

/* p7.2 allows for this: what is named within an expression that depends on an `auto` parameter is captured, whether or
 * not an instance turns out to use it. */
void capture_all_named(Sema *s, Closure *closure) {
    for (size_t i = 0; i < closure->ast->outer_uses.count; i++) {
        const AstExpr *use = closure->ast->outer_uses.items[i];
        if (use->kind == AST_EXPR_THIS || lookup_is_qualified(use->name)) {
            if (use->kind == AST_EXPR_THIS || may_name_member(s, use->name))
                need(s, closure, NULL, use->span);
            continue;
        }
        const Symbol *symbol = lookup_peek(s, lookup_last_part(use->name)->identifier);
        if (symbol)
            need_symbol(s, closure, symbol, use->span);
    }
    capture_add_fields(s, closure);
}
