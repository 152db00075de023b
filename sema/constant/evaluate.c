/* An interpreter of the typed tree, for constant expressions and the constexpr functions that they call. */
#include "sema/constant/evaluate.h"

#include "sema/decl/body.h"
#include "sema/decl/function.h"
#include "sema/node.h"

typedef struct Frame {
    const Function *function;
    Value *locals;      // their addresses
    Value result;       // a scalar, or the address at which a record is to be built
    Value old, operand; // of the update in progress
} Frame;

typedef struct Bound {
    const Binding *binding;
    Value value;
    const struct Bound *outer;
} Bound;

typedef enum Flow { FLOW_NEXT, FLOW_BREAK, FLOW_CONTINUE, FLOW_RETURN } Flow;

static bool take_step(Machine *m) {
    if (++m->steps > MAX_CONSTANT_STEPS)
        machine_exceed(m, "takes more than the limit of 20,000,000 steps to work out");
    return !m->problem;
}

static Value offset_by(Value address, uint64_t bytes) {
    address.bits += bytes;
    return address;
}

static Value address_of(Machine *m, Variable *variable) {
    if (!m->frame || variable->function != m->frame->function || variable->space != SPACE_LOCAL)
        return machine_variable(m, variable);
    Value *address = &m->frame->locals[variable->index];
    if (!address->object)
        *address = machine_allocate(m, type_size(variable->type));
    return *address;
}

/* ---- Statements ---- */

static Flow run(Machine *m, const Stmt *stmt);

static Flow run_from(Machine *m, const Stmt *block, size_t first) {
    Flow flow = FLOW_NEXT;
    for (size_t i = first; i < block->statements.count && flow == FLOW_NEXT; i++)
        flow = run(m, block->statements.items[i]);
    return flow;
}

/* The rest of a loop whose body has just ended with `flow`. */
static Flow continue_loop(Machine *m, const Stmt *loop, Flow flow) {
    while (flow != FLOW_BREAK && flow != FLOW_RETURN) {
        if (loop->step)
            evaluate(m, loop->step);
        if (loop->value && !evaluate(m, loop->value).bits)
            break;
        flow = run(m, loop->body);
    }
    return flow == FLOW_RETURN ? FLOW_RETURN : FLOW_NEXT;
}

static Flow run_loop(Machine *m, const Stmt *loop) {
    if (!loop->tests_last && loop->value && !evaluate(m, loop->value).bits)
        return FLOW_NEXT;
    return continue_loop(m, loop, run(m, loop->body));
}

/* Runs `stmt` from the case `target` on, which may lie at any depth. False if it is not there. */
static bool run_at(Machine *m, const Stmt *stmt, const Label *target, Flow *flow) {
    if (!stmt)
        return false;
    if (stmt->kind == STMT_IF)
        return run_at(m, stmt->body, target, flow) || run_at(m, stmt->otherwise, target, flow);
    if (stmt->kind == STMT_LOOP && run_at(m, stmt->body, target, flow)) {
        *flow = continue_loop(m, stmt, *flow);
        return true;
    }
    for (size_t i = 0; stmt->kind == STMT_BLOCK && i < stmt->statements.count; i++) {
        if (!run_at(m, stmt->statements.items[i], target, flow))
            continue;
        if (*flow == FLOW_NEXT)
            *flow = run_from(m, stmt, i + 1);
        return true;
    }
    return stmt->kind == STMT_LABEL && stmt->label == target;
}

static Flow run_switch(Machine *m, const Stmt *stmt) {
    uint64_t value = evaluate(m, stmt->value).bits;
    const Label *target = stmt->label;
    for (size_t i = 0; i < stmt->cases.count; i++)
        if (stmt->cases.items[i].value == value)
            target = stmt->cases.items[i].label;
    Flow flow = FLOW_NEXT;
    run_at(m, stmt->body, target, &flow);
    return flow == FLOW_BREAK ? FLOW_NEXT : flow;
}

/* [class.copy.elision]: in a constant expression, the copy of a named result is never left out. */
static void run_return(Machine *m, const Stmt *stmt) {
    const Expr *value = stmt->elided ? stmt->elided : stmt->value;
    if (value && type_is_aggregate(value->type))
        evaluate_into(m, value, m->frame->result);
    else if (value)
        m->frame->result = evaluate(m, value);
}

static Flow run(Machine *m, const Stmt *stmt) {
    if (!take_step(m))
        return FLOW_RETURN;
    switch (stmt->kind) {
    case STMT_BLOCK: return run_from(m, stmt, 0);
    case STMT_EXPRESSION: evaluate(m, stmt->value); return FLOW_NEXT;
    case STMT_DECLARE:
        if (stmt->value)
            evaluate_into(m, stmt->value, address_of(m, stmt->variable));
        return FLOW_NEXT;
    case STMT_IF: {
        const Stmt *taken = evaluate(m, stmt->value).bits ? stmt->body : stmt->otherwise;
        return taken ? run(m, taken) : FLOW_NEXT;
    }
    case STMT_LOOP: return run_loop(m, stmt);
    case STMT_SWITCH: return run_switch(m, stmt);
    case STMT_LABEL: return FLOW_NEXT;
    case STMT_GOTO: machine_fail(m, stmt->span, "it uses 'goto'"); return FLOW_RETURN;
    case STMT_BREAK: return FLOW_BREAK;
    case STMT_CONTINUE: return FLOW_CONTINUE;
    case STMT_RETURN: run_return(m, stmt); return FLOW_RETURN;
    }
    UNREACHABLE();
}

/* ---- Calls ---- */

/* A constructor need not be constexpr: that is how `__device__ Point origin;` gets its value. */
static bool can_call(Machine *m, Function *function, Span span) {
    if (!function || (!function->source->is_constexpr && function->source->role != ROLE_CONSTRUCTOR)) {
        machine_fail(m, span, "'%s' calls a function that is not constexpr");
    } else if (m->depth == MAX_CONSTANT_CALL_DEPTH) {
        machine_exceed(m, "nests calls deeper than the limit of 512");
    } else if (!m->problem && !body_check(m->s, function)) {
        machine_fail(m, span, "'%s' calls a function that is not defined yet");
        m->is_silent = function->source->state == BODY_BAD;
    }
    return !m->problem;
}

static Value in_new_memory(Machine *m, const Expr *e) {
    if (type_needs_destruction(e->type))
        return machine_fail(m, e->span, "'%s' has a destructor");
    Value address = machine_allocate(m, type_size(e->type));
    evaluate_into(m, e, address);
    return address;
}

/* The address of the parameter that `argument` initialises. */
static Value pass(Machine *m, const Expr *argument) {
    return argument->is_place ? evaluate(m, argument) : in_new_memory(m, argument);
}

/* `self` is the memory in which a constructor, or a function that returns a record, builds. */
static Value call(Machine *m, const Expr *e, Value self) {
    Function *function = e->function ? e->function : evaluate(m, e->lhs).function;
    size_t first = e->kind == EXPR_CONSTRUCT;
    size_t count = e->arguments.count;
    Value *arguments = arena_alloc_array(&m->scratch, first + count, sizeof *arguments);
    if (first) {
        arguments[0] = machine_allocate(m, sizeof(uint64_t));
        machine_store(m, arguments[0], type_basic(TYPE_NULLPTR), NULL, self, e->span);
    }
    for (size_t turn = 0; turn < count; turn++) {
        size_t i = e->is_right_to_left ? count - 1 - turn : turn;
        arguments[first + i] = pass(m, e->arguments.items[i]);
    }
    if (!can_call(m, function, e->span))
        return (Value){0};
    if (function->parameters.count != first + e->arguments.count)
        return machine_fail(m, e->span, "'%s' calls a function through a pointer of another type");
    Frame frame = {.function = function, .result = self}, *caller = m->frame;
    frame.locals = arena_alloc_array(&m->scratch, function->locals.count, sizeof *frame.locals);
    memcpy(frame.locals, arguments, function->parameters.count * sizeof *arguments);
    m->frame = &frame;
    m->depth++;
    if (run(m, function->body) != FLOW_RETURN && function->type->base->kind != TYPE_VOID)
        machine_fail(m, e->span, "'%s' ends without a 'return'");
    m->depth--;
    m->frame = caller;
    return frame.result;
}

/* ---- Expressions ---- */

static void build_part(Machine *m, const Part *part, Value address) {
    const Expr *value = part->value;
    if (part->bit_field) {
        machine_store(m, address, value->type, part->bit_field, evaluate(m, value), value->span);
        return;
    }
    Bound index = {.binding = part->index, .outer = m->bound};
    m->bound = &index;
    for (; index.value.bits < part->count && take_step(m); index.value.bits++)
        evaluate_into(m, value, offset_by(address, index.value.bits * type_size(value->type)));
    m->bound = index.outer;
}

static void build_aggregate(Machine *m, const Expr *e, Value address) {
    if (e->aggregate.is_zeroed)
        machine_clear(m, address, type_data_size(e->type), e->span);
    for (size_t i = 0; i < e->aggregate.parts.count; i++) {
        const Part *part = &e->aggregate.parts.items[i];
        build_part(m, part, offset_by(address, part->offset));
    }
}

static void put(Machine *m, Value address, const Type *type, const Field *bits, Value value, Span span) {
    if (type_is_aggregate(type))
        machine_copy(m, address, value, type_data_size(type), span);
    else
        machine_store(m, address, type, bits, value, span);
}

/* An EXPR_LET. A record is built at `address`. */
static Value let(Machine *m, const Expr *e, const Value *address) {
    Bound bound = {e->binding, evaluate(m, e->lhs), m->bound};
    Value result = {0};
    m->bound = &bound;
    if (address)
        evaluate_into(m, e->rhs, *address);
    else
        result = evaluate(m, e->rhs);
    m->bound = bound.outer;
    return result;
}

/* A record is built right at its address, as at run time, since its constructor may keep `this`. */
void evaluate_into(Machine *m, const Expr *e, Value address) {
    if (!type_is_aggregate(e->type)) {
        put(m, address, e->type, NULL, evaluate(m, e), e->span);
    } else if (e->kind == EXPR_AGGREGATE) {
        build_aggregate(m, e, address);
    } else if (e->kind == EXPR_CONSTRUCT || e->kind == EXPR_CALL) {
        call(m, e, address);
    } else if (e->kind == EXPR_CONDITIONAL) {
        evaluate_into(m, evaluate(m, e->condition).bits ? e->lhs : e->rhs, address);
    } else if (e->kind == EXPR_COMMA) {
        evaluate(m, e->lhs);
        evaluate_into(m, e->rhs, address);
    } else if (e->kind == EXPR_LET) {
        let(m, e, &address);
    } else {
        put(m, address, e->type, NULL, evaluate(m, e), e->span);
    }
}

static Value bound_value(Machine *m, const Expr *e) {
    for (const Bound *bound = m->bound; bound; bound = bound->outer)
        if (bound->binding == e->binding)
            return bound->value;
    return machine_fail(m, e->span, "'%s' is not known until run time"); // only a part of the tree is being folded
}

static Value repeat(Machine *m, const Expr *e) {
    uint64_t count = evaluate(m, e->lhs).bits;
    Bound index = {.binding = e->binding, .outer = m->bound};
    m->bound = &index;
    for (; index.value.bits < count && take_step(m); index.value.bits++)
        evaluate(m, e->rhs);
    m->bound = index.outer;
    return (Value){0};
}

static Value initialize(Machine *m, const Expr *e) {
    Value address = evaluate(m, e->lhs);
    const Field *bits = node_bit_field(e->lhs);
    if (bits)
        machine_store(m, address, e->type, bits, evaluate(m, e->rhs), e->span);
    else
        evaluate_into(m, e->rhs, address);
    return address;
}

/* [expr.const]: a mutable member of a constexpr variable may have changed since it was initialised. */
static Value field_address(Machine *m, const Expr *e) {
    Value record = evaluate(m, e->lhs);
    if (e->field->is_mutable && record.object && record.object->variable) {
        record.object = arena_copy(&m->scratch, record.object, sizeof *record.object);
        record.object->bytes = NULL;
    }
    return offset_by(record, e->field->offset);
}

/* Copying an object with no data reads nothing, so a tag such as `Int<3>` may be passed on though it is a variable. */
static bool has_state(const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return has_state(type->base);
    if (type->kind != TYPE_RECORD)
        return true;
    for (size_t i = 0; i < type->record->fields.count; i++)
        if (has_state(type->record->fields.items[i].type))
            return true;
    return false;
}

static Value load(Machine *m, const Expr *place) {
    Value address = evaluate(m, place);
    if (!type_is_aggregate(place->type))
        return machine_load(m, address, place->type, node_bit_field(place), place->span);
    Value copy = machine_allocate(m, type_size(place->type));
    if (has_state(place->type))
        machine_copy(m, copy, address, type_size(place->type), place->span);
    return copy;
}

static Value assign(Machine *m, const Expr *e) {
    const Field *bits = node_bit_field(e->lhs);
    Value value = evaluate(m, e->rhs), address = evaluate(m, e->lhs), old = {0};
    if (e->kind == EXPR_UPDATE) {
        if (!m->frame)
            return machine_fail(m, e->lhs->span, "it changes '%s'");
        m->frame->operand = value;
        m->frame->old = old = machine_load(m, address, e->type, bits, e->lhs->span);
        value = evaluate(m, e->update.result);
    }
    put(m, address, e->type, bits, value, e->lhs->span);
    return e->is_place ? address : e->kind == EXPR_UPDATE && e->update.yields_old ? old : value;
}

static Value evaluate_kind(Machine *m, const Expr *e) {
    switch (e->kind) {
    case EXPR_VARIABLE: return address_of(m, e->variable);
    case EXPR_DEREFERENCE:
    case EXPR_ADDRESS: return evaluate(m, e->lhs);
    case EXPR_INDEX: {
        Value start = evaluate(m, e->lhs);
        return offset_by(start, evaluate(m, e->rhs).bits * type_size(e->type));
    }
    case EXPR_FIELD: return field_address(m, e);
    case EXPR_TEMPORARY: return in_new_memory(m, e->lhs);
    case EXPR_INTEGER: return (Value){.bits = e->integer};
    case EXPR_FLOATING: return (Value){.real = e->floating};
    case EXPR_FUNCTION: return (Value){.function = e->function};
    case EXPR_LOAD: return load(m, e->lhs);
    case EXPR_CONVERT: return machine_convert(m, e, evaluate(m, e->lhs));
    case EXPR_UNARY: return machine_unary(e, evaluate(m, e->lhs));
    case EXPR_BINARY: {
        Value lhs = evaluate(m, e->lhs);
        return machine_binary(m, e, lhs, evaluate(m, e->rhs));
    }
    case EXPR_LOGICAL_AND: return (Value){.bits = evaluate(m, e->lhs).bits && evaluate(m, e->rhs).bits};
    case EXPR_LOGICAL_OR: return (Value){.bits = evaluate(m, e->lhs).bits || evaluate(m, e->rhs).bits};
    case EXPR_AGGREGATE:
    case EXPR_CONSTRUCT: return in_new_memory(m, e);
    case EXPR_CALL: return type_is_aggregate(e->type) ? in_new_memory(m, e) : call(m, e, (Value){0});
    case EXPR_OLD:
    case EXPR_OPERAND:
        if (!m->frame)
            return machine_fail(m, e->span, "'%s' is not known until run time");
        return e->kind == EXPR_OLD ? m->frame->old : m->frame->operand;
    case EXPR_ASSIGN:
    case EXPR_UPDATE: return assign(m, e);
    case EXPR_CONDITIONAL: return evaluate(m, evaluate(m, e->condition).bits ? e->lhs : e->rhs);
    case EXPR_COMMA: evaluate(m, e->lhs); return evaluate(m, e->rhs);
    case EXPR_INITIALIZE: return initialize(m, e);
    case EXPR_LET: return let(m, e, NULL);
    case EXPR_BOUND: return bound_value(m, e);
    case EXPR_REPEAT: return repeat(m, e);
    case EXPR_CLEANUP: return machine_fail(m, e->span, "'%s' runs a destructor");
    case EXPR_ASM: return machine_fail(m, e->span, "it uses 'asm'");
    case EXPR_SPECIAL:
    case EXPR_BUILTIN:
    case EXPR_PRINTF: return machine_fail(m, e->span, "'%s' is not known until run time");
    case EXPR_POISON: m->is_silent = true; return machine_fail(m, e->span, "it has a mistake");
    }
    UNREACHABLE();
}

Value evaluate(Machine *m, const Expr *e) {
    if (!take_step(m))
        return (Value){0};
    if (m->s->nesting == MAX_CHECK_DEPTH)
        return machine_exceed(m, "nests deeper than the limit of 20,000 levels");
    m->s->nesting++;
    Value value = evaluate_kind(m, e);
    m->s->nesting--;
    return m->problem ? (Value){0} : value;
}
