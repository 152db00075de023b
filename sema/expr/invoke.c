/* Calling a function that has been chosen. Each argument initialises its parameter, just as it would a variable of that
 * type, and a method's object becomes its first argument. */
#include "sema/cuda/intrinsic.h"
#include "sema/cxx/cxx.h"
#include "sema/decl/body.h"
#include "sema/decl/function.h"
#include "sema/decl/init.h"
#include "sema/expr/call.h"
#include "sema/expr/convert.h"
#include "sema/node.h"

/* ---- Arguments ---- */

size_t call_required_count(const Function *function) {
    size_t count = function->type->parameters.count;
    while (count > 0 && function->source->defaults.items[count - 1])
        count--;
    return count;
}

static bool check_count(Sema *s, const char *name, const Type *type, size_t required, size_t given, Span span) {
    size_t most = type->parameters.count;
    if (given >= required && (given <= most || type->is_variadic))
        return true;
    bool has_too_few = given < required;
    size_t wanted = has_too_few ? required : most;
    const char *bound = has_too_few ? "at least " : "at most ";
    if (required == most && !type->is_variadic)
        bound = "";
    sema_error(s, span, "'%s' takes %s%zu argument%s, but %zu %s given", name, bound, wanted, wanted == 1 ? "" : "s",
               given, given == 1 ? "was" : "were");
    return false;
}

/* [dcl.fct.default]p5: it is evaluated at each call, but its names mean what they did where it was written. */
static Expr *default_argument(Sema *s, const Function *function, size_t index) {
    const AstExpr *ast = function->source->defaults.items[index];
    if (!sema_nest(s, ast->span))
        return node_poison(s, ast->span);
    Context caller = s->at;
    s->at.scope = function->source->scope;
    s->at.horizon = function->source->defaults_horizon;
    Expr *value = init_declared(s, function->type->parameters.items[index], ast, true, "a default argument");
    s->at = caller;
    s->nesting--;
    return value;
}

/* C11 6.5.2.2p7: what goes to `...` has no type to be converted to, and gets the default promotions. */
static Expr *variadic_argument(Sema *s, Argument argument) {
    if (!argument.value)
        return node_error(s, argument.span, "expected one value here, not a list");
    if (s->at.is_unevaluated) // `sizeof(f(x))` passes nothing
        return argument.value;
    Expr *value = convert_to_value(s, argument.value);
    if (type_is_floating(value->type))
        return convert_scalar(s, value, type_basic(TYPE_DOUBLE));
    if (type_is_integer(value->type))
        return convert_promote(s, value);
    if (type_is_scalar(value->type) || node_is_poison(value))
        return value;
    sema_unsupported(s, value->span, "passing '%s' to printf is not supported; pass numbers or pointers",
                     sema_spell(s, value->type));
    return node_poison(s, value->span);
}

static Expr *written_argument(Sema *s, const char *name, const Type *type, size_t index, Argument argument) {
    if (index >= type->parameters.count)
        return variadic_argument(s, argument);
    const char *purpose = arena_printf(s->arena, "argument %zu of '%s'", index + 1, name);
    return init_from_argument(s, type->parameters.items[index], argument, purpose);
}

/* Adds the arguments to `call`, or turns it into poison. `function` is NULL in a call through a pointer. */
static Expr *add_arguments(Sema *s, Expr *call, const Function *function, const Type *type, ArgumentVec arguments) {
    const char *name = function ? function->source_name : sema_text(s, call->lhs->span);
    size_t required = function ? call_required_count(function) : type->parameters.count;
    if (!check_count(s, name, type, required, arguments.count, call->span)) {
        if (function)
            sema_note(s, function->span, "'%s' is declared here", name);
        return node_poison(s, call->span);
    }

    bool has_failed = false;
    for (size_t i = 0; i < arguments.count || (function && i < type->parameters.count); i++) {
        Expr *value = i < arguments.count ? written_argument(s, name, type, i, arguments.items[i])
                                          : default_argument(s, function, i);
        has_failed |= node_is_poison(value);
        VEC_PUSH(s->arena, &call->arguments, value);
    }
    return has_failed ? node_poison(s, call->span) : call;
}

/* `f(...)` is the overload that takes what no other does. With no named parameter, it has no way to read its arguments.
 */
static bool ignores_arguments(const Function *function) {
    const Type *type = function->type;
    return type->is_variadic && type->parameters.count == 0 && function->source->role == ROLE_PLAIN;
}

static Expr *evaluate_before(Sema *s, ArgumentVec arguments, Expr *call) {
    for (size_t i = arguments.count; i > 0 && !node_is_poison(call); i--) {
        Argument argument = arguments.items[i - 1];
        Expr *value = argument.value ? convert_to_value(s, argument.value) : variadic_argument(s, argument);
        call = node_comma(s, value, call);
    }
    return call;
}

static bool check_not_variadic(Sema *s, const Type *type, Span span) {
    if (!type->is_variadic || s->at.is_unevaluated)
        return true;
    sema_unsupported(s, span, "a call of a function that takes '...' is not supported in device code");
    return false;
}

/* ---- The result ---- */

static const Type *result_of(Sema *s, Function *function, Span span) {
    if (function->source->role == ROLE_CONSTRUCTOR)
        return function->source->home->record->type;
    if (declarator_is_dependent(function->type->base)) // `auto`: only the body can tell
        body_check(s, function);

    const Type *result = function->type->base;
    if (function->source->state == BODY_BAD && declarator_is_dependent(result))
        return type_basic(TYPE_POISON);
    if (declarator_is_dependent(result))
        sema_error(s, span, "'%s' is used before its 'auto' return type is known", function->source_name);
    else if (result->kind == TYPE_RECORD && !type_is_complete(result))
        sema_error(s, span, "'%s' returns the incomplete type '%s'", function->source_name, sema_spell(s, result));
    else
        return result;
    return type_basic(TYPE_POISON);
}

/* ---- Methods ---- */

/* The class through which the member is named, which decides whether it may be. */
static void check_access(Sema *s, const Function *function, const Expr *object, Span span) {
    const FunctionSource *source = function->source;
    const Record *home = source->home->record;
    const Record *naming = object && class_is_same_or_base(home, object->type) ? object->type->record : home;
    class_check_access(s, (MemberUse){naming, home, source->access, function->name, function->source_name}, span);
}

/* `this`: the address of the part of `object` that is the method's class. */
static Expr *self_argument(Sema *s, const Function *method, Expr *object, Span span) {
    const FunctionSource *source = method->source;
    const Type *self = type_qualified(s->c, source->home->record->type, source->self_qualifiers);
    if (!object || !class_is_same_or_base(self->record, object->type))
        return node_error(s, span, "the method '%s' cannot be called without an object", method->source_name);
    if (!type_has_qualifiers_of(self, object->type))
        return node_error(s, span, "cannot call '%s' on an object of type '%s', as the method is not %s",
                          method->source_name, sema_spell(s, object->type),
                          object->type->qualifiers & QUALIFIER_CONST ? "const" : "volatile");

    bool is_lvalue = node_is_lvalue(object);
    bool wants_lvalue = source->method.takes_only_lvalue && source->self_qualifiers != QUALIFIER_CONST;
    if (is_lvalue ? source->method.takes_only_rvalue : wants_lvalue)
        return node_error(s, span, "'%s' can only be called on an %s", method->source_name,
                          is_lvalue ? "rvalue" : "lvalue");
    return node_reference_to(s, class_to_base(s, object, self->record), type_reference(s->c, self, false));
}

/* ---- The call ---- */

static ExprKind kind_of_call(const FunctionSource *source) {
    if (source->builtin)
        return EXPR_BUILTIN;
    return source->role == ROLE_CONSTRUCTOR ? EXPR_CONSTRUCT : EXPR_CALL;
}

static Expr *build_call(Sema *s, Callee callee, const Type *result, ArgumentVec arguments, Span span) {
    Function *function = callee.function;
    const FunctionSource *source = function->source;
    Expr *call = node_new(s, kind_of_call(source), node_held_type(s, result), span);
    if (node_is_poison(call))
        return call;
    call->builtin = source->builtin;
    call->function = source->builtin ? NULL : function;
    call->is_right_to_left = callee.is_right_to_left;
    if (source->role == ROLE_METHOD) {
        Expr *self = self_argument(s, function, callee.object, span);
        if (node_is_poison(self))
            return self;
        VEC_PUSH(s->arena, &call->arguments, self);
    }
    return add_arguments(s, call, function, function->type, arguments);
}

Expr *call_callee(Sema *s, Callee callee, ArgumentVec arguments, Span span) {
    Function *function = callee.function;
    const FunctionSource *source = function->source;
    if (callee.is_launch && function->is_kernel) {
        function_remember_use(s, function, span);
        return build_call(s, callee, type_basic(TYPE_VOID), arguments, span);
    }
    if (source->home->record) {
        class_examine(s, function);
        if (!callee.is_through_pointer) // access was checked where the address was taken
            check_access(s, function, callee.object, span);
    }
    if (!function_use(s, function, span))
        return node_poison(s, span);
    if (ignores_arguments(function) && arguments.count > 0 && !s->at.is_unevaluated)
        return evaluate_before(s, arguments, call_callee(s, callee, (ArgumentVec){0}, span));
    if (!source->builtin && !ignores_arguments(function) && !check_not_variadic(s, function->type, span))
        return node_poison(s, span);

    const Type *result = result_of(s, function, span);
    Expr *call = build_call(s, callee, result, arguments, span);
    if (node_is_poison(call))
        return call;
    if (source->builtin)
        return intrinsic_call(s, call);
    if (source->method.is_trivial)
        return class_trivial_call(s, call);
    if (source->method.is_virtual && !callee.is_qualified)
        call = class_virtual_call(s, call, callee.object);
    return node_follow_result(s, call, result);
}

Expr *call_function(Sema *s, Function *function, Expr *object, ArgumentVec arguments, Span span) {
    return call_callee(s, (Callee){.function = function, .object = object}, arguments, span);
}

Expr *call_through(Sema *s, Expr *pointer, ArgumentVec arguments, Span span) {
    if (pointer->kind == EXPR_FUNCTION) // it is a constant, so the call can be direct
        return call_callee(s, (Callee){.function = pointer->function, .is_through_pointer = true}, arguments, span);
    const Type *type = pointer->type->base;
    if (!check_not_variadic(s, type, span))
        return node_poison(s, span);
    Expr *call = node_new(s, EXPR_CALL, node_held_type(s, type->base), span);
    call->lhs = pointer;
    return node_follow_result(s, add_arguments(s, call, NULL, type, arguments), type->base);
}

/* ---- A function that is not called ---- */

static const char *why_no_address(const Function *function) {
    if (function->source->builtin)
        return "a built-in function";
    if (function->source->role != ROLE_PLAIN)
        return "a method";
    return function->is_kernel ? "a kernel" : NULL;
}

Expr *call_designate(Sema *s, Function *function, Span span) {
    bool is_name_expression = function->is_kernel && s->c->may_name_kernels && !s->at.body;
    const char *refused = why_no_address(function);
    if (refused && !is_name_expression) {
        sema_unsupported(s, span, "taking the address of %s is not supported; did you mean to call '%s()'?", refused,
                         function->name);
        return node_poison(s, span);
    }
    if (function->source->home->record)
        check_access(s, function, NULL, span);
    if (is_name_expression)
        function_require(s, function);
    else if (!function_use(s, function, span) || type_is_poison(result_of(s, function, span)))
        return node_poison(s, span);

    // C11 6.3.2.1p4: a function decays to its address wherever it is used. Only a reference can tell the two apart.
    Expr *e = node_new(s, EXPR_FUNCTION, type_pointer(s->c, function->type), span);
    e->function = function;
    e->is_designator = true;
    return e;
}
