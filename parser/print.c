/* Printing the AST. It is first turned into an outline of labelled nodes, which is then drawn as text or as a graph. */
#include "lexer/literal.h"
#include "parser/parser.h"

typedef struct Node Node;
struct Node {
    const char *role; // what it is to its parent, where the order does not say: "else", "step"
    const char *label;
    Span span;
    VEC(Node *) children;
};

static void add_expr(Compilation *c, Node *parent, const char *role, const AstExpr *e);
static void add_type(Compilation *c, Node *parent, const char *role, const AstType *type);
static void add_decl(Compilation *c, Node *parent, const AstDecl *decl);

static Node *add(Compilation *c, Node *parent, const char *role, Span span, const char *format, ...) PRINTF_LIKE(5, 6);

static Node *add(Compilation *c, Node *parent, const char *role, Span span, const char *format, ...) {
    Node *node = arena_alloc(&c->arena, sizeof *node);
    va_list args;
    va_start(args, format);
    *node = (Node){.role = role, .label = arena_vprintf(&c->arena, format, args), .span = span};
    va_end(args);
    VEC_PUSH(&c->arena, &parent->children, node);
    return node;
}

/* ---- The outline ---- */

static void add_argument(Compilation *c, Node *parent, const char *role, AstTemplateArgument argument) {
    add_type(c, parent, role, argument.type);
    add_expr(c, parent, role, argument.value);
}

/* A node labelled `what` and the name, with the name's template arguments under it. */
static Node *add_named(Compilation *c, Node *parent, const char *role, Span span, const char *what,
                       const AstName *name) {
    Text label = {.arena = &c->arena};
    Node *node = add(c, parent, role, span, "%s", what);
    if (!name)
        return node;
    text_printf(&label, "%s %s", what, name->is_global ? "::" : "");
    for (size_t i = 0; i < name->parts.count; i++) {
        const AstNamePart *part = &name->parts.items[i];
        text_printf(&label, "%s%s%s", i ? "::" : "", part->identifier, part->has_arguments ? "<>" : "");
        for (size_t n = 0; n < part->arguments.count; n++)
            add_argument(c, node, "argument", part->arguments.items[n]);
    }
    add_type(c, node, "to", name->conversion);
    node->label = text_string(&label);
    return node;
}

static Node *add_expr_node(Compilation *c, Node *parent, const char *role, const AstExpr *e) {
    static const char *const casts[] = {"cast", "static_cast", "reinterpret_cast", "const_cast"};
    Text string = {.arena = &c->arena};
    Span at = e->span;
    switch (e->kind) {
    case AST_EXPR_INTEGER: return add(c, parent, role, at, "integer %llu", (unsigned long long)e->integer.value);
    case AST_EXPR_FLOATING:
        if (e->floating.precision == AST_FLOAT)
            return add(c, parent, role, at, "float %.9g", e->floating.value);
        return add(c, parent, role, at, "double %.17g", e->floating.value);
    case AST_EXPR_CHARACTER: return add(c, parent, role, at, "character %d", (int)e->integer.value);
    case AST_EXPR_BOOLEAN: return add(c, parent, role, at, "%s", e->integer.value ? "true" : "false");
    case AST_EXPR_STRING:
        literal_escape(&string, e->string.bytes);
        return add(c, parent, role, at, "string \"%s\"", text_string(&string));
    case AST_EXPR_NULLPTR: return add(c, parent, role, at, "nullptr");
    case AST_EXPR_THIS: return add(c, parent, role, at, "this");
    case AST_EXPR_NAME: return add_named(c, parent, role, at, "name", e->name);
    case AST_EXPR_UNARY:
        return add(c, parent, role, at, "%s %s", e->op >= OP_POST_INCREMENT ? "postfix" : "unary",
                   ast_operator_spelling(e->op));
    case AST_EXPR_BINARY: return add(c, parent, role, at, "binary %s", ast_operator_spelling(e->op));
    case AST_EXPR_ASSIGN: return add(c, parent, role, at, "assign %s=", ast_operator_spelling(e->op));
    case AST_EXPR_CONDITIONAL: return add(c, parent, role, at, "conditional");
    case AST_EXPR_CALL: return add(c, parent, role, at, "call");
    case AST_EXPR_INDEX: return add(c, parent, role, at, "index");
    case AST_EXPR_MEMBER: return add_named(c, parent, role, at, "member", e->name);
    case AST_EXPR_ARROW: return add_named(c, parent, role, at, "arrow", e->name);
    case AST_EXPR_CAST: return add(c, parent, role, at, "%s", casts[e->cast]);
    case AST_EXPR_CONSTRUCT: return add(c, parent, role, at, "construct");
    case AST_EXPR_SIZEOF: return add(c, parent, role, at, "sizeof");
    case AST_EXPR_ALIGNOF: return add(c, parent, role, at, "alignof");
    case AST_EXPR_OFFSETOF: return add(c, parent, role, at, "offsetof");
    case AST_EXPR_BRACES: return add(c, parent, role, at, "braces");
    case AST_EXPR_PARENTHESES: return add(c, parent, role, at, "parentheses");
    case AST_EXPR_DESIGNATED: return add_named(c, parent, role, at, "designated", e->name);
    case AST_EXPR_UNSUPPORTED:
    case AST_EXPR_ERROR: return add(c, parent, role, at, "error");
    }
    UNREACHABLE();
}

static void add_exprs(Compilation *c, Node *parent, AstExprVec list) {
    for (size_t i = 0; i < list.count; i++)
        add_expr(c, parent, NULL, list.items[i]);
}

static void add_expr(Compilation *c, Node *parent, const char *role, const AstExpr *e) {
    if (!e)
        return;
    Node *node = add_expr_node(c, parent, role, e);
    if (e->kind == AST_EXPR_CONDITIONAL)
        add_expr(c, node, NULL, e->condition);
    if (e->kind >= AST_EXPR_CAST && e->kind <= AST_EXPR_OFFSETOF)
        add_type(c, node, NULL, e->type);
    add_expr(c, node, NULL, e->lhs);
    add_expr(c, node, NULL, e->rhs);
    if (e->kind == AST_EXPR_CALL || e->kind == AST_EXPR_BRACES || e->kind == AST_EXPR_PARENTHESES)
        add_exprs(c, node, e->items);
}

static void add_specifiers(Compilation *c, Node *parent, AstSpecifierVec specifiers);

static void add_record(Compilation *c, Node *parent, const AstRecord *record) {
    static const char *const keys[] = {[AST_STRUCT] = "struct", [AST_CLASS] = "class", [AST_UNION] = "union"};
    Node *node = add_named(c, parent, NULL, record->span, keys[record->kind], record->name);
    add_specifiers(c, node, record->attributes);
    for (size_t i = 0; i < record->members.count; i++)
        add_decl(c, node, record->members.items[i]);
}

static void add_enum(Compilation *c, Node *parent, const AstEnum *enumeration) {
    Node *node = add_named(c, parent, NULL, enumeration->span, enumeration->is_scoped ? "enum class" : "enum",
                           enumeration->name);
    add_type(c, node, "underlying", enumeration->underlying);
    for (size_t i = 0; i < enumeration->enumerators.count; i++) {
        const AstEnumerator *enumerator = &enumeration->enumerators.items[i];
        add_expr(c, add(c, node, NULL, enumerator->span, "enumerator %s", enumerator->name), NULL, enumerator->value);
    }
}

/* Keywords join the parent's label, and the specifiers that have parts of their own become its children. */
static void add_specifiers(Compilation *c, Node *parent, AstSpecifierVec specifiers) {
    Text label = {.arena = &c->arena};
    text_add(&label, parent->label);
    for (size_t i = 0; i < specifiers.count; i++) {
        const AstSpecifier *s = &specifiers.items[i];
        if (s->kind == AST_SPEC_NAME)
            add_named(c, parent, NULL, s->span, "type name", s->name);
        else if (s->kind == AST_SPEC_RECORD)
            add_record(c, parent, s->record);
        else if (s->kind == AST_SPEC_ENUM)
            add_enum(c, parent, s->enumeration);
        else if (s->kind == AST_SPEC_DECLTYPE || s->kind == AST_SPEC_LAUNCH_BOUNDS || s->kind == AST_SPEC_ALIGN)
            add_exprs(c, add(c, parent, NULL, s->span, "%s", ast_specifier_spelling(s->kind)), s->arguments);
        else
            text_printf(&label, " %s", ast_specifier_spelling(s->kind));
    }
    parent->label = text_string(&label);
}

/* From the name outwards, which is how the type reads: `int *a[3]` is "a", "array of", "pointer to". */
static void add_derivations(Compilation *c, Node *parent, const AstDeclarator *d) {
    static const char *const words[] = {[AST_DECLARATOR_POINTER] = "pointer",
                                        [AST_DECLARATOR_REFERENCE] = "reference",
                                        [AST_DECLARATOR_RVALUE_REFERENCE] = "rvalue reference",
                                        [AST_DECLARATOR_ARRAY] = "array",
                                        [AST_DECLARATOR_FUNCTION] = "parameters"};
    if (!d || d->kind == AST_DECLARATOR_NAME)
        return;
    add_derivations(c, parent, d->inner);
    Node *node = add(c, parent, NULL, (Span){0}, "%s%s", words[d->kind], d->is_variadic ? " ..." : "");
    add_specifiers(c, node, d->qualifiers);
    add_expr(c, node, NULL, d->length);
    for (size_t i = 0; i < d->parameters.count; i++) {
        add_type(c, node, NULL, d->parameters.items[i].type);
        add_expr(c, node->children.items[i], "default", d->parameters.items[i].default_value);
    }
    add_type(c, node, "result", d->trailing_result);
}

static void add_type(Compilation *c, Node *parent, const char *role, const AstType *type) {
    if (!type)
        return;
    const AstName *name = ast_declarator_name(type->declarator);
    Node *node = add_named(c, parent, role, type->span, name ? "parameter" : "type", name);
    node->label = arena_printf(&c->arena, "%s%s", node->label, name ? ":" : "");
    add_derivations(c, node, type->declarator);
    add_specifiers(c, node, type->specifiers);
}

static void add_stmt(Compilation *c, Node *parent, const char *role, const AstStmt *stmt) {
    static const char *const words[] = {
        [AST_STMT_EMPTY] = "empty",     [AST_STMT_BLOCK] = "block",         [AST_STMT_IF] = "if",
        [AST_STMT_SWITCH] = "switch",   [AST_STMT_WHILE] = "while",         [AST_STMT_DO] = "do",
        [AST_STMT_FOR] = "for",         [AST_STMT_RANGE_FOR] = "range for", [AST_STMT_CASE] = "case",
        [AST_STMT_DEFAULT] = "default", [AST_STMT_LABEL] = "label",         [AST_STMT_GOTO] = "goto",
        [AST_STMT_BREAK] = "break",     [AST_STMT_CONTINUE] = "continue",   [AST_STMT_RETURN] = "return",
        [AST_STMT_UNROLL] = "unroll",   [AST_STMT_ERROR] = "error"};
    if (!stmt)
        return;
    if (stmt->kind == AST_STMT_EXPRESSION) {
        add_expr(c, parent, role, stmt->value);
        return;
    }
    if (stmt->kind == AST_STMT_DECLARATION) {
        add_decl(c, parent, stmt->decl);
        parent->children.items[parent->children.count - 1]->role = role;
        return;
    }
    Node *node = add(c, parent, role, stmt->span, "%s%s%s%s", words[stmt->kind], stmt->is_constexpr ? " constexpr" : "",
                     stmt->label ? " " : "", stmt->label ? stmt->label : "");
    bool has_condition = stmt->kind >= AST_STMT_IF && stmt->kind <= AST_STMT_FOR;
    add_stmt(c, node, "init", stmt->init);
    add_decl(c, node, stmt->decl);
    add_expr(c, node, has_condition ? "condition" : NULL, stmt->value);
    add_expr(c, node, "step", stmt->step);
    add_stmt(c, node, !has_condition ? NULL : stmt->kind == AST_STMT_IF ? "then" : "body", stmt->body);
    add_stmt(c, node, "else", stmt->otherwise);
    for (size_t i = 0; i < stmt->statements.count; i++)
        add_stmt(c, node, NULL, stmt->statements.items[i]);
}

static void add_declarators(Compilation *c, Node *parent, const AstDecl *decl) {
    for (size_t i = 0; i < decl->declarators.count; i++) {
        const AstInitDeclarator *d = &decl->declarators.items[i];
        const AstName *name = ast_declarator_name(d->declarator);
        Node *node = add_named(c, parent, NULL, name ? name->span : decl->span, "declarator", name);
        add_derivations(c, node, d->declarator);
        add_specifiers(c, node, d->attributes);
        add_expr(c, node, "bits", d->bit_width);
        add_expr(c, node, "initializer", d->initializer);
    }
    for (size_t i = 0; i < decl->member_initializers.count; i++) {
        const AstMemberInitializer *member = &decl->member_initializers.items[i];
        add_expr(c, add_named(c, parent, NULL, member->name->span, "initialize", member->name), NULL,
                 member->initializer);
    }
}

static void add_decl(Compilation *c, Node *parent, const AstDecl *decl) {
    static const char *const words[] = {[AST_DECL_SIMPLE] = "declaration",
                                        [AST_DECL_FUNCTION] = "function",
                                        [AST_DECL_TEMPLATE] = "template",
                                        [AST_DECL_INSTANTIATION] = "instantiation",
                                        [AST_DECL_NAMESPACE] = "namespace",
                                        [AST_DECL_NAMESPACE_ALIAS] = "namespace alias",
                                        [AST_DECL_EXTERN_C] = "extern \"C\"",
                                        [AST_DECL_USING_NAMESPACE] = "using namespace",
                                        [AST_DECL_USING_NAME] = "using",
                                        [AST_DECL_ALIAS] = "alias",
                                        [AST_DECL_STATIC_ASSERT] = "static_assert",
                                        [AST_DECL_PUBLIC] = "public",
                                        [AST_DECL_PROTECTED] = "protected",
                                        [AST_DECL_PRIVATE] = "private",
                                        [AST_DECL_HOST_FUNCTION] = "host function",
                                        [AST_DECL_UNSUPPORTED] = "unsupported",
                                        [AST_DECL_ERROR] = "error"};
    if (!decl || source_is_prelude(c, decl->span))
        return;
    Node *node = add_named(c, parent, NULL, decl->span, words[decl->kind], decl->name);
    if (decl->target)
        add_named(c, node, NULL, decl->target->span, "name", decl->target);
    for (size_t i = 0; i < decl->names.count; i++)
        add(c, node, NULL, (Span){0}, "name %s", decl->names.items[i]);
    for (size_t i = 0; i < decl->template_parameters.count; i++) {
        const AstTemplateParameter *parameter = &decl->template_parameters.items[i];
        if (parameter->type)
            add_type(c, node, NULL, parameter->type);
        else
            add(c, node, NULL, parameter->span, "typename %s", parameter->name ? parameter->name : "");
        add_argument(c, node->children.items[node->children.count - 1], "default", parameter->default_argument);
    }
    add_specifiers(c, node, decl->specifiers);
    add_declarators(c, node, decl);
    if (decl->definition != AST_DEFINED_BY_BODY)
        add(c, node, NULL, (Span){0}, "%s", decl->definition == AST_DEFAULTED ? "default" : "delete");
    add_stmt(c, node, NULL, decl->body);
    add_type(c, node, NULL, decl->type);
    add_expr(c, node, NULL, decl->condition);
    add_decl(c, node, decl->inner);
    for (size_t i = 0; i < decl->members.count; i++)
        add_decl(c, node, decl->members.items[i]);
}

static Node outline(Compilation *c, const AstUnit *unit) {
    Node root = {.label = "unit"};
    for (size_t i = 0; i < unit->decls.count; i++)
        add_decl(c, &root, unit->decls.items[i]);
    return root;
}

/* ---- Drawing ---- */

static void draw_text(Compilation *c, const Node *node, int depth, Text *out) {
    enum { DEEPEST_INDENT = 100 };
    Location at = source_locate(c, node->span);
    text_printf(out, "%*s%s%s%s", 2 * (depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT), "",
                node->role ? node->role : "", node->role ? ": " : "", node->label);
    if (at.line)
        text_printf(out, "  <%u:%u>", at.line, at.column);
    text_add_char(out, '\n');
    for (size_t i = 0; i < node->children.count; i++)
        draw_text(c, node->children.items[i], depth + 1, out);
}

void parser_print_ast(Compilation *c, const AstUnit *unit, Text *out) {
    Node root = outline(c, unit);
    draw_text(c, &root, 0, out);
}

static void draw_dot(const Node *node, size_t *count, Text *out) {
    size_t id = (*count)++;
    text_printf(out, "    n%zu [label=\"", id);
    literal_escape(out, node->label);
    text_add(out, "\"];\n");
    for (size_t i = 0; i < node->children.count; i++) {
        const Node *child = node->children.items[i];
        text_printf(out, "    n%zu -> n%zu", id, *count);
        if (child->role)
            text_printf(out, " [label=\"%s\"]", child->role);
        text_add(out, ";\n");
        draw_dot(child, count, out);
    }
}

void parser_print_ast_dot(Compilation *c, const AstUnit *unit, Text *out) {
    Node root = outline(c, unit);
    size_t count = 0;
    text_add(out, "digraph ast {\n    ordering=out;\n    node [shape=box, fontname=\"monospace\"];\n");
    draw_dot(&root, &count, out);
    text_add(out, "}\n");
}
