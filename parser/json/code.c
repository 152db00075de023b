/* Expressions and statements, as JSON. */
#include "parser/json/writer.h"
#include "parser/labels.h"

#include <inttypes.h>
#include <math.h>

/* ---- Expressions. Each function here writes the kinds that it knows, and returns whether `e` was one. ---- */

static void write_floating(Writer *w, AstFloating floating) {
    if (isfinite(floating.value))
        write_literally(w, "value", arena_printf(&w->c->arena, "%.17g", floating.value));
    write_string(w, "suffix", label_of_precision(floating.precision));
}

/* An integer's value is a string, since many readers of JSON keep only 53 bits of a number. */
static void write_integer(Writer *w, AstInteger integer) {
    write_string(w, "value", arena_printf(&w->c->arena, "%" PRIu64, integer.value));
    write_string(w, "suffix", label_of_suffix(&w->c->arena, integer));
    write_literally(w, "decimal", integer.is_decimal || integer.value == 0 ? "true" : "false");
}

static bool write_leaf(Writer *w, const char *key, const AstExpr *e) {
    if (e->kind == AST_EXPR_INTEGER) {
        write_open(w, key, "integer", e->span);
        write_integer(w, e->integer);
    } else if (e->kind == AST_EXPR_FLOATING) {
        write_open(w, key, "floating", e->span);
        write_floating(w, e->floating);
    } else if (e->kind == AST_EXPR_BOOLEAN) {
        write_open(w, key, "boolean", e->span);
        write_literally(w, "value", e->integer.value ? "true" : "false");
    } else if (e->kind == AST_EXPR_CHARACTER) {
        write_open(w, key, "character", e->span);
        write_literally(w, "value", arena_printf(&w->c->arena, "%d", (int)e->integer.value));
    } else if (e->kind == AST_EXPR_STRING) {
        write_open(w, key, "string", e->span);
        write_string(w, "value", label_of_string(&w->c->arena, e->string));
    } else if (e->kind == AST_EXPR_NAME) {
        write_open(w, key, "name", e->span);
        write_name(w, "name", e->name);
    } else {
        return false;
    }
    return true;
}

static bool write_operation(Writer *w, const char *key, const AstExpr *e) {
    if (e->kind == AST_EXPR_UNARY) {
        bool is_postfix = e->op == OP_POST_INCREMENT || e->op == OP_POST_DECREMENT;
        write_open(w, key, is_postfix ? "postfix" : "unary", e->span);
        write_string(w, "operator", ast_operator_spelling(e->op));
        write_expr(w, "operand", e->lhs);
    } else if (e->kind == AST_EXPR_BINARY || e->kind == AST_EXPR_ASSIGN) {
        bool assigns = e->kind == AST_EXPR_ASSIGN;
        write_open(w, key, assigns ? "assign" : "binary", e->span);
        write_string(w, "operator",
                     arena_printf(&w->c->arena, "%s%s", ast_operator_spelling(e->op), assigns ? "=" : ""));
        write_expr(w, "left", e->lhs);
        write_expr(w, "right", e->rhs);
    } else if (e->kind == AST_EXPR_CONDITIONAL) {
        write_open(w, key, "conditional", e->span);
        write_expr(w, "condition", e->condition);
        write_expr(w, "then", e->lhs);
        write_expr(w, "else", e->rhs);
    } else if (e->kind == AST_EXPR_CAST || e->kind == AST_EXPR_SIZEOF) {
        write_open(w, key, e->kind == AST_EXPR_CAST ? label_of_cast(e->cast) : "sizeof", e->span);
        write_type(w, "type", e->type);
        write_expr(w, "operand", e->lhs);
    } else {
        return false;
    }
    return true;
}

static void write_exprs(Writer *w, const char *key, AstExprVec list) {
    write_open_list(w, key);
    for (size_t i = 0; i < list.count; i++)
        write_expr(w, NULL, list.items[i]);
    write_close_list(w);
}

static bool write_compound(Writer *w, const char *key, const AstExpr *e) {
    if (e->kind == AST_EXPR_CALL) {
        write_open(w, key, "call", e->span);
        write_expr(w, "function", e->lhs);
        write_exprs(w, "arguments", e->items);
    } else if (e->kind == AST_EXPR_INDEX) {
        write_open(w, key, "index", e->span);
        write_expr(w, "array", e->lhs);
        write_expr(w, "index", e->rhs);
    } else if (e->kind == AST_EXPR_MEMBER || e->kind == AST_EXPR_ARROW) {
        write_open(w, key, e->kind == AST_EXPR_MEMBER ? "member" : "arrow", e->span);
        write_expr(w, "object", e->lhs);
        write_name(w, "name", e->name);
    } else if (e->kind == AST_EXPR_BRACES) {
        write_open(w, key, "braces", e->span);
        write_exprs(w, "items", e->items);
    } else {
        return false;
    }
    return true;
}

void write_expr(Writer *w, const char *key, const AstExpr *e) {
    if (!e)
        return;
    if (write_leaf(w, key, e) || write_operation(w, key, e) || write_compound(w, key, e))
        write_close(w);
    else
        write_other(w, key, e->span);
}

/* ---- Statements ---- */

static bool has_condition(AstStmtKind kind) {
    return kind == AST_STMT_IF || kind == AST_STMT_SWITCH || kind == AST_STMT_WHILE || kind == AST_STMT_DO ||
           kind == AST_STMT_FOR;
}

/* Whether the fields that write_parts() knows are all that it has. */
static bool has_plain_parts(const AstStmt *stmt) {
    static const AstStmtKind kinds[] = {AST_STMT_EMPTY,    AST_STMT_BLOCK,  AST_STMT_EXPRESSION, AST_STMT_CASE,
                                        AST_STMT_DEFAULT,  AST_STMT_LABEL,  AST_STMT_GOTO,       AST_STMT_BREAK,
                                        AST_STMT_CONTINUE, AST_STMT_RETURN, AST_STMT_UNROLL};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (stmt->kind == kinds[i])
            return true;
    return has_condition(stmt->kind) && !stmt->is_constexpr;
}

static void write_parts(Writer *w, const AstStmt *stmt) {
    if (stmt->label)
        write_string(w, "label", stmt->label);
    if (stmt->init && stmt->init->kind != AST_STMT_EMPTY)
        write_stmt(w, "init", stmt->init);
    write_decl(w, "condition", stmt->decl);
    write_expr(w, has_condition(stmt->kind) ? "condition" : "value", stmt->value);
    write_expr(w, "step", stmt->step);
    write_stmt(w, stmt->kind == AST_STMT_IF ? "then" : "body", stmt->body);
    write_stmt(w, "else", stmt->otherwise);
    if (stmt->kind == AST_STMT_BLOCK) {
        write_open_list(w, "statements");
        for (size_t i = 0; i < stmt->statements.count; i++)
            write_stmt(w, NULL, stmt->statements.items[i]);
        write_close_list(w);
    }
}

void write_stmt(Writer *w, const char *key, const AstStmt *stmt) {
    if (!stmt)
        return;
    if (stmt->kind == AST_STMT_DECLARATION) {
        write_decl(w, key, stmt->decl);
    } else if (has_plain_parts(stmt)) {
        write_open(w, key, label_of_statement(stmt->kind), stmt->span);
        write_parts(w, stmt);
        write_close(w);
    } else {
        write_other(w, key, stmt->span);
    }
}
