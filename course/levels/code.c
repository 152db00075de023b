/* The statements and expressions of each level, as far as their tokens do not tell. */
#include "course/levels/needs.h"

/* ---- Names ---- */

static const char *identifier_of(const AstExpr *e) {
    return e->kind == AST_EXPR_NAME ? e->name->parts.items[0].identifier : NULL;
}

/* `list` has a space on both sides of each name. */
static bool is_among(Checker *k, const char *name, const char *list) {
    return name && strstr(list, arena_printf(&k->c->arena, " %s ", name));
}

static const char atomics[] =
    " atomicAdd atomicSub atomicMin atomicMax atomicAnd atomicOr atomicXor atomicExch atomicCAS ";
static const char shuffles[] = " __shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync ";

static void check_library_name(Checker *k, const AstExpr *e) {
    if (k->knows_names)
        need(k, e->span, LEVEL_NONE, arena_printf(&k->c->arena, "'%s'", identifier_of(e)));
}

/* A name with that many subscripts after it. With too few, what is left is a pointer. */
static void check_name(Checker *k, const AstExpr *e, unsigned subscripts) {
    const Declared *declared = find_declared(k, identifier_of(e));
    if (!declared)
        check_library_name(k, e);
    else if (declared->is_function)
        need(k, e->span, LEVEL_NONE, "a function as a value");
    else if (subscripts < declared->rank)
        need(k, e->span, LEVEL_POINTERS, "a pointer as a value");
}

/* ---- Expressions ---- */

static void check_index(Checker *k, const AstExpr *e) {
    unsigned subscripts = 0;
    for (; e->kind == AST_EXPR_INDEX; e = e->lhs, subscripts++)
        check_expr(k, e->rhs);
    if (e->kind == AST_EXPR_NAME)
        check_name(k, e, subscripts);
    else
        check_expr(k, e);
}

static void check_member(Checker *k, const AstExpr *e) {
    const char *object = identifier_of(e->lhs);
    bool is_special = is_among(k, object, " threadIdx blockIdx blockDim gridDim ") && !find_declared(k, object);
    const char *member = e->name->parts.items[0].identifier;
    if (!is_special) {
        need(k, e->span, LEVEL_POINTERS, "a member");
        check_expr(k, e->lhs);
    } else if (strcmp(member, "x") != 0) {
        need(k, e->span, LEVEL_ARRAYS, arena_printf(&k->c->arena, "'%s.%s'", object, member));
    }
}

static void check_callee(Checker *k, const AstExpr *call) {
    const char *name = identifier_of(call->lhs);
    if (!name) {
        need(k, call->span, LEVEL_NONE, "a call of anything but a function's name");
        return;
    }
    const char *quoted = arena_printf(&k->c->arena, "'%s'", name);
    if (find_declared(k, name))
        need(k, call->span, LEVEL_FUNCTIONS, "a call");
    else if (strcmp(name, "__syncthreads") == 0)
        need(k, call->span, LEVEL_ARRAYS, quoted);
    else if (is_among(k, name, shuffles) && call->items.count > 3)
        need(k, call->span, LEVEL_NONE, "a shuffle with a width");
    else if (is_among(k, name, atomics) || is_among(k, name, shuffles))
        need(k, call->span, LEVEL_POINTERS, quoted);
    else if (k->knows_names)
        need(k, call->span, LEVEL_NONE, quoted);
}

static void check_call(Checker *k, const AstExpr *call) {
    check_callee(k, call);
    for (size_t i = 0; i < call->items.count; i++) {
        const AstExpr *argument = call->items.items[i];
        const char *name = identifier_of(argument);
        const Declared *declared = name ? find_declared(k, name) : NULL;
        if (argument->kind == AST_EXPR_BRACES)
            need(k, argument->span, LEVEL_NONE, "a list in braces that is no initializer");
        if (!declared || !declared->is_parameter) // a function may hand on a pointer that it was given
            check_expr(k, argument);
    }
}

/* C++ has more lvalues than C: `(a = b)`, `++a` and `(c ? a : b)`. */
static void check_place(Checker *k, const AstExpr *e) {
    bool is_dereference = e->kind == AST_EXPR_UNARY && e->op == OP_DEREFERENCE;
    bool is_part = e->kind == AST_EXPR_INDEX || e->kind == AST_EXPR_MEMBER || e->kind == AST_EXPR_ARROW;
    if (e->kind != AST_EXPR_NAME && !is_part && !is_dereference)
        need(k, e->span, LEVEL_NONE, "an operator's result as an lvalue");
    check_expr(k, e);
}

static void check_unary(Checker *k, const AstExpr *e) {
    if (e->op == OP_PLUS)
        need(k, e->span, LEVEL_LOOPS, "a unary '+'");
    if (e->op == OP_DEREFERENCE || e->op == OP_ADDRESS)
        need(k, e->span, LEVEL_POINTERS, e->op == OP_ADDRESS ? "a unary '&'" : "a unary '*'");

    bool takes_place = e->op == OP_ADDRESS || e->op >= OP_PRE_INCREMENT;
    if (takes_place)
        check_place(k, e->lhs);
    else
        check_expr(k, e->lhs);
}

static void check_assignment(Checker *k, const AstExpr *e) {
    if (e->lhs->kind == AST_EXPR_NAME)
        need(k, e->span, LEVEL_VARIABLES, "an assignment to a variable");
    if (e->rhs->kind == AST_EXPR_BRACES)
        need(k, e->rhs->span, LEVEL_NONE, "a list in braces that is no initializer");
    check_place(k, e->lhs);
    check_expr(k, e->rhs);
}

static void check_operands(Checker *k, const AstExpr *e) {
    if (e->kind == AST_EXPR_CONDITIONAL)
        check_expr(k, e->condition);
    if (e->kind == AST_EXPR_BINARY && e->op == OP_COMMA)
        need(k, e->op_span, LEVEL_LOOPS, "the comma operator");
    if (e->kind == AST_EXPR_CAST)
        need(k, e->span, LEVEL_VARIABLES, "a cast");
    if (e->kind == AST_EXPR_CAST || e->kind == AST_EXPR_SIZEOF)
        check_type_name(k, e->type);
    check_expr(k, e->lhs);
    check_expr(k, e->rhs);
}

static bool has_plain_operands(const AstExpr *e) {
    return e->kind == AST_EXPR_INTEGER || e->kind == AST_EXPR_FLOATING || e->kind == AST_EXPR_BOOLEAN ||
           e->kind == AST_EXPR_BINARY || e->kind == AST_EXPR_CONDITIONAL || e->kind == AST_EXPR_CAST ||
           e->kind == AST_EXPR_ARROW || (e->kind == AST_EXPR_SIZEOF && e->type);
}

void check_expr(Checker *k, const AstExpr *e) {
    if (!e)
        return;
    if (e->kind == AST_EXPR_NAME) {
        check_name(k, e, 0);
    } else if (e->kind == AST_EXPR_INDEX) {
        check_index(k, e);
    } else if (e->kind == AST_EXPR_MEMBER) {
        check_member(k, e);
    } else if (e->kind == AST_EXPR_CALL) {
        check_call(k, e);
    } else if (e->kind == AST_EXPR_UNARY) {
        check_unary(k, e);
    } else if (e->kind == AST_EXPR_ASSIGN) {
        need(k, e->span, LEVEL_LOOPS, "an assignment within an expression");
        check_assignment(k, e);
    } else if (e->kind == AST_EXPR_BRACES && e->items.count > 0) {
        for (size_t i = 0; i < e->items.count; i++)
            check_expr(k, e->items.items[i]);
    } else if (has_plain_operands(e)) {
        check_operands(k, e);
    } else {
        need(k, e->span, LEVEL_NONE, "this kind of expression");
    }
}

/* ---- Statements ---- */

static void check_expression_statement(Checker *k, const AstExpr *e) {
    if (e->kind == AST_EXPR_ASSIGN) {
        check_assignment(k, e);
        return;
    }
    check_expr(k, e);
    need(k, e->span, LEVEL_LOOPS, "a statement that is no assignment");
}

static void check_block(Checker *k, const AstStmt *block) {
    for (size_t i = 0; i < block->statements.count; i++) {
        const AstStmt *stmt = block->statements.items[i];
        if (stmt->kind == AST_STMT_BLOCK || stmt->kind == AST_STMT_EMPTY)
            need(k, stmt->span, LEVEL_VARIABLES, stmt->kind == AST_STMT_BLOCK ? "a block" : "an empty statement");
        check_stmt(k, stmt);
    }
}

static void check_body(Checker *k, const AstStmt *body) {
    if (!body)
        return;
    if (body->kind == AST_STMT_DECLARATION)
        need(k, body->span, LEVEL_NONE, "a declaration that is not in a block");
    check_stmt(k, body);
}

static void check_control(Checker *k, const AstStmt *stmt) {
    if (stmt->decl || (stmt->init && stmt->kind != AST_STMT_FOR))
        need(k, stmt->span, LEVEL_NONE, "a declaration or a statement in a condition");
    if (stmt->value && stmt->value->kind == AST_EXPR_BRACES)
        need(k, stmt->value->span, LEVEL_NONE, "a list in braces that is no initializer");
    if (stmt->init)
        check_stmt(k, stmt->init);
    check_expr(k, stmt->value);
    check_expr(k, stmt->step);
    check_body(k, stmt->body);
    check_body(k, stmt->otherwise);
}

static bool is_control(AstStmtKind kind) {
    return kind == AST_STMT_IF || kind == AST_STMT_WHILE || kind == AST_STMT_DO || kind == AST_STMT_FOR ||
           kind == AST_STMT_BREAK || kind == AST_STMT_CONTINUE || kind == AST_STMT_RETURN || kind == AST_STMT_EMPTY;
}

void check_stmt(Checker *k, const AstStmt *stmt) {
    if (stmt->kind == AST_STMT_DECLARATION) {
        check_decl(k, stmt->decl, IN_FUNCTION);
        return;
    }
    size_t outer = k->scope.count;
    if (stmt->kind == AST_STMT_EXPRESSION)
        check_expression_statement(k, stmt->value);
    else if (stmt->kind == AST_STMT_BLOCK)
        check_block(k, stmt);
    else if (is_control(stmt->kind))
        check_control(k, stmt);
    else
        need(k, stmt->span, LEVEL_NONE, "this kind of statement");
    k->scope.count = outer;
}

/* ---- The one rule that takes types ---- */

typedef struct CallSearch {
    Visitor visitor;
    Checker *k;
} CallSearch;

static bool check_library_call(Visitor *visitor, const Expr *e) {
    Checker *k = ((CallSearch *)visitor)->k;
    if (e->kind != EXPR_CALL || !e->function || !e->function->is_prelude)
        return true;
    const char *name = e->function->name;
    TypeKind type = e->type->kind;
    bool is_offered = type == TYPE_INT || type == TYPE_UINT || type == TYPE_FLOAT;
    if (!is_offered && (is_among(k, name, atomics) || is_among(k, name, shuffles)))
        need(k, e->span, LEVEL_NONE, arena_printf(&k->c->arena, "'%s' on '%s'", name, type_spell(k->c, e->type)));
    return true;
}

void check_library_calls(Checker *k, const Program *program) {
    CallSearch search = {.visitor.expression = check_library_call, .k = k};
    for (size_t i = 0; i < program->functions.count; i++)
        if (!program->functions.items[i]->is_prelude)
            program_visit_stmt(&search.visitor, program->functions.items[i]->body);
}
