/* --emit=typed: the typed tree, a node to a line. */
#include "sema/cuda/builtins.h"
#include "sema/sema.h"

#include <inttypes.h>

/* ---- Names. Each is a switch and not an array, so that a kind with no name does not compile. ---- */

static const char *expr_name(ExprKind kind) {
    switch (kind) {
    case EXPR_VARIABLE: return "variable";
    case EXPR_DEREFERENCE: return "dereference";
    case EXPR_INDEX: return "index";
    case EXPR_FIELD: return "field";
    case EXPR_TEMPORARY: return "temporary";
    case EXPR_INTEGER: return "integer";
    case EXPR_FLOATING: return "floating";
    case EXPR_SPECIAL: return "special";
    case EXPR_FUNCTION: return "function";
    case EXPR_LOAD: return "load";
    case EXPR_ADDRESS: return "address";
    case EXPR_CONVERT: return "convert";
    case EXPR_UNARY: return "unary";
    case EXPR_BINARY: return "binary";
    case EXPR_LOGICAL_AND: return "logical-and";
    case EXPR_LOGICAL_OR: return "logical-or";
    case EXPR_AGGREGATE: return "aggregate";
    case EXPR_CALL: return "call";
    case EXPR_CONSTRUCT: return "construct";
    case EXPR_BUILTIN: return "builtin";
    case EXPR_PRINTF: return "printf";
    case EXPR_ASM: return "asm";
    case EXPR_OLD: return "old";
    case EXPR_OPERAND: return "operand";
    case EXPR_ASSIGN: return "assign";
    case EXPR_UPDATE: return "update";
    case EXPR_CONDITIONAL: return "conditional";
    case EXPR_COMMA: return "comma";
    case EXPR_POISON: return "poison";
    case EXPR_INITIALIZE: return "initialize";
    case EXPR_LET: return "let";
    case EXPR_BOUND: return "bound";
    case EXPR_REPEAT: return "repeat";
    case EXPR_CLEANUP: return "cleanup";
    }
    UNREACHABLE();
}

static const char *conversion_name(Conversion kind) {
    switch (kind) {
    case CONVERT_NOTHING: return "nothing";
    case CONVERT_TO_VOID: return "to-void";
    case CONVERT_TRUNCATE: return "truncate";
    case CONVERT_SIGN_EXTEND: return "sign-extend";
    case CONVERT_ZERO_EXTEND: return "zero-extend";
    case CONVERT_INT_TO_BOOL: return "int-to-bool";
    case CONVERT_FLOAT_TO_BOOL: return "float-to-bool";
    case CONVERT_POINTER_TO_BOOL: return "pointer-to-bool";
    case CONVERT_SINT_TO_FLOAT: return "sint-to-float";
    case CONVERT_UINT_TO_FLOAT: return "uint-to-float";
    case CONVERT_FLOAT_TO_SINT: return "float-to-sint";
    case CONVERT_FLOAT_TO_UINT: return "float-to-uint";
    case CONVERT_FLOAT_EXTEND: return "float-extend";
    case CONVERT_FLOAT_TRUNCATE: return "float-truncate";
    case CONVERT_POINTER_TO_INT: return "pointer-to-int";
    case CONVERT_INT_TO_POINTER: return "int-to-pointer";
    }
    UNREACHABLE();
}

static const char *unary_name(Unary kind) {
    switch (kind) {
    case UNARY_NEGATE: return "negate";
    case UNARY_FLOAT_NEGATE: return "float-negate";
    case UNARY_COMPLEMENT: return "complement";
    case UNARY_NOT: return "not";
    }
    UNREACHABLE();
}

static const char *binary_name(Binary kind) {
    switch (kind) {
    case BINARY_SINT_ADD: return "sint +";
    case BINARY_SINT_SUBTRACT: return "sint -";
    case BINARY_SINT_MULTIPLY: return "sint *";
    case BINARY_SINT_DIVIDE: return "sint /";
    case BINARY_SINT_REMAINDER: return "sint %";
    case BINARY_UINT_ADD: return "uint +";
    case BINARY_UINT_SUBTRACT: return "uint -";
    case BINARY_UINT_MULTIPLY: return "uint *";
    case BINARY_UINT_DIVIDE: return "uint /";
    case BINARY_UINT_REMAINDER: return "uint %";
    case BINARY_FLOAT_ADD: return "float +";
    case BINARY_FLOAT_SUBTRACT: return "float -";
    case BINARY_FLOAT_MULTIPLY: return "float *";
    case BINARY_FLOAT_DIVIDE: return "float /";
    case BINARY_AND: return "&";
    case BINARY_OR: return "|";
    case BINARY_XOR: return "^";
    case BINARY_SHIFT_LEFT: return "<<";
    case BINARY_SINT_SHIFT_RIGHT: return "sint >>";
    case BINARY_UINT_SHIFT_RIGHT: return "uint >>";
    case BINARY_POINTER_ADD: return "pointer +";
    case BINARY_POINTER_DIFFERENCE: return "pointer -";
    case BINARY_INT_EQUAL: return "int ==";
    case BINARY_INT_NOT_EQUAL: return "int !=";
    case BINARY_SINT_LESS: return "sint <";
    case BINARY_SINT_LESS_EQUAL: return "sint <=";
    case BINARY_SINT_GREATER: return "sint >";
    case BINARY_SINT_GREATER_EQUAL: return "sint >=";
    case BINARY_UINT_LESS: return "uint <";
    case BINARY_UINT_LESS_EQUAL: return "uint <=";
    case BINARY_UINT_GREATER: return "uint >";
    case BINARY_UINT_GREATER_EQUAL: return "uint >=";
    case BINARY_FLOAT_EQUAL: return "float ==";
    case BINARY_FLOAT_NOT_EQUAL: return "float !=";
    case BINARY_FLOAT_LESS: return "float <";
    case BINARY_FLOAT_LESS_EQUAL: return "float <=";
    case BINARY_FLOAT_GREATER: return "float >";
    case BINARY_FLOAT_GREATER_EQUAL: return "float >=";
    }
    UNREACHABLE();
}

static const char *special_name(SpecialKind kind) {
    switch (kind) {
    case SPECIAL_THREAD_IDX: return "threadIdx";
    case SPECIAL_BLOCK_IDX: return "blockIdx";
    case SPECIAL_BLOCK_DIM: return "blockDim";
    case SPECIAL_GRID_DIM: return "gridDim";
    }
    UNREACHABLE();
}

static const char *stmt_name(StmtKind kind) {
    switch (kind) {
    case STMT_BLOCK: return "block";
    case STMT_EXPRESSION: return "expression";
    case STMT_DECLARE: return "declare";
    case STMT_IF: return "if";
    case STMT_LOOP: return "loop";
    case STMT_SWITCH: return "switch";
    case STMT_LABEL: return "label";
    case STMT_GOTO: return "goto";
    case STMT_BREAK: return "break";
    case STMT_CONTINUE: return "continue";
    case STMT_RETURN: return "return";
    }
    UNREACHABLE();
}

const char *sema_space_name(Space kind) {
    switch (kind) {
    case SPACE_LOCAL: return "local";
    case SPACE_SHARED: return "shared";
    case SPACE_GLOBAL: return "global";
    case SPACE_MANAGED: return "managed";
    case SPACE_CONSTANT: return "constant";
    case SPACE_HOST: return "host";
    }
    UNREACHABLE();
}

/* ---- The tree ---- */

typedef struct Printer {
    Visitor visitor;
    Compilation *c;
    Outline *parent;
    const Stmt *statement; // whose parts are being added, or NULL within an expression
} Printer;

/* The second local variable of a function that is called x is "x#2". */
static const char *variable_name(Compilation *c, const Variable *variable) {
    if (variable->space != SPACE_LOCAL && variable->link_name)
        return variable->link_name;
    if (!variable->name)
        return arena_printf(&c->arena, "(unnamed %" PRIu32 ")", variable->index);

    unsigned number = 1;
    const VariableVec *locals = variable->function ? &variable->function->locals : &(VariableVec){0};
    for (size_t i = 0; i < locals->count && locals->items[i] != variable; i++)
        number += locals->items[i]->name == variable->name;
    return number == 1 ? variable->name : arena_printf(&c->arena, "%s#%u", variable->name, number);
}

static void add_field(Compilation *c, Outline *node, const Field *field) {
    outline_extend(c, node, " %s at %" PRIu64, field->name ? field->name : "(unnamed)", field->offset);
    if (field->bit_width > 0)
        outline_extend(c, node, ", %" PRIu32 " bits from bit %" PRIu32, field->bit_width, field->bit_offset);
}

static void add_offsets(Compilation *c, Outline *node, const Aggregate *aggregate) {
    Text text = {.arena = &c->arena};
    text_add(&text, aggregate->is_zeroed ? " of zeros" : "");
    for (size_t i = 0; i < aggregate->parts.count; i++) {
        const Part *part = &aggregate->parts.items[i];
        text_printf(&text, "%s%" PRIu64, i == 0 ? " with parts at " : ", ", part->offset);
        if (part->count != 1)
            text_printf(&text, " (%" PRIu64 " times)", part->count);
    }
    outline_extend(c, node, "%s", text_string(&text));
}

static void add_detail(Compilation *c, Outline *node, const Expr *e) {
    if (e->kind == EXPR_VARIABLE)
        outline_extend(c, node, " %s", variable_name(c, e->variable));
    else if (e->kind == EXPR_FIELD)
        add_field(c, node, e->field);
    else if (e->kind == EXPR_INTEGER)
        outline_extend(c, node, type_is_signed(e->type) ? " %" PRId64 : " %" PRIu64, e->integer);
    else if (e->kind == EXPR_FLOATING)
        outline_extend(c, node, " %.*g", e->type->kind == TYPE_FLOAT ? 9 : 17, e->floating);
    else if (e->kind == EXPR_SPECIAL)
        outline_extend(c, node, " %s.%c", special_name(e->special.kind), "xyz"[e->special.axis]);
    else if (e->kind == EXPR_CONVERT)
        outline_extend(c, node, " %s", conversion_name(e->conversion));
    else if (e->kind == EXPR_UNARY)
        outline_extend(c, node, " %s", unary_name(e->unary));
    else if (e->kind == EXPR_BINARY)
        outline_extend(c, node, " %s", binary_name(e->binary));
    else if (e->kind == EXPR_UPDATE && e->update.yields_old)
        outline_extend(c, node, " giving the old value");
    else if (e->kind == EXPR_AGGREGATE)
        add_offsets(c, node, &e->aggregate);
    else if (e->kind == EXPR_BUILTIN)
        outline_extend(c, node, " %s", e->builtin->name);
    else if ((e->kind == EXPR_CALL || e->kind == EXPR_CONSTRUCT || e->kind == EXPR_FUNCTION) && e->function)
        outline_extend(c, node, " %s", e->function->source_name);
}

/* A loop may lack its condition or its step, so the order alone would not say which is which. */
static const char *role_in_loop(const Stmt *stmt, const Expr *e) {
    if (!stmt || stmt->kind != STMT_LOOP)
        return NULL;
    return e == stmt->step ? "step" : "condition";
}

static bool add_expr(Visitor *visitor, const Expr *e) {
    const Printer *p = (Printer *)visitor;
    Outline *node = outline_add(p->c, p->parent, role_in_loop(p->statement, e), e->span, "%s", expr_name(e->kind));
    add_detail(p->c, node, e);
    outline_extend(p->c, node, " : %s%s", type_spell(p->c, e->type), e->is_place ? " (place)" : "");

    Printer inner = {p->visitor, p->c, node, NULL};
    program_visit_operands(&inner.visitor, e);
    return false;
}

static void add_loop_detail(Compilation *c, Outline *node, const Stmt *loop) {
    if (loop->tests_last)
        outline_extend(c, node, " testing last");
    if (loop->unrolling == UNROLL_FULLY)
        outline_extend(c, node, " unrolled");
    if (loop->unrolling == UNROLL_BY_COUNT)
        outline_extend(c, node, " unrolled by %" PRIu32, loop->unroll_count);
}

static void add_cases(Compilation *c, Outline *node, const Stmt *stmt) {
    Text text = {.arena = &c->arena};
    for (size_t i = 0; i < stmt->cases.count; i++) {
        const Case *entry = &stmt->cases.items[i];
        text_printf(&text, " %" PRId64 ":L%" PRIu32, (int64_t)entry->value, entry->label->index);
    }
    outline_extend(c, node, "%s", text_string(&text));
}

static bool add_stmt(Visitor *visitor, const Stmt *stmt) {
    const Printer *p = (Printer *)visitor;
    Compilation *c = p->c;
    Outline *node = outline_add(c, p->parent, NULL, stmt->span, "%s", stmt_name(stmt->kind));
    if (stmt->kind == STMT_DECLARE)
        outline_extend(c, node, " %s : %s", variable_name(c, stmt->variable), type_spell(c, stmt->variable->type));
    if (stmt->kind == STMT_LOOP)
        add_loop_detail(c, node, stmt);
    if (stmt->kind == STMT_SWITCH)
        add_cases(c, node, stmt);
    if (stmt->label)
        outline_extend(c, node, " %sL%" PRIu32, stmt->kind == STMT_SWITCH ? "default:" : "", stmt->label->index);
    outline_extend(c, node, "  [line %" PRIu32 "]", source_locate(c, stmt->span).line);

    Printer inner = {p->visitor, c, node, stmt};
    program_visit_parts(&inner.visitor, stmt);
    return false;
}

static void add_variable(Compilation *c, Outline *root, const Variable *variable) {
    enum { BYTES_A_LINE = 16 };
    Outline *node = outline_add(c, root, NULL, variable->span, "%s %s : %s", sema_space_name(variable->space),
                                variable_name(c, variable), type_spell(c, variable->type));
    uint64_t size = variable->data ? type_size(variable->type) : 0;
    for (uint64_t start = 0; start < size; start += BYTES_A_LINE) {
        Text text = {.arena = &c->arena};
        uint8_t any_bits = 0;
        for (uint64_t i = start; i < size && i < start + BYTES_A_LINE; i++) {
            text_printf(&text, " %02x", variable->data->bytes[i]);
            any_bits |= variable->data->bytes[i];
        }
        if (any_bits)
            outline_add(c, node, NULL, variable->span, "bytes at %" PRIu64 ":%s", start, text_string(&text));
    }
    for (size_t i = 0; variable->data && i < variable->data->relocations.count; i++) {
        const Relocation *address = &variable->data->relocations.items[i];
        const char *target = address->variable ? variable_name(c, address->variable) : address->function->source_name;
        outline_add(c, node, NULL, variable->span, "address at %" PRIu64 ": %s%+" PRId64, address->offset, target,
                    address->addend);
    }
}

static void add_function(Compilation *c, Outline *root, const Function *function) {
    Outline *node =
        outline_add(c, root, NULL, function->span, "%s %s : %s", function->is_kernel ? "kernel" : "function",
                    function->source_name, type_spell(c, function->type));
    for (size_t i = 0; i < function->parameters.count; i++) {
        const Variable *parameter = function->parameters.items[i];
        outline_add(c, node, NULL, parameter->span, "parameter %s : %s", variable_name(c, parameter),
                    type_spell(c, parameter->type));
    }
    Printer p = {{add_stmt, add_expr}, c, node, NULL};
    program_visit_stmt(&p.visitor, function->body);
}

Outline sema_outline(Compilation *c, const Program *program) {
    Outline root = {0};
    for (size_t i = 0; i < program->variables.count; i++)
        if (!source_is_library(c, program->variables.items[i]->span))
            add_variable(c, &root, program->variables.items[i]);
    for (size_t i = 0; i < program->functions.count; i++)
        if (!program->functions.items[i]->is_library)
            add_function(c, &root, program->functions.items[i]);
    return root;
}

void sema_print(Compilation *c, const Program *program, Text *out) {
    Outline root = sema_outline(c, program);
    outline_draw_text(c, &root, false, out);
}
