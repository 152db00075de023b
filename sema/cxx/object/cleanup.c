/* [stmt.jump]p2: however control leaves a scope, the variables made in it are destroyed, the last one first.
 *
 * This pass walks a finished body with the list of what is alive at each point, and writes the calls out: at the end of
 * each block, and before each jump for all that is alive where it starts but not where it lands.
 *
 *     { A a; if (c) break; B b; }    becomes    { A a; if (c) { a.~A(); break; } B b; b.~B(); a.~A(); }
 *
 * So codegen never hears of a destructor. It only sees calls. */
#include "sema/cxx/class/internal.h"
#include "sema/cxx/object.h"
#include "sema/cxx/object/temporary.h"
#include "sema/expr/convert.h"
#include "sema/expr/match.h"
#include "sema/node.h"
#include "sema/stmt.h"

/* Something that must be destroyed. The lists of all points share their tails, and so form a tree. */
typedef struct Alive {
    Expr *cleanup;
    const Variable *variable; // the one that it is, or that it belongs to; NULL for a destructor's members
    bool is_variable;
    const struct Alive *older;
} Alive;

/* A `goto` may come before its label, so it waits for the end of the walk. */
typedef struct Goto {
    Stmt *stmt;
    const Alive *alive;
} Goto;

typedef struct Pass {
    Sema *s;
    Function *function;
    const Alive *alive;
    const Alive *at_break, *at_continue, *at_switch;
    const Alive **at_label; // by Label.index
    VEC(Goto) gotos;
} Pass;

static void walk(Pass *p, Stmt *stmt);

static void begin_life(Pass *p, Expr *cleanup, const Variable *variable, bool is_variable) {
    Alive alive = {cleanup, variable, is_variable, p->alive};
    p->alive = arena_copy(p->s->arena, &alive, sizeof alive);
}

/* Destroys what is alive `from` one point and not at another, but for `spared`. NULL if there is nothing. */
static Expr *cleanups_between(Sema *s, const Alive *from, const Alive *to, const Variable *spared) {
    Expr *all = NULL;
    for (; from != to; from = from->older)
        if (!from->is_variable || from->variable != spared)
            all = all ? node_comma(s, all, from->cleanup) : from->cleanup;
    return all;
}

/* Turns `stmt` into a block that evaluates `cleanup` first. */
static void precede_with(Sema *s, Stmt *stmt, Expr *cleanup) {
    if (!cleanup)
        return;
    Stmt *original = arena_copy(s->arena, stmt, sizeof *stmt);
    *stmt = (Stmt){.kind = STMT_BLOCK, .span = original->span};
    stmt_add(s, &stmt->statements, STMT_EXPRESSION, original->span, cleanup);
    VEC_PUSH(s->arena, &stmt->statements, original);
}

/* ---- Scopes ---- */

static void end_block(Pass *p, Stmt *block, const Alive *at_start) {
    Expr *cleanup = cleanups_between(p->s, p->alive, at_start, NULL);
    if (cleanup)
        stmt_add(p->s, &block->statements, STMT_EXPRESSION, cleanup->span, cleanup);
    p->alive = at_start;
}

static void walk_block(Pass *p, Stmt *block) {
    const Alive *at_start = p->alive;
    for (size_t i = 0; i < block->statements.count; i++)
        walk(p, block->statements.items[i]);
    end_block(p, block, at_start);
}

static void walk_declaration(Pass *p, Stmt *stmt) {
    Variable *variable = stmt->variable;
    Expr *extended = NULL;
    if (stmt->value)
        stmt->value = temporary_end_initializer(p->s, stmt->value, &extended);
    if (extended)
        begin_life(p, extended, variable, false);
    if (type_needs_destruction(variable->type))
        begin_life(p, class_destroy(p->s, node_variable(p->s, variable, stmt->span)), variable, true);
}

static void walk_loop(Pass *p, Stmt *loop) {
    Pass outside = *p;
    if (loop->value)
        loop->value = temporary_end_value(p->s, loop->value);
    if (loop->step)
        loop->step = temporary_end_discarded(p->s, loop->step);
    p->at_break = p->alive;
    p->at_continue = p->alive;
    walk(p, loop->body);
    p->at_break = outside.at_break;
    p->at_continue = outside.at_continue;
}

static void walk_switch(Pass *p, Stmt *stmt) {
    Pass outside = *p;
    stmt->value = temporary_end_value(p->s, stmt->value);
    p->at_break = p->alive;
    p->at_switch = p->alive;
    walk(p, stmt->body);
    p->at_break = outside.at_break;
    p->at_switch = outside.at_switch;
}

/* ---- Jumps ---- */

/* [stmt.dcl]p3: a jump may not bring into scope what it has not made, since that would be destroyed all the same. */
static bool check_lands_safely(Sema *s, const Alive *from, const Alive *to, Span span) {
    for (; from != to; from = from->older) {
        if (from)
            continue;
        const char *name = to->variable->name ? to->variable->name : "a variable";
        sema_error(s, span, "this jump skips the initialisation of '%s', which has a destructor; put that in braces",
                   name);
        sema_note(s, to->variable->span, "'%s' is declared here", name);
        return false;
    }
    return true;
}

static void walk_label(Pass *p, const Stmt *stmt) {
    p->at_label[stmt->label->index] = p->alive;
    if (!stmt->label->name) // a case
        check_lands_safely(p->s, p->at_switch, p->alive, stmt->span);
}

static void finish_goto(Pass *p, Goto jump) {
    const Alive *target = p->at_label[jump.stmt->label->index];
    if (check_lands_safely(p->s, jump.alive, target, jump.stmt->span))
        precede_with(p->s, jump.stmt, cleanups_between(p->s, jump.alive, target, NULL));
}

/* [stmt.return]p3: the result is made first, then its temporaries end, and then the locals. */
static void walk_return(Pass *p, Stmt *stmt) {
    const Variable *named_result = p->function->named_result;
    if (named_result) {
        stmt->elided = stmt->value;
        stmt->value = NULL;
    }
    Expr *cleanup = cleanups_between(p->s, p->alive, NULL, named_result);
    if (!stmt->value) {
        precede_with(p->s, stmt, cleanup);
        return;
    }
    stmt->value = temporary_end_value(p->s, stmt->value);
    if (cleanup)
        stmt->value = temporary_clean_up_after(p->s, stmt->value, cleanup);
}

static void walk(Pass *p, Stmt *stmt) {
    Sema *s = p->s;
    switch (stmt->kind) {
    case STMT_BLOCK: walk_block(p, stmt); return;
    case STMT_EXPRESSION: stmt->value = temporary_end_discarded(s, stmt->value); return;
    case STMT_DECLARE: walk_declaration(p, stmt); return;
    case STMT_IF:
        stmt->value = temporary_end_value(s, stmt->value);
        walk(p, stmt->body);
        if (stmt->otherwise)
            walk(p, stmt->otherwise);
        return;
    case STMT_LOOP: walk_loop(p, stmt); return;
    case STMT_SWITCH: walk_switch(p, stmt); return;
    case STMT_LABEL: walk_label(p, stmt); return;
    case STMT_GOTO: VEC_PUSH(s->arena, &p->gotos, (Goto){stmt, p->alive}); return;
    case STMT_BREAK: precede_with(s, stmt, cleanups_between(s, p->alive, p->at_break, NULL)); return;
    case STMT_CONTINUE: precede_with(s, stmt, cleanups_between(s, p->alive, p->at_continue, NULL)); return;
    case STMT_RETURN: walk_return(p, stmt); return;
    }
}

/* ---- Returning a local ---- */

/* It must move from the `local` itself, and not from what a conversion function makes of it. */
static bool calls_moving_constructor(const Expr *made, const Type *local) {
    if (made->kind != EXPR_CONSTRUCT)
        return made->kind == EXPR_LOAD && match_is_reference_related(made->type, local); // a trivial one
    const TypeVec *parameters = &made->function->type->parameters;
    if (parameters->count == 0 || !parameters->items[0]->is_rvalue)
        return false;
    return match_is_reference_related(parameters->items[0]->base, local);
}

/* [class.copy.elision]p3: it is about to end, so it is taken for an rvalue, if a constructor then moves from it. */
Expr *object_return_local(Sema *s, Expr *local, const Type *result) {
    Expr *expiring = node_copy(s, local);
    expiring->is_expiring = true;

    Trap trap = {0};
    Trap *outer = s->at.trap;
    s->at.trap = &trap;
    const Expr *trial = convert_implicitly(s, expiring, result, "a 'return'");
    s->at.trap = outer;
    bool is_moved = !trap.message && calls_moving_constructor(trial, local->type);
    return convert_implicitly(s, is_moved ? expiring : local, result, "a 'return'");
}

/* What a first look at the body finds. */
typedef struct Survey {
    Visitor visitor;
    bool has_destructor;
    size_t return_count;
    Variable *returned; // the local that every `return` so far names, or NULL
} Survey;

static bool survey_statement(Visitor *visitor, const Stmt *stmt) {
    Survey *survey = (Survey *)visitor;
    if (stmt->kind == STMT_DECLARE)
        survey->has_destructor |= type_needs_destruction(stmt->variable->type);
    if (stmt->kind == STMT_RETURN) {
        bool agrees = survey->return_count == 0 || survey->returned == stmt->returned;
        survey->returned = agrees ? stmt->returned : NULL;
        survey->return_count++;
    }
    return true;
}

static bool survey_expression(Visitor *visitor, const Expr *e) {
    if (!e->is_place && type_needs_destruction(e->type))
        ((Survey *)visitor)->has_destructor = true;
    return true;
}

static bool is_in_outermost_block(const Function *function, const Variable *local) {
    const StmtVec *statements = &function->body->statements;
    for (size_t i = 0; i < statements->count; i++)
        if (statements->items[i]->kind == STMT_DECLARE && statements->items[i]->variable == local)
            return true;
    return false;
}

/* p1.1, the named return value optimisation: a local that is all that a function returns lives where the caller wants
 * the result. The standard only allows this, so it is done just where nvcc does it. */
static bool can_be_named_result(const Function *function, const Variable *local) {
    const Type *result = function->type->base;
    if (!local || result->kind != TYPE_RECORD || !is_in_outermost_block(function, local))
        return false;
    bool is_alike = local->type->record == result->record && local->alignment == type_alignment(result);
    return is_alike && result->record->is_pinned;
}

void object_add_cleanups(Sema *s, Function *function) {
    Survey survey = {.visitor = {survey_statement, survey_expression}};
    program_visit_stmt(&survey.visitor, function->body);
    if (can_be_named_result(function, survey.returned))
        function->named_result = survey.returned;
    Expr *members = function->source->method.kind == METHOD_DESTRUCTOR ? destroy_parts(s) : NULL;
    if (!survey.has_destructor && !function->named_result && !members)
        return;

    Pass p = {.s = s, .function = function};
    p.at_label = arena_alloc_array(s->arena, function->label_count, sizeof *p.at_label);
    if (members) // they go however the destructor's body is left
        begin_life(&p, members, NULL, false);
    walk_block(&p, function->body);
    end_block(&p, function->body, NULL);
    for (size_t i = 0; i < p.gotos.count; i++)
        finish_goto(&p, p.gotos.items[i]);
}
