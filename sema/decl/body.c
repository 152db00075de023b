/* Function bodies: their parameters and locals, and the record of what they use.
 *
 * A body is not checked where it stands, but when it is needed, and only once. That may be in the middle of another:
 * `int a[square(4)];` has to run `square` to know the array's size. So checking a body saves where sema stands, goes to
 * the place of the definition, and comes back. */
#include "sema/decl/body.h"

#include "sema/constant/constant.h"
#include "sema/cuda/builtins.h"
#include "sema/cxx/cxx.h"
#include "sema/decl/function.h"
#include "sema/node.h"
#include "sema/stmt.h"

/* ---- Parameters and locals ---- */

Variable *body_add_local(Sema *s, const char *name, const Type *type, Span span) {
    Function *function = s->at.body->function;
    Variable *variable = arena_alloc(s->arena, sizeof *variable);
    *variable = (Variable){
        .name = name,
        .source_name = name,
        .type = type,
        .span = span,
        .space = SPACE_LOCAL,
        .alignment = type_alignment(type),
        .index = (uint32_t)function->locals.count,
        .function = function,
    };
    VEC_PUSH(s->arena, &function->locals, variable);
    return variable;
}

/* Within the body, a parameter is an ordinary local variable, which the caller has initialised. */
static Variable *add_parameter(Sema *s, const char *name, const Type *type, Span span) {
    Variable *variable = body_add_local(s, name, type, span);
    VEC_PUSH(s->arena, &s->at.body->function->parameters, variable);
    return variable;
}

/* A method is a function with one more parameter, the object's address. In a `const` method it points to const. */
static void declare_this(Sema *s, const Function *function) {
    const FunctionSource *source = function->source;
    const Type *object = type_qualified(s->c, source->home->record->type, source->self_qualifiers);
    s->at.body->self = add_parameter(s, "this", type_pointer(s->c, object), function->span);
}

/* The function's type has dropped the parameter's name and its own qualifiers, so those come from the definition. */
static Variable *make_parameter(Sema *s, Declared parameter, size_t index) {
    const Type *in_signature = s->at.body->function->type->parameters.items[index];
    const Type *type = type_qualified(s->c, in_signature, parameter.type->qualifiers);
    if (!type_is_complete(type)) {
        sema_error(s, parameter.span, "this parameter has the incomplete type '%s'", sema_spell(s, type));
        type = type_basic(TYPE_POISON);
    }
    return add_parameter(s, parameter.name, type, parameter.span);
}

static void declare_parameters(Sema *s, const Function *function) {
    if (function->source->role != ROLE_PLAIN)
        declare_this(s, function);
    if (function->source->is_defaulted) { // nothing will name its parameters
        for (size_t i = 0; i < function->type->parameters.count; i++)
            add_parameter(s, NULL, function->type->parameters.items[i], function->span);
        return;
    }
    const AstDecl *decl = function->source->definition.decl;
    if (decl)
        declarator_parameters(s, ast_declarator_function(decl->declarators.items[0].declarator), make_parameter);
}

/* ---- What a body uses ----
 *
 * The functions that each body calls are the edges of the call graph, which cuda/reach.c follows from the kernels to
 * find all that belongs in the module. They can only be told from the finished tree, where constants have replaced
 * their variables and `sizeof` its operand. */

typedef struct Usage {
    Visitor visitor;
    Sema *s;
    Function *function;
    bool has_host_constant; // an array or a record
} Usage;

static void note_host_variable(Usage *usage, Variable *variable, Span span) {
    Sema *s = usage->s;
    variable->space = SPACE_GLOBAL; // even after a mistake, as one message is enough

    // A reference to a constant of the host's, as in `std::min(x, N)`, gets a copy of it on the device.
    if (variable->constant && type_is_scalar(variable->type)) {
        variable->is_read_only = true;
        variable->data = variable->constant;
        VEC_PUSH(s->arena, &usage->function->source->uses, variable);
        return;
    }

    bool is_const = type_qualifiers(variable->type) & QUALIFIER_CONST;
    sema_error(s, span, "device code cannot use the host variable '%s'; pass it as an argument, or declare it %s",
               variable->source_name, is_const ? "__constant__" : "__device__");
    sema_note(s, variable->span, "'%s' is declared here", variable->source_name);
}

static void note_variable(Usage *usage, Variable *variable, Span span) {
    // A constexpr function may read the host's table, as it may never run on the device. If it does, see cuda/reach.c.
    bool is_table = variable->constant && type_is_aggregate(variable->type);
    bool may_stay_on_host = is_table && usage->function->source->is_constexpr;
    if (variable->space == SPACE_HOST && !may_stay_on_host)
        note_host_variable(usage, variable, span);
    else if (variable->space != SPACE_LOCAL)
        VEC_PUSH(usage->s->arena, &usage->function->source->uses, variable);
    else if (variable->function != usage->function) // from a method of a local struct
        sema_error(usage->s, span, "'%s' is a local variable of another function", variable->name);
}

static bool note_use(Visitor *visitor, const Expr *e) {
    Usage *usage = (Usage *)visitor;
    FunctionSource *source = usage->function->source;
    if (e->kind == EXPR_VARIABLE)
        note_variable(usage, e->variable, e->span);

    bool may_name_function = e->kind == EXPR_CALL || e->kind == EXPR_CONSTRUCT || e->kind == EXPR_FUNCTION;
    if (may_name_function && e->function)
        VEC_PUSH(usage->s->arena, &source->callees, e->function);

    if (e->kind == EXPR_BUILTIN && e->builtin->kind == BUILTIN_BARRIER)
        source->has_barrier = true;
    return true;
}

/* Constant numbers have been replaced by their values already. */
static bool is_host_constant(const Expr *e) {
    bool is_on_host = e->kind == EXPR_VARIABLE && e->variable->space == SPACE_HOST;
    return is_on_host && e->variable->constant && type_is_aggregate(e->type);
}

static bool find_host_constant(Visitor *visitor, const Expr *e) {
    ((Usage *)visitor)->has_host_constant |= is_host_constant(e);
    return true;
}

static Variable *copy_to_device(Sema *s, const Variable *constant) {
    Variable *copy = arena_copy(s->arena, constant, sizeof *constant);
    copy->space = SPACE_GLOBAL;
    copy->linkage = LINKAGE_INTERNAL;
    copy->is_read_only = true;
    copy->data = constant->constant;
    return copy;
}

/* The host's `constexpr std::array` has no address on the device. But `table.size()`, `table[2]` and a copy of the
 * whole need none. */
static bool fold_use_of_host_constant(Visitor *visitor, const Expr *e) {
    Sema *s = ((Usage *)visitor)->s;
    if (e->kind == EXPR_LOAD && is_host_constant(e->lhs))
        e->lhs->variable = copy_to_device(s, e->lhs->variable);
    if ((e->kind != EXPR_CALL && e->kind != EXPR_LOAD) || !type_is_arithmetic(e->type))
        return true;
    const Expr *folded = constant_fold(s, e);
    if (folded)
        *(Expr *)e = *folded;
    return !folded;
}

static void note_uses(Sema *s, Function *function) {
    Usage usage = {.visitor.expression = find_host_constant, .s = s, .function = function};
    program_visit_stmt(&usage.visitor, function->body);
    usage.visitor.expression = fold_use_of_host_constant;
    if (usage.has_host_constant)
        program_visit_stmt(&usage.visitor, function->body);
    usage.visitor.expression = note_use;
    program_visit_stmt(&usage.visitor, function->body);
}

/* ---- Checking a body ---- */

static void build_body(Sema *s, Function *function) {
    // A member function that is implicit, or `= default`, has no statements of its own.
    const AstDecl *decl = function->source->definition.decl;
    const AstStmt *written = decl ? decl->body : NULL;

    // C11 6.2.1p4: the parameters and the outermost block share one scope, so `f(int n) { int n; }` is a mistake.
    scope_open(s);
    declare_parameters(s, function);

    Stmt *block = node_statement(s, STMT_BLOCK, written ? written->span : function->span, NULL);
    size_t failures_before = s->failures;
    if (function->source->home->record)
        class_begin_body(s, function, &block->statements);
    if (written)
        stmt_check_body(s, written, &block->statements);
    function->body = block;
    if (s->at.body->is_lambda)
        lambda_finish_body(s, function);

    if (function->type->base->kind == TYPE_DEPENDENT) // `auto`, and no `return` said otherwise
        stmt_set_result(s, type_basic(TYPE_VOID));
    if (s->has_pinned_class && s->failures == failures_before)
        object_add_cleanups(s, function);
    note_uses(s, function);
}

/* An instance of a template may call for the next one without end. Counts this one, and reports if it is too many. */
static bool is_within_template_limits(Sema *s, const Function *instance) {
    const Origin *origin = instance->source->origin;
    if (origin && origin->depth > MAX_TEMPLATE_DEPTH) {
        sema_stop(s, instance->span, "templates are instantiated deeper than the limit of %d", MAX_TEMPLATE_DEPTH);
        return false;
    }

    s->instance_count++;
    if (s->instance_count <= MAX_INSTANCES)
        return true;
    sema_stop(s, instance->span, "the program is past the limit of %d template instances", MAX_INSTANCES);
    return false;
}

bool body_check(Sema *s, Function *function) {
    FunctionSource *source = function->source;
    if (source->state != BODY_UNCHECKED)
        return source->state == BODY_GOOD;
    if (source->pattern && !source->definition.decl)
        template_define_instance(s, function);
    bool is_defined = source->definition.decl || source->is_defaulted;
    if (!is_defined || source->is_deleted)
        return false;

    Context outside = s->at;
    size_t failures_before = s->failures;
    Body body = {.function = function, .is_lambda = source->home->record && lambda_is_call_operator(function)};
    s->at = (Context){.scope = source->definition.scope, .horizon = source->definition.horizon, .body = &body};
    s->at.position = function->span;
    source->state = BODY_BEING_CHECKED; // so that a recursive function does not start on itself again
    if (!source->pattern || is_within_template_limits(s, function))
        build_body(s, function);
    s->at = outside;

    if (s->failures > failures_before) {
        source->state = BODY_BAD;
        return false;
    }
    source->state = BODY_GOOD;
    if (!function->is_library)
        VEC_PUSH(s->arena, &s->checked, function);
    return true;
}

/* The list may grow on the way, as a body can define a struct with methods. */
void body_check_waiting(Sema *s) {
    for (size_t i = 0; i < s->waiting.count; i++)
        body_check(s, s->waiting.items[i]);
    s->waiting.count = 0;
}
