/* Jumps. A `switch` is one too: its cases are labels, which may stand anywhere in its body. */
#include "sema/stmt/jump.h"

#include "sema/constant/constant.h"
#include "sema/decl/function.h"
#include "sema/expr/convert.h"
#include "sema/node.h"
#include "sema/stmt.h"

typedef struct NamedLabel {
    Label *label;
    Span span; // of its definition, or else of the first `goto`
    bool is_defined;
} NamedLabel;

static Label *new_label(Sema *s, const char *name) {
    Label *label = arena_alloc(s->arena, sizeof *label);
    label->name = name;
    label->index = s->at.body->function->label_count++;
    return label;
}

static void add_label(Sema *s, Label *label, Span span, StmtVec *out) {
    Stmt *stmt = stmt_add(s, out, STMT_LABEL, span, NULL);
    stmt->label = label;
}

/* ---- goto, break and continue ---- */

/* A label is the one name in C that may be used before it is declared, so whichever comes first makes it. */
static NamedLabel *named_label(Sema *s, const AstStmt *ast) {
    Body *body = s->at.body;
    NamedLabel *named = map_get(&body->labels, ast->label);
    if (named)
        return named;
    named = arena_alloc(s->arena, sizeof *named);
    named->label = new_label(s, ast->label);
    named->span = ast->span;
    map_put(s->arena, &body->labels, ast->label, named);
    VEC_PUSH(s->arena, &body->named_labels, named);
    return named;
}

void jump_check_label(Sema *s, const AstStmt *ast, StmtVec *out) {
    NamedLabel *named = named_label(s, ast);
    if (named->is_defined) {
        sema_error(s, ast->span, "the label '%s' is defined twice", ast->label);
        sema_note(s, named->span, "the earlier one is here");
    }
    named->is_defined = true;
    named->span = ast->span;
    add_label(s, named->label, ast->span, out);
    stmt_check(s, ast->body, out);
}

void jump_check_labels_defined(Sema *s) {
    const Body *body = s->at.body;
    if (body->has_unparsed)
        return;
    for (size_t i = 0; i < body->named_labels.count; i++) {
        const NamedLabel *named = body->named_labels.items[i];
        if (!named->is_defined)
            sema_error(s, named->span, "there is no label '%s' in this function", named->label->name);
    }
}

void jump_check_goto(Sema *s, const AstStmt *ast, StmtVec *out) {
    s->at.body->function->source->has_goto = true;
    Stmt *stmt = stmt_add(s, out, STMT_GOTO, ast->span, NULL);
    stmt->label = named_label(s, ast)->label;
}

void jump_check_break(Sema *s, const AstStmt *ast, StmtVec *out) {
    if (!s->at.body->in_loop && !s->at.body->innermost_switch)
        sema_error(s, ast->span, "'break' is not within a loop or a 'switch'");
    stmt_add(s, out, STMT_BREAK, ast->span, NULL);
}

void jump_check_continue(Sema *s, const AstStmt *ast, StmtVec *out) {
    if (!s->at.body->in_loop)
        sema_error(s, ast->span, "'continue' is not within a loop");
    stmt_add(s, out, STMT_CONTINUE, ast->span, NULL);
}

/* ---- switch ---- */

void jump_check_switch(Sema *s, const AstStmt *ast, StmtVec *out) {
    Expr *tested = stmt_check_tested(s, ast, out);
    Expr *value = convert_to_integer(s, tested);
    if (!type_is_integer(value->type) && !node_is_poison(value))
        value = node_error(s, value->span, "a 'switch' needs an integer, not '%s'", sema_spell(s, value->type));
    Stmt *stmt = stmt_add(s, out, STMT_SWITCH, ast->span, convert_promote(s, value));

    // C11 6.8.4.2p5: each case is converted to the promoted type. Those of an `enum class` must be of that enum.
    Body *body = s->at.body;
    Body outer = *body;
    body->switch_type = value->type;
    if (type_is_arithmetic(value->type))
        body->switch_type = convert_promoted_type(value);
    body->innermost_switch = stmt;
    body->cases = (Map){0};

    stmt->body = stmt_check_block(s, ast->body);

    body->innermost_switch = outer.innermost_switch;
    body->switch_type = outer.switch_type;
    body->cases = outer.cases;
}

static void add_case(Sema *s, const AstExpr *ast, Label *label) {
    Body *body = s->at.body;
    Expr *written = constant_integer(s, ast, "a case's value");
    Expr *converted = convert_implicitly(s, written, body->switch_type, "a case");
    Expr *value = constant_require(s, converted, "a case's value");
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

void jump_check_case(Sema *s, const AstStmt *ast, StmtVec *out) {
    Stmt *owner = s->at.body->innermost_switch;
    Label *label = new_label(s, NULL);
    add_label(s, label, ast->span, out);
    if (!owner)
        sema_error(s, ast->span, "'%s' is not within a 'switch'", ast->value ? "case" : "default");
    else if (ast->value)
        add_case(s, ast->value, label);
    else if (owner->label)
        sema_error(s, ast->span, "this 'switch' already has a 'default'");
    else
        owner->label = label;
    stmt_check(s, ast->body, out);
}
