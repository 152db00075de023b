/* The closure of a `__device__` lambda that host code has written and made; parser/pieces/lambdas.h tells the story.
 * Device code only calls and copies such a closure, so all that we need of each capture is its type. */
#include "sema/cxx/lambda/closure.h"

#include "parser/pieces/lambdas.h"
#include "sema/constant/constant.h"
#include "sema/expr/expr.h"
#include "sema/names/lookup.h"
#include "sema/node.h"

/* The items of `name = {(type *)0, is_constant, value}`. */
enum { ITEM_POINTER, ITEM_IS_CONSTANT, ITEM_VALUE };

bool lifted_is_here(const Sema *s) {
    const Record *record = s->at.scope->record;
    return record && record->name && strncmp(record->name, LIFTED_LAMBDA_PREFIX, strlen(LIFTED_LAMBDA_PREFIX)) == 0;
}

/* With its value, the body can use the host's `const int N = 4;` as the length of an array. */
static const StaticData *constant_of(Sema *s, AstExprVec items, const Type *type) {
    const char *what = "a capture's description";
    bool is_number = type_is_integer(type) || type->kind == TYPE_FLOAT || type->kind == TYPE_DOUBLE;
    if (!is_number || constant_integer(s, items.items[ITEM_IS_CONSTANT], what)->integer == 0)
        return NULL;
    const Expr *value = constant_integer(s, items.items[ITEM_VALUE], what);
    if (type_is_integer(type))
        return constant_data(s, node_integer(s, type, value->integer, value->span), what);
    double real;
    memcpy(&real, &value->integer, sizeof real);
    return constant_data(s, node_floating(s, type, real, value->span), what);
}

/* The lambda stood in a method, whose class lay between it and the namespace. We put that back, just outside the scope
 * that has the host's types. */
static void enter_class(Sema *s, Closure *closure, const Type *object, Span span) {
    if (!type_is_complete(object)) {
        if (!type_is_poison(object))
            sema_error(s, span, "the lambda captures 'this', but device code does not know '%s'",
                       sema_spell(s, object));
        return;
    }
    Scope *types = scope_new(s, SCOPE_BLOCK, object->record->scope);
    types->names = scope_enclosing(s->at.scope, SCOPE_TEMPLATE)->names;
    closure->scope->parent = types;
}

void lifted_check_captures(Sema *s, Closure *closure) {
    closure->scope->parent = s->at.scope->parent; // so that no message names the template
    for (size_t i = 0; i < closure->ast->captures.count; i++) {
        const AstCapture *ast = &closure->ast->captures.items[i];
        AstExprVec items = ast->initializer->items;
        const Type *pointer = expr_check(s, items.items[ITEM_POINTER])->type;
        const Type *type = type_is_poison(pointer) ? pointer : pointer->base;
        Capture described = {.mode = CAPTURE_BY_COPY, .type = type, .span = ast->span, .is_needed = true};

        if (strcmp(lookup_last_part(ast->name)->identifier, LIFTED_THIS) != 0) {
            Variable *variable = written_declare(s, closure, ast, type);
            variable->constant = constant_of(s, items, type);
            described.variable = variable;
        } else {
            if (type_is_pointer(type)) {
                described.mode = CAPTURE_BY_REFERENCE;
                described.type = type->base;
            }
            enter_class(s, closure, described.type, ast->span);
        }
        capture_add(s, closure, described);
    }
}
