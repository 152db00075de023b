/* --emit=typed: the typed tree, a node to a line. */
#include "sema/builtins.h"
#include "sema/sema.h"

#include <inttypes.h>

enum { DEEPEST_INDENT = 100 };

static const char *const expr_names[] = {
    [EXPR_VARIABLE] = "variable",
    [EXPR_DEREFERENCE] = "dereference",
    [EXPR_INDEX] = "index",
    [EXPR_FIELD] = "field",
    [EXPR_TEMPORARY] = "temporary",
    [EXPR_INTEGER] = "integer",
    [EXPR_FLOATING] = "floating",
    [EXPR_SPECIAL] = "special",
    [EXPR_FUNCTION] = "function",
    [EXPR_LOAD] = "load",
    [EXPR_ADDRESS] = "address",
    [EXPR_CONVERT] = "convert",
    [EXPR_UNARY] = "unary",
    [EXPR_BINARY] = "binary",
    [EXPR_LOGICAL_AND] = "logical-and",
    [EXPR_LOGICAL_OR] = "logical-or",
    [EXPR_AGGREGATE] = "aggregate",
    [EXPR_CALL] = "call",
    [EXPR_CONSTRUCT] = "construct",
    [EXPR_BUILTIN] = "builtin",
    [EXPR_PRINTF] = "printf",
    [EXPR_OLD] = "old",
    [EXPR_OPERAND] = "operand",
    [EXPR_ASSIGN] = "assign",
    [EXPR_UPDATE] = "update",
    [EXPR_CONDITIONAL] = "conditional",
    [EXPR_COMMA] = "comma",
    [EXPR_POISON] = "poison",
};

/* These follow the order of their enums. */
static const char *const conversion_names[] = {
    "nothing",       "to-void",         "truncate",       "sign-extend",    "zero-extend",   "int-to-bool",
    "float-to-bool", "pointer-to-bool", "sint-to-float",  "uint-to-float",  "float-to-sint", "float-to-uint",
    "float-extend",  "float-truncate",  "pointer-to-int", "int-to-pointer",
};
static const char *const unary_names[] = {"negate", "float-negate", "complement", "not"};
static const char *const binary_names[] = {
    "sint +",   "sint -",   "sint *",  "sint /",   "sint %",    "uint +",    "uint -", "uint *",
    "uint /",   "uint %",   "float +", "float -",  "float *",   "float /",   "&",      "|",
    "^",        "<<",       "sint >>", "uint >>",  "pointer +", "pointer -", "int ==", "int !=",
    "sint <",   "sint <=",  "sint >",  "sint >=",  "uint <",    "uint <=",   "uint >", "uint >=",
    "float ==", "float !=", "float <", "float <=", "float >",   "float >=",
};
static const char *const special_names[] = {"threadIdx", "blockIdx", "blockDim", "gridDim"};
static const char *const stmt_names[] = {"block", "expression", "declare", "if",       "loop",  "switch",
                                         "label", "goto",       "break",   "continue", "return"};
static const char *const space_names[] = {"local", "shared", "global", "managed", "constant", "host"};

static_assert(COUNT_OF(conversion_names) == CONVERT_INT_TO_POINTER + 1, "a name for each conversion");
static_assert(COUNT_OF(binary_names) == BINARY_FLOAT_GREATER_EQUAL + 1, "a name for each operation");
static_assert(COUNT_OF(stmt_names) == STMT_RETURN + 1, "a name for each statement");

typedef struct Printer {
    Visitor visitor;
    Compilation *c;
    Text *out;
    int depth;
} Printer;

static void start_line(Printer *p, const char *word) {
    text_printf(p->out, "%*s%s", 2 * (p->depth < DEEPEST_INDENT ? p->depth : DEEPEST_INDENT), "", word);
}

static const char *variable_name(const Variable *variable) {
    return variable->name ? variable->name : variable->link_name ? variable->link_name : "(unnamed)";
}

static void print_detail(Text *out, const Expr *e) {
    if (e->kind == EXPR_VARIABLE)
        text_printf(out, " %s", variable_name(e->variable));
    else if (e->kind == EXPR_FIELD)
        text_printf(out, " %s at %" PRIu64, e->field->name ? e->field->name : "(unnamed)", e->field->offset);
    else if (e->kind == EXPR_INTEGER)
        text_printf(out, type_is_signed(e->type) ? " %" PRId64 : " %" PRIu64, e->integer);
    else if (e->kind == EXPR_FLOATING)
        text_printf(out, " %.*g", e->type->kind == TYPE_FLOAT ? 9 : 17, e->floating);
    else if (e->kind == EXPR_SPECIAL)
        text_printf(out, " %s.%c", special_names[e->special.kind], "xyz"[e->special.axis]);
    else if (e->kind == EXPR_CONVERT)
        text_printf(out, " %s", conversion_names[e->conversion]);
    else if (e->kind == EXPR_UNARY)
        text_printf(out, " %s", unary_names[e->unary]);
    else if (e->kind == EXPR_BINARY)
        text_printf(out, " %s", binary_names[e->binary]);
    else if (e->kind == EXPR_BUILTIN)
        text_printf(out, " %s", e->builtin->name);
    else if ((e->kind == EXPR_CALL || e->kind == EXPR_CONSTRUCT || e->kind == EXPR_FUNCTION) && e->function)
        text_printf(out, " %s", e->function->source_name);
}

static bool print_expr(Visitor *visitor, const Expr *e) {
    Printer *p = (Printer *)visitor;
    start_line(p, expr_names[e->kind]);
    print_detail(p->out, e);
    text_printf(p->out, " : %s%s\n", type_spell(p->c, e->type), e->is_place ? " (place)" : "");
    p->depth++;
    program_visit_operands(visitor, e);
    p->depth--;
    return false;
}

static bool print_stmt(Visitor *visitor, const Stmt *stmt) {
    Printer *p = (Printer *)visitor;
    start_line(p, stmt_names[stmt->kind]);
    if (stmt->kind == STMT_DECLARE)
        text_printf(p->out, " %s : %s", variable_name(stmt->variable), type_spell(p->c, stmt->variable->type));
    for (size_t i = 0; stmt->kind == STMT_SWITCH && i < stmt->cases.count; i++)
        text_printf(p->out, " %" PRId64 ":L%" PRIu32, (int64_t)stmt->cases.items[i].value,
                    stmt->cases.items[i].label->index);
    if (stmt->label)
        text_printf(p->out, " %sL%" PRIu32, stmt->kind == STMT_SWITCH ? "default:" : "", stmt->label->index);
    text_printf(p->out, "  [line %" PRIu32 "]\n", source_locate(p->c, stmt->span).line);
    p->depth++;
    program_visit_parts(visitor, stmt);
    p->depth--;
    return false;
}

void sema_print(Compilation *c, const Program *program, Text *out) {
    Printer p = {{print_stmt, print_expr}, c, out, 1};
    for (size_t i = 0; i < program->variables.count; i++) {
        const Variable *variable = program->variables.items[i];
        if (!source_is_prelude(c, variable->span))
            text_printf(out, "%s %s : %s\n", space_names[variable->space], variable_name(variable),
                        type_spell(c, variable->type));
    }
    for (size_t i = 0; i < program->functions.count; i++) {
        const Function *function = program->functions.items[i];
        if (function->is_prelude)
            continue;
        text_printf(out, "%s %s : %s\n", function->is_kernel ? "kernel" : "function", function->source_name,
                    type_spell(c, function->type));
        program_visit_stmt(&p.visitor, function->body);
    }
}
