/* Statements. One of the AST may give several of the typed tree, or none, so each is added to a list. */
#include "sema/stmt.h"

#include "sema/body.h"
#include "sema/class.h"
#include "sema/constant.h"
#include "sema/convert.h"
#include "sema/decl.h"
#include "sema/declarator.h"
#include "sema/deduce.h"
#include "sema/expr.h"
#include "sema/function.h"
#include "sema/init.h"
#include "sema/lookup.h"
#include "sema/node.h"
#include "sema/variable.h"

typedef struct NamedLabel {
    Label *label;
    Span span; // of its definition, or else of the first `goto`
    bool is_defined;
} NamedLabel;

static void check(Sema *s, const AstStmt *ast, StmtVec *out);

static Stmt *add(Sema *s, StmtVec *out, StmtKind kind, Span span, Expr *value) {
    Stmt *stmt = node_statement(s, kind, span, value);
    VEC_PUSH(s->arena, out, stmt);
    return stmt;
}

static void check_contents(Sema *s, const AstStmt *ast, StmtVec *out) {
    if (ast->kind != AST_STMT_BLOCK)
        check(s, ast, out);
    for (size_t i = 0; ast->kind == AST_STMT_BLOCK && i < ast->statements.count; i++)
        check(s, ast->statements.items[i], out);
}

/* A block, or the body of an `if` or a loop, which has a scope of its own even without braces. */
static Stmt *check_block(Sema *s, const AstStmt *ast) {
    Stmt *block = node_statement(s, STMT_BLOCK, ast->span, NULL);
    scope_open(s);
    check_contents(s, ast, &block->statements);
    scope_close(s);
    return block;
}

/* What is tested: an expression, or the variable of `if (int n = f())`. */
static Expr *check_tested(Sema *s, const AstStmt *ast, StmtVec *out) {
    if (!ast->decl)
        return expr_check(s, ast->value);
    decl_check(s, ast->decl, out);
    const AstName *name =
        ast->decl->declarators.count ? ast_declarator_name(ast->decl->declarators.items[0].declarator) : NULL;
    SymbolVec found = name ? lookup_name(s, name) : (SymbolVec){0};
    return found.count ? expr_of_symbols(s, name, found) : node_poison(s, ast->span);
}

static void check_if(Sema *s, const AstStmt *ast, StmtVec *out) {
    Expr *condition = convert_to_bool(s, check_tested(s, ast, out));
    if (ast->is_constexpr) { // the other branch is not even checked, so a template may have nonsense there
        condition = constant_require(s, condition, "the condition of 'if constexpr'");
        const AstStmt *taken = node_is_poison(condition) ? NULL : condition->integer ? ast->body : ast->otherwise;
        Stmt *block = taken ? check_block(s, taken) : NULL;
        if (block)
            VEC_PUSH(s->arena, out, block);
        return;
    }
    Stmt *stmt = add(s, out, STMT_IF, ast->span, condition);
    stmt->body = check_block(s, ast->body);
    stmt->otherwise = ast->otherwise ? check_block(s, ast->otherwise) : NULL;
}

/* ---- Loops ---- */

/* The loop's body is `first`, and then what was written. */
static void check_loop_body(Sema *s, Stmt *loop, StmtVec first, const AstStmt *ast) {
    bool was_in_loop = s->at.body->in_loop;
    s->at.body->in_loop = true;
    loop->body = check_block(s, ast);
    s->at.body->in_loop = was_in_loop;
    if (first.count) {
        VEC_PUSH(s->arena, &first, loop->body);
        loop->body = node_statement(s, STMT_BLOCK, ast->span, NULL);
        loop->body->statements = first;
    }
}

static void check_loop(Sema *s, const AstStmt *ast, StmtVec *out) {
    Stmt *loop = add(s, out, STMT_LOOP, ast->span, NULL);
    StmtVec first = {0};
    loop->tests_last = ast->kind == AST_STMT_DO;
    if (loop->tests_last)
        check_loop_body(s, loop, first, ast->body);
    if (ast->value || ast->decl)
        loop->value = convert_to_bool(s, check_tested(s, ast, &first));
    if (ast->decl) { // `while (int n = f()) body` is `for (;;) { int n = f(); if (n) {} else break; body }`
        Stmt *test = add(s, &first, STMT_IF, ast->decl->span, loop->value);
        test->body = node_statement(s, STMT_BLOCK, test->span, NULL);
        test->otherwise = node_statement(s, STMT_BREAK, test->span, NULL);
        loop->value = NULL;
    }
    loop->step = ast->step ? expr_check(s, ast->step) : NULL;
    if (!loop->tests_last)
        check_loop_body(s, loop, first, ast->body);
}

static Expr *add_hidden(Sema *s, StmtVec *out, Expr *value) {
    Variable *variable = body_add_local(s, NULL, value->type, value->span);
    add(s, out, STMT_DECLARE, value->span, value)->variable = variable;
    return node_variable(s, variable, value->span);
}

/* `for (T x : a) body` is `E *p = a; for (long i = 0; i < N; i = i + 1) { T x = p[i]; body }`. */
static void check_range_loop(Sema *s, const AstStmt *ast, StmtVec *out) {
    Span span = ast->value->span;
    Expr *array = ast->value->kind == AST_EXPR_BRACES ? NULL : expr_check(s, ast->value);
    Expr *element = NULL, *index = NULL;
    const Type *count = type_basic(TYPE_LONG);
    if (array && array->type->kind == TYPE_ARRAY && array->type->length) {
        Expr *pointer = add_hidden(s, out, convert_to_value(s, array));
        index = add_hidden(s, out, node_integer(s, count, 0, span));
        element = node_index(s, node_load(s, pointer), node_load(s, index), span);
    } else if (!array || array->type->kind == TYPE_RECORD) {
        sema_unsupported(s, span, "a range 'for' over anything but an array is not supported");
    } else if (!node_is_poison(array)) {
        sema_error(s, span, "a range 'for' needs an array of known size, not '%s'", sema_spell(s, array->type));
    }
    Stmt *loop = add(s, out, STMT_LOOP, ast->span, NULL);
    if (index) {
        loop->value = node_binary(s, BINARY_SINT_LESS, type_basic(TYPE_BOOL), node_load(s, index),
                                  node_integer(s, count, array->type->length, span));
        Expr *next = node_binary(s, BINARY_SINT_ADD, count, node_load(s, index), node_integer(s, count, 1, span));
        loop->step = node_assign(s, index, next, span);
    }
    StmtVec first = {0};
    if (ast->decl->declarators.count)
        variable_declare_from(s, ast->decl, element ? element : node_poison(s, span), &first);
    check_loop_body(s, loop, first, ast->body);
}

/* As under nvcc, a pragma that makes no sense is ignored. */
static void check_unroll(Sema *s, const AstStmt *ast, StmtVec *out) {
    Trap trap = {0}, *outer = s->at.trap;
    s->at.trap = &trap;
    const Expr *count = ast->value ? constant_integer(s, ast->value, "the count") : NULL;
    s->at.trap = outer;
    size_t before = out->count;
    check(s, ast->body, out);
    Stmt *loop = out->count > before ? out->items[out->count - 1] : NULL;
    if (!loop || loop->kind != STMT_LOOP || trap.message ||
        (count && (count->integer == 0 || count->integer > INT32_MAX)))
        return;
    loop->unrolling = count ? UNROLL_BY_COUNT : UNROLL_FULLY;
    loop->unroll_count = count ? (uint32_t)count->integer : 0;
}

/* ---- Jumps ---- */

static Label *new_label(Sema *s, const char *name) {
    Label *label = arena_alloc(s->arena, sizeof *label);
    *label = (Label){name, s->at.body->function->label_count++};
    return label;
}

static NamedLabel *named_label(Sema *s, const AstStmt *ast) {
    Body *body = s->at.body;
    NamedLabel *named = map_get(&body->labels, ast->label);
    if (!named) {
        named = arena_alloc(s->arena, sizeof *named);
        *named = (NamedLabel){.label = new_label(s, ast->label), .span = ast->span};
        map_put(s->arena, &body->labels, ast->label, named);
        VEC_PUSH(s->arena, &body->named_labels, named);
    }
    return named;
}

static void check_label(Sema *s, const AstStmt *ast, StmtVec *out) {
    NamedLabel *named = named_label(s, ast);
    if (named->is_defined) {
        sema_error(s, ast->span, "the label '%s' is defined twice", ast->label);
        sema_note(s, named->span, "the earlier one is here");
    }
    named->is_defined = true;
    named->span = ast->span;
    add(s, out, STMT_LABEL, ast->span, NULL)->label = named->label;
}

static void check_switch(Sema *s, const AstStmt *ast, StmtVec *out) {
    Expr *value = class_operand(s, check_tested(s, ast, out));
    if (!type_is_integer(value->type) && !node_is_poison(value))
        value = node_error(s, value->span, "a 'switch' needs an integer, not '%s'", sema_spell(s, value->type));
    Body *body = s->at.body, outer = *body;
    body->switch_type = type_is_arithmetic(value->type) ? convert_promoted_type(value) : value->type;
    body->innermost_switch = add(s, out, STMT_SWITCH, ast->span, convert_promote(s, value));
    body->cases = (Map){0};
    Stmt *stmt = body->innermost_switch;
    stmt->body = check_block(s, ast->body);
    body->innermost_switch = outer.innermost_switch;
    body->switch_type = outer.switch_type;
    body->cases = outer.cases;
}

static void add_case(Sema *s, const AstExpr *ast, Label *label) {
    Body *body = s->at.body;
    Expr *value = constant_integer(s, ast, "a case's value");
    value = constant_require(s, convert_implicitly(s, value, body->switch_type, "a case"), "a case's value");
    if (node_is_poison(value))
        return;
    const char *key = (const char *)&value->integer;
    const Expr *earlier = map_get_bytes(&body->cases, key, sizeof value->integer);
    if (earlier) {
        sema_error(s, ast->span, "this 'switch' already has a case for %lld", (long long)value->integer);
        sema_note(s, earlier->span, "the earlier case is here");
    }
    map_put_bytes(s->arena, &body->cases, key, sizeof value->integer, value);
    VEC_PUSH(s->arena, &body->innermost_switch->cases, (Case){value->integer, label, ast->span});
}

static void check_case(Sema *s, const AstStmt *ast, StmtVec *out) {
    Stmt *owner = s->at.body->innermost_switch;
    Label *label = new_label(s, NULL);
    add(s, out, STMT_LABEL, ast->span, NULL)->label = label;
    if (!owner)
        sema_error(s, ast->span, "'%s' is not within a 'switch'", ast->value ? "case" : "default");
    else if (ast->value)
        add_case(s, ast->value, label);
    else if (owner->label)
        sema_error(s, ast->span, "this 'switch' already has a 'default'");
    else
        owner->label = label;
}

void stmt_set_result(Sema *s, const Type *result) {
    Type type = *s->at.body->function->type;
    type.base = result;
    s->at.body->function->type = type_make(s->c, type);
}

static Expr *returned_value(Sema *s, const AstStmt *ast) {
    Function *function = s->at.body->function;
    const Type *result = function->type->base;
    if (!ast->value) {
        if (result->kind != TYPE_VOID && !type_is_poison(result) && !declarator_is_dependent(result))
            sema_warning(s, WARNING_RETURN_TYPE, ast->span, "'%s' should return a value of type '%s' here",
                         function->source_name, sema_spell(s, result));
        return NULL;
    }
    if (ast->value->kind == AST_EXPR_BRACES && result->kind != TYPE_VOID && !declarator_is_dependent(result))
        return init_braces(s, result, ast->value);
    Expr *value = expr_check(s, ast->value);
    if (declarator_is_dependent(result)) {
        result = deduce_auto(s, result, value);
        stmt_set_result(s, result);
    }
    if (result->kind == TYPE_RECORD && value->kind == EXPR_VARIABLE && value->variable->space == SPACE_LOCAL)
        value->is_expiring = true; // [class.copy.elision]: a local that is returned is moved from
    if (result->kind != TYPE_VOID)
        return convert_implicitly(s, value, result, "a 'return'");
    if (value->type->kind == TYPE_VOID || node_is_poison(value))
        return value;
    return node_error(s, value->span, "%s '%s' cannot return a value",
                      function->is_kernel ? "the kernel" : "the void function", function->source_name);
}

/* ---- Dispatch ---- */

/* A statement with parentheses, whose declarations last until its end. */
static void check_with_header(Sema *s, const AstStmt *ast, StmtVec *out,
                              void (*check_rest)(Sema *s, const AstStmt *ast, StmtVec *out)) {
    scope_open(s);
    if (ast->init)
        check(s, ast->init, out);
    check_rest(s, ast, out);
    scope_close(s);
}

static void check_kind(Sema *s, const AstStmt *ast, StmtVec *out) {
    switch (ast->kind) {
    case AST_STMT_EMPTY: return;
    case AST_STMT_BLOCK: {
        Stmt *block = check_block(s, ast);
        VEC_PUSH(s->arena, out, block);
        return;
    }
    case AST_STMT_EXPRESSION: add(s, out, STMT_EXPRESSION, ast->span, expr_check(s, ast->value)); return;
    case AST_STMT_DECLARATION: decl_check(s, ast->decl, out); return;
    case AST_STMT_IF: check_with_header(s, ast, out, check_if); return;
    case AST_STMT_SWITCH: check_with_header(s, ast, out, check_switch); return;
    case AST_STMT_WHILE:
    case AST_STMT_DO:
    case AST_STMT_FOR: check_with_header(s, ast, out, check_loop); return;
    case AST_STMT_RANGE_FOR: check_with_header(s, ast, out, check_range_loop); return;
    case AST_STMT_UNROLL: check_unroll(s, ast, out); return;
    case AST_STMT_CASE:
    case AST_STMT_DEFAULT:
        check_case(s, ast, out);
        check(s, ast->body, out);
        return;
    case AST_STMT_LABEL:
        check_label(s, ast, out);
        check(s, ast->body, out);
        return;
    case AST_STMT_GOTO:
        s->at.body->function->source->has_goto = true;
        add(s, out, STMT_GOTO, ast->span, NULL)->label = named_label(s, ast)->label;
        return;
    case AST_STMT_BREAK:
        if (!s->at.body->in_loop && !s->at.body->innermost_switch)
            sema_error(s, ast->span, "'break' is not within a loop or a 'switch'");
        add(s, out, STMT_BREAK, ast->span, NULL);
        return;
    case AST_STMT_CONTINUE:
        if (!s->at.body->in_loop)
            sema_error(s, ast->span, "'continue' is not within a loop");
        add(s, out, STMT_CONTINUE, ast->span, NULL);
        return;
    case AST_STMT_RETURN: add(s, out, STMT_RETURN, ast->span, returned_value(s, ast)); return;
    case AST_STMT_ERROR:
        s->at.body->has_unparsed = true;
        sema_fail_silently(s);
        return;
    }
}

static void check(Sema *s, const AstStmt *ast, StmtVec *out) {
    if (!sema_nest(s, ast->span))
        return;
    check_kind(s, ast, out);
    s->nesting--;
}

void stmt_check_body(Sema *s, const AstStmt *body, StmtVec *out) {
    check_contents(s, body, out);
    for (size_t i = 0; i < s->at.body->named_labels.count; i++) {
        const NamedLabel *named = s->at.body->named_labels.items[i];
        if (!named->is_defined && !s->at.body->has_unparsed)
            sema_error(s, named->span, "there is no label '%s' in this function", named->label->name);
    }
}
