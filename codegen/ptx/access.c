/* Follows pointers from a function's parameters to the accesses that they reach.
 *
 * Each local pointer variable has the set of origins that are ever assigned to it, in whatever order, and a function is
 * walked until no set grows. A pointer that goes where it cannot be followed, such as into memory, escapes: its buffer
 * then counts as read and written. A call applies its callee's summary to its arguments. */
#include "codegen/ptx/access.h"

#include "sema/cuda/builtins.h"

static const Origins from_variable = UINT64_C(1) << ACCESS_TRACKED_PARAMETERS;
static const Origins from_elsewhere = UINT64_C(2) << ACCESS_TRACKED_PARAMETERS;

typedef enum Progress { NOT_STARTED, STARTED, DONE } Progress;

typedef struct Analysis {
    Arena *arena;
    AccessSummary *summaries;
    Progress *progress;
} Analysis;

/* The walk over one function. */
typedef struct Walk {
    Visitor visitor;
    Analysis *analysis;
    AccessSummary *summary;
    Origins *locals; // by Variable.index
    bool has_grown;
} Walk;

typedef enum Touch { TOUCH_READ, TOUCH_WRITE, TOUCH_ACCUMULATE, TOUCH_MODIFY, TOUCH_ADDRESS } Touch;

/* What is learnt from evaluating a place. */
typedef struct Reached {
    Origins memory; // that the place lies in
    Origins held;   // of the pointer that it holds, if it holds one
} Reached;

static Origins evaluate(Walk *walk, const Expr *expr);
static const AccessSummary *summarize(Analysis *analysis, const Function *function);

static bool is_pointer(const Type *type) {
    return type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE;
}

static void escape(Walk *walk, Origins origins) {
    walk->summary->read |= origins;
    walk->summary->written |= origins;
}

static void assign_local(Walk *walk, const Variable *variable, Origins origins) {
    walk->has_grown |= (origins & ~walk->locals[variable->index]) != 0;
    walk->locals[variable->index] |= origins;
}

static void record(Walk *walk, Origins memory, Touch touch) {
    if (touch == TOUCH_READ || touch == TOUCH_MODIFY)
        walk->summary->read |= memory;
    if (touch == TOUCH_WRITE || touch == TOUCH_MODIFY)
        walk->summary->written |= memory;
    if (touch == TOUCH_ACCUMULATE)
        walk->summary->accumulated |= memory;
}

/* `+=`, `-=`, `++`, `--`, `|=` and `^=` make sense of a buffer of zeros; `*=` and the rest need real values. */
static Touch touch_of_update(const Expr *update) {
    const Expr *result = update->update.result;
    while (result->kind == EXPR_CONVERT)
        result = result->lhs;
    static const Binary accumulating[] = {
        BINARY_SINT_ADD,  BINARY_SINT_SUBTRACT,  BINARY_UINT_ADD, BINARY_UINT_SUBTRACT,
        BINARY_FLOAT_ADD, BINARY_FLOAT_SUBTRACT, BINARY_OR,       BINARY_XOR};
    for (size_t i = 0; result->kind == EXPR_BINARY && i < COUNT_OF(accumulating); i++)
        if (result->binary == accumulating[i])
            return TOUCH_ACCUMULATE;
    return TOUCH_MODIFY;
}

static Reached reach_variable(Walk *walk, const Variable *variable, Touch touch, Origins stored) {
    if (variable->space != SPACE_LOCAL || !is_pointer(variable->type)) {
        bool is_changeable = variable->space == SPACE_GLOBAL || variable->space == SPACE_MANAGED;
        escape(walk, stored);
        return (Reached){.memory = is_changeable && !variable->is_read_only ? from_variable : 0,
                         .held = from_elsewhere};
    }
    if (touch == TOUCH_ADDRESS) { // from now on anything may read it, or change it
        escape(walk, walk->locals[variable->index]);
        stored |= from_elsewhere;
    }
    assign_local(walk, variable, stored);
    return (Reached){.held = walk->locals[variable->index]};
}

/* Evaluates `place`, and records that it is touched. `stored` is the pointer that is put there, if any. */
static Reached reach(Walk *walk, const Expr *place, Touch touch, Origins stored) {
    Reached reached = {.held = from_elsewhere};
    switch (place->kind) {
    case EXPR_VARIABLE: reached = reach_variable(walk, place->variable, touch, stored); break;
    case EXPR_INDEX:
    case EXPR_DEREFERENCE:
        reached.memory = evaluate(walk, place->lhs);
        evaluate(walk, place->rhs);
        escape(walk, stored);
        break;
    case EXPR_FIELD: reached = reach(walk, place->lhs, touch, stored); break;
    case EXPR_TEMPORARY: escape(walk, evaluate(walk, place->lhs) | stored); break;
    case EXPR_INITIALIZE:
    case EXPR_ASSIGN:
        reached = reach(walk, place->lhs, touch, stored | evaluate(walk, place->rhs));
        record(walk, reached.memory, TOUCH_WRITE);
        break;
    case EXPR_UPDATE:
        escape(walk, evaluate(walk, place->rhs));
        reached = reach(walk, place->lhs, touch, stored);
        record(walk, reached.memory, touch_of_update(place));
        break;
    case EXPR_CONDITIONAL: {
        evaluate(walk, place->condition);
        Reached lhs = reach(walk, place->lhs, touch, stored), rhs = reach(walk, place->rhs, touch, stored);
        return (Reached){lhs.memory | rhs.memory, lhs.held | rhs.held};
    }
    case EXPR_COMMA: evaluate(walk, place->lhs); return reach(walk, place->rhs, touch, stored);
    case EXPR_LET: escape(walk, evaluate(walk, place->lhs)); return reach(walk, place->rhs, touch, stored);
    case EXPR_CLEANUP: evaluate(walk, place->rhs); return reach(walk, place->lhs, touch, stored);
    case EXPR_INTEGER: // values
    case EXPR_BOUND:
    case EXPR_REPEAT:
    case EXPR_FLOATING:
    case EXPR_SPECIAL:
    case EXPR_FUNCTION:
    case EXPR_LOAD:
    case EXPR_ADDRESS:
    case EXPR_CONVERT:
    case EXPR_UNARY:
    case EXPR_BINARY:
    case EXPR_LOGICAL_AND:
    case EXPR_LOGICAL_OR:
    case EXPR_AGGREGATE:
    case EXPR_CALL:
    case EXPR_CONSTRUCT:
    case EXPR_ASM:
    case EXPR_BUILTIN:
    case EXPR_PRINTF:
    case EXPR_OLD:
    case EXPR_OPERAND:
    case EXPR_POISON: UNREACHABLE();
    }
    record(walk, reached.memory, touch);
    if (reached.memory && (type_qualifiers(place->type) & QUALIFIER_VOLATILE))
        walk->summary->communicates = true;
    return reached;
}

/* Turns a set of a callee's origins into the caller's. */
static Origins translate(Origins inner, const Origins *arguments, size_t count) {
    Origins outer = inner & (from_variable | from_elsewhere);
    for (size_t i = 0; i < count; i++)
        if (inner >> i & 1)
            outer |= arguments[i];
    return outer;
}

static Origins evaluate_call(Walk *walk, const Expr *call) {
    static const AccessSummary unknown = {UINT64_MAX, UINT64_MAX, 0, UINT64_MAX, true};
    bool has_body = call->function && call->function->linkage != LINKAGE_IMPORTED;
    const AccessSummary *callee = has_body ? summarize(walk->analysis, call->function) : NULL;
    if (!callee) { // through a pointer, in another file, or recursive
        evaluate(walk, call->lhs);
        callee = &unknown;
    }

    Origins arguments[ACCESS_TRACKED_PARAMETERS];
    size_t count = 0;
    if (call->kind == EXPR_CONSTRUCT)
        arguments[count++] = 0; // `this`
    for (size_t i = 0; i < call->arguments.count; i++) {
        Origins origins = evaluate(walk, call->arguments.items[i]);
        if (count < ACCESS_TRACKED_PARAMETERS)
            arguments[count++] = origins;
        else
            escape(walk, origins);
    }
    walk->summary->read |= translate(callee->read, arguments, count);
    walk->summary->written |= translate(callee->written, arguments, count);
    walk->summary->accumulated |= translate(callee->accumulated, arguments, count);
    walk->summary->communicates |= callee->communicates;
    return is_pointer(call->type) ? translate(callee->returned, arguments, count) : 0;
}

static void evaluate_builtin(Walk *walk, const Expr *call) {
    for (size_t i = 0; i < call->arguments.count; i++) {
        Origins origins = evaluate(walk, call->arguments.items[i]);
        BuiltinAccess access = call->kind == EXPR_PRINTF ? BUILTIN_READS : call->builtin->access[i];
        switch (access) {
        case BUILTIN_NO_ACCESS: break;
        case BUILTIN_READS: record(walk, origins, TOUCH_READ); break;
        case BUILTIN_WRITES: record(walk, origins, TOUCH_WRITE); break;
        case BUILTIN_EXPOSES: escape(walk, origins); break;
        case BUILTIN_UPDATES:
            record(walk, origins, TOUCH_ACCUMULATE);
            walk->summary->communicates |= origins != 0;
            break;
        }
    }
}

/* Inline PTX may do anything with the pointers that it is given. With effects, it may reach any other memory too. */
static void evaluate_assembly(Walk *walk, const Expr *expr) {
    for (size_t i = 0; i < expr->arguments.count; i++) {
        const Expr *operand = expr->arguments.items[i];
        switch (expr->assembly->operands.items[i].role) {
        case ASSEMBLY_INPUT: escape(walk, evaluate(walk, operand)); break;
        case ASSEMBLY_OUTPUT: reach(walk, operand, TOUCH_WRITE, from_elsewhere); break;
        case ASSEMBLY_UPDATE: escape(walk, reach(walk, operand, TOUCH_MODIFY, from_elsewhere).held); break;
        }
    }
    if (expr->assembly->has_effects) {
        escape(walk, from_variable | from_elsewhere);
        walk->summary->communicates = true;
    }
}

static Origins evaluate_conversion(Walk *walk, const Expr *expr) {
    Origins origins = evaluate(walk, expr->lhs);
    if (expr->conversion == CONVERT_POINTER_TO_INT)
        escape(walk, origins);
    if (expr->conversion == CONVERT_INT_TO_POINTER)
        return from_elsewhere;
    return is_pointer(expr->type) ? origins : 0;
}

/* The origins of the pointer that `expr` yields; none if it yields something else, or is a place, or is NULL. */
static Origins evaluate(Walk *walk, const Expr *expr) {
    if (!expr)
        return 0;
    Origins origins = 0;
    switch (expr->kind) {
    case EXPR_VARIABLE:
    case EXPR_INTEGER:
    case EXPR_FLOATING:
    case EXPR_SPECIAL:
    case EXPR_FUNCTION:
    case EXPR_OLD:
    case EXPR_OPERAND:
    case EXPR_POISON: break;
    case EXPR_LOAD: origins = reach(walk, expr->lhs, TOUCH_READ, 0).held; break;
    case EXPR_ADDRESS: origins = reach(walk, expr->lhs, TOUCH_ADDRESS, 0).memory; break;
    case EXPR_CONVERT: origins = evaluate_conversion(walk, expr); break;
    case EXPR_DEREFERENCE:
    case EXPR_INDEX:
    case EXPR_FIELD:
    case EXPR_TEMPORARY:
    case EXPR_UNARY:
    case EXPR_BINARY:
    case EXPR_LOGICAL_AND:
    case EXPR_LOGICAL_OR:
    case EXPR_REPEAT:
    case EXPR_CLEANUP:
        origins = evaluate(walk, expr->lhs);
        evaluate(walk, expr->rhs);
        break;
    case EXPR_AGGREGATE:
        for (size_t i = 0; i < expr->aggregate.parts.count; i++)
            escape(walk, evaluate(walk, expr->aggregate.parts.items[i].value));
        break;
    case EXPR_CALL:
    case EXPR_CONSTRUCT: origins = evaluate_call(walk, expr); break;
    case EXPR_BUILTIN:
    case EXPR_PRINTF: evaluate_builtin(walk, expr); break;
    case EXPR_ASM: evaluate_assembly(walk, expr); break;
    case EXPR_BOUND: origins = from_elsewhere; break;
    case EXPR_LET:
        escape(walk, evaluate(walk, expr->lhs));
        origins = evaluate(walk, expr->rhs);
        break;
    case EXPR_INITIALIZE:
    case EXPR_ASSIGN:
        origins = evaluate(walk, expr->rhs);
        reach(walk, expr->lhs, TOUCH_WRITE, origins);
        break;
    case EXPR_UPDATE:
        escape(walk, evaluate(walk, expr->rhs));
        origins = reach(walk, expr->lhs, touch_of_update(expr), 0).held;
        break;
    case EXPR_CONDITIONAL:
        evaluate(walk, expr->condition);
        origins = evaluate(walk, expr->lhs) | evaluate(walk, expr->rhs);
        break;
    case EXPR_COMMA:
        evaluate(walk, expr->lhs);
        origins = evaluate(walk, expr->rhs);
        break;
    }
    return !expr->is_place && is_pointer(expr->type) ? origins : 0;
}

static bool visit_expression(Visitor *visitor, const Expr *expr) {
    evaluate((Walk *)visitor, expr);
    return false;
}

static bool visit_statement(Visitor *visitor, const Stmt *stmt) {
    Walk *walk = (Walk *)visitor;
    if (stmt->kind == STMT_DECLARE)
        assign_local(walk, stmt->variable, evaluate(walk, stmt->value));
    else if (stmt->kind == STMT_RETURN)
        walk->summary->returned |= evaluate(walk, stmt->value);
    else
        return true;
    return false;
}

/* NULL while `function` is itself being walked. */
static const AccessSummary *summarize(Analysis *analysis, const Function *function) {
    AccessSummary *summary = &analysis->summaries[function->index];
    Progress *progress = &analysis->progress[function->index];
    if (*progress != NOT_STARTED)
        return *progress == DONE ? summary : NULL;
    *progress = STARTED;

    Walk walk = {
        .visitor = {.statement = visit_statement, .expression = visit_expression},
        .analysis = analysis,
        .summary = summary,
        .locals = arena_alloc_array(analysis->arena, function->locals.count, sizeof(Origins)),
    };
    for (size_t i = 0; i < function->parameters.count; i++)
        walk.locals[i] = i < ACCESS_TRACKED_PARAMETERS ? UINT64_C(1) << i : from_elsewhere;
    do {
        walk.has_grown = false;
        program_visit_stmt(&walk.visitor, function->body);
    } while (walk.has_grown);

    *progress = DONE;
    return summary;
}

const AccessSummary *access_analyze(Arena *arena, const Program *program) {
    Analysis analysis = {
        .arena = arena,
        .summaries = arena_alloc_array(arena, program->functions.count, sizeof(AccessSummary)),
        .progress = arena_alloc_array(arena, program->functions.count, sizeof(Progress)),
    };
    for (size_t i = 0; i < program->functions.count; i++)
        if (program->functions.items[i]->body)
            summarize(&analysis, program->functions.items[i]);
    return analysis.summaries;
}

BufferAccess access_of_parameter(const AccessSummary *summary, size_t index) {
    if (index >= ACCESS_TRACKED_PARAMETERS)
        return BUFFER_READ_WRITE;
    bool is_read = summary->read >> index & 1, is_written = summary->written >> index & 1;
    if (summary->accumulated >> index & 1)
        return is_read ? BUFFER_READ_WRITE : BUFFER_ACCUMULATE;
    if (is_written)
        return is_read ? BUFFER_READ_WRITE : BUFFER_WRITE;
    return is_read ? BUFFER_READ : BUFFER_UNUSED;
}

bool access_has_foreign_pointers(const AccessSummary *summary) {
    return (summary->read | summary->written | summary->accumulated) & from_elsewhere;
}

bool access_writes_variables(const AccessSummary *summary) {
    return (summary->written | summary->accumulated) & from_variable;
}
