/* The parser's own scopes. They hold only what the grammar must know: whether a name is a type, a value, a template
 * or a namespace. Sema keeps the full ones, and reports what is undeclared or declared twice. */
#ifndef MINICU_PARSER_NAMES_H
#define MINICU_PARSER_NAMES_H

#include "parser/ast.h"
#include "parser/split.h"

typedef struct Parser Parser;
typedef struct Unit Unit;
typedef struct NameScope NameScope;

struct NameScope {
    NameScope *outer;
    Map bindings;
    VEC(NameScope *) imports; // by `using namespace`, or the class of a method that is defined outside it
    bool holds_template_parameters;
    unsigned last_search;
};

typedef struct Binding {
    NameKind kind;
    NameScope *members; // of a class, an enum or a namespace; NULL if they are not known
} Binding;

/* A file scope that holds `std` and the built-in variables. */
NameScope *names_new_global(Unit *unit);

NameScope *names_new_scope(Unit *unit, NameScope *outer);
void names_import(Unit *unit, NameScope *scope, NameScope *imported);

/* Opens a scope within the parser's, and closes it again with any that are still open inside it. */
NameScope *names_enter(Parser *p);
void names_enter_template(Parser *p);
void names_leave(Parser *p, NameScope *scope);

/* The scope that a declaration in `scope` belongs to: a template's name lies outside its parameters. */
NameScope *names_home(NameScope *scope);

void names_declare(Unit *unit, NameScope *scope, const char *name, Binding binding);

/* Declares a function. One that overloads a template leaves the name a template's. */
void names_declare_function(Unit *unit, NameScope *scope, const char *name, NameKind kind);

/* Declares the `S` of `struct S` or `enum S`, with the scope of its members once it has them. As in C++, a variable
 * or a function of that name in the same scope hides it. */
void names_declare_tag(Parser *p, const char *name, NameScope *members);

/* Declares what the splitter found in a piece that is not parsed, or not yet. */
void names_declare_piece(Unit *unit, NameScope *scope, const Piece *piece);

/* `name` as seen from `scope`, and `scope::name`. The kind is NAME_UNDECLARED if there is none. */
Binding names_find(Unit *unit, NameScope *scope, const char *name);
Binding names_find_member(Unit *unit, NameScope *scope, const char *name);

/* What the first `count` parts of `name` stand for. */
Binding names_resolve(Parser *p, const AstName *name, size_t count);

#endif
