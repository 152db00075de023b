/* The checker: finds the declaration of each name and the type of each expression, and refuses what has none.
 * It also writes each conversion that C implies into the tree, so that lower.c has nothing to decide. */
#include "tree.h"

#include <string.h>

/* The symbol table is a stack of declarations, linked by `below`. To leave a scope is to pop what it declared. */
static Node *top;
static Node *below_scope; // the first one that is not of the innermost scope

/* The innermost declaration of `name` above `end`, or NULL. */
static Node *find(const char *name, const Node *end) {
    for (Node *declaration = top; declaration != end; declaration = declaration->below)
        if (strcmp(declaration->name, name) == 0)
            return declaration;
    return NULL;
}

static void declare(Node *declaration) {
    if (find(declaration->name, below_scope))
        fail(declaration->line, "'%s' is already declared in this scope", declaration->name);
    declaration->below = top;
    top = declaration;
}

/* ---- Types ---- */

static bool is_number(Type type) {
    return type.kind != TYPE_VOID && type.kind != TYPE_POINTER;
}

/* The integer promotions: what is narrower than an int becomes one before any arithmetic. */
static Type promoted(Type type) {
    return type.bits < 32 ? TYPE(INTEGER, 32, true) : type;
}

/* The usual arithmetic conversions: floating beats integer, then wider beats narrower, then unsigned beats signed. */
static Type common_type(Type a, Type b) {
    a = promoted(a);
    b = promoted(b);
    if (a.kind != b.kind)
        return a.kind == TYPE_FLOATING ? a : b;
    if (a.bits != b.bits)
        return a.bits > b.bits ? a : b;
    return a.is_signed ? b : a;
}

static Node *convert(Node *value, Type type) {
    if (!is_number(value->type) || !is_number(type))
        fail(value->line, "expected a number here");
    return new_node((Node){NODE_CONVERT, value->line, type, .left = value});
}

/* ---- Expressions. Each of these returns the type of its node, whose operands have been checked. ---- */

static Type check_name(Node *node) {
    node->declaration = find(node->name, NULL);
    if (!node->declaration || node->declaration->kind != NODE_VARIABLE)
        fail(node->line, "there is no variable named '%s'", node->name);
    return node->declaration->type;
}

static Type check_special(const Node *node) {
    if (find(node->name, NULL) || !special_register(node->name) || strcmp(node->member, "x") != 0)
        fail(node->line, "there is no '%s.%s'", node->name, node->member);
    return TYPE(INTEGER, 32, false);
}

static Type check_index(Node *node) {
    if (node->left->type.kind != TYPE_POINTER)
        fail(node->line, "only a pointer can have a subscript");
    if (node->right->type.kind == TYPE_FLOATING)
        fail(node->line, "a subscript must be an integer");
    node->right = convert(node->right, TYPE(INTEGER, 64, true)); // an address has 64 bits
    return *node->left->type.target;
}

static Type check_binary(Node *node) {
    Type common = common_type(node->left->type, node->right->type);
    node->left = convert(node->left, common);
    node->right = convert(node->right, common);
    if (node->op == OP_REMAINDER && common.kind == TYPE_FLOATING)
        fail(node->line, "'%%' needs two integers");
    return node->op >= OP_LESS ? TYPE(BOOL, 1, false) : common;
}

/* ---- Statements ---- */

/* Only an lvalue can be assigned to: an expression that has an address. */
static void check_assignment(Node *node) {
    if (node->left->kind != NODE_NAME && node->left->kind != NODE_INDEX)
        fail(node->line, "only a variable or an element can be assigned to");
    if (node->left->type.is_const)
        fail(node->line, "what is const cannot be assigned to");
    node->right = convert(node->right, node->left->type);
}

static void check_variable(Node *variable, bool is_parameter) {
    Type type = variable->type;
    if (!is_number(type.target ? *type.target : type))
        fail(variable->line, "'%s' cannot be void", variable->name);
    if (type.is_const && !variable->left && !is_parameter)
        fail(variable->line, "'%s' is const, so it needs a value", variable->name);
    declare(variable); // first, since a name is in scope within its own initializer
    check(variable->left);
    if (variable->left)
        variable->left = convert(variable->left, type);
}

/* A kernel's parameters and the outermost variables of its body share one scope. */
static void check_scope(Node *parameters, Node *statements) {
    Node *below_outer_scope = below_scope;
    below_scope = top;
    for (Node *parameter = parameters; parameter; parameter = parameter->next)
        check_variable(parameter, true);
    check(statements);
    top = below_scope;
    below_scope = below_outer_scope;
}

static void check_kernel(Node *kernel) {
    if (kernel->type.kind != TYPE_VOID)
        fail(kernel->line, "a kernel must return void");
    declare(kernel);
    check_scope(kernel->left, kernel->body->body);
}

static void check_node(Node *node) {
    if (node->kind != NODE_VARIABLE && node->kind != NODE_KERNEL) { // types flow up, so operands come first
        check(node->left);
        check(node->right);
    }
    switch (node->kind) {
    case NODE_INTEGER:
    case NODE_FLOATING:
    case NODE_RETURN: break;
    case NODE_NAME: node->type = check_name(node); break;
    case NODE_SPECIAL: node->type = check_special(node); break;
    case NODE_INDEX: node->type = check_index(node); break;
    case NODE_BINARY: node->type = check_binary(node); break;
    case NODE_CONVERT: node->left = convert(node->left, node->type); break;
    case NODE_NEGATE:
        node->type = promoted(node->left->type);
        node->left = convert(node->left, node->type);
        break;
    case NODE_ASSIGN: check_assignment(node); break;
    case NODE_VARIABLE: check_variable(node, false); break;
    case NODE_BLOCK: check_scope(NULL, node->body); break;
    case NODE_IF:
        node->left = convert(node->left, TYPE(BOOL, 1, false));
        check(node->body);
        check(node->otherwise);
        break;
    case NODE_KERNEL: check_kernel(node); break;
    }
}

void check(Node *list) {
    for (Node *node = list; node; node = node->next)
        check_node(node);
}
