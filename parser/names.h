/* The parser's own scopes. They hold only what the grammar must know: whether a name is a type, a value, a template
 * or a namespace. Sema keeps the full ones, and reports what is undeclared or declared twice. */
#ifndef MINICU_PARSER_NAMES_H
#define MINICU_PARSER_NAMES_H

#include "parser/ast.h"
#include "parser/pieces/split.h"

typedef struct Parser Parser;
typedef struct Unit Unit;
typedef struct NameScope NameScope;

struct NameScope {
    NameScope *outer;
    Map bindings;
    VEC(NameScope *) imports; // by `using namespace`; a class's bases; or the class of a method outside it
    bool holds_template_parameters, is_namespace;
    bool joins_definitions; // it has no names, and imports each definition of a class or a class template
    unsigned last_search;
    AstLambda *lambda; // whose scope this is, once its captures have been read
};

typedef struct Binding {
    NameKind kind;
    /* Of a class, an enum or a namespace, or of a variable's class; NULL if they are not known. Which specialisation
     * `Vec<T, 4>` means is for sema to say, so a template has those of all its definitions. */
    NameScope *members;
    bool is_function;
} Binding;

/* A file scope that holds `std` and the built-in variables. */
NameScope *names_new_global(Unit *unit);

NameScope *names_new_scope(Unit *unit, NameScope *outer);
void names_import(Unit *unit, NameScope *scope, NameScope *imported);

/* Opens a scope within the parser's, and closes it again with any that are still open inside it. */
NameScope *names_enter(Parser *p);
void names_enter_template(Parser *p);
void names_enter_owner(Parser *p, const AstName *name); // one that sees the members of the `a::b` of `a::b::c`
void names_leave(Parser *p, NameScope *scope);

/* The scope that a declaration in `scope` belongs to: a template's name lies outside its parameters. */
NameScope *names_home(NameScope *scope);

void names_declare(Unit *unit, NameScope *scope, const char *name, Binding binding);

/* Declares a function. One that overloads a template leaves the name a template's. */
void names_declare_function(Unit *unit, NameScope *scope, const char *name, NameKind kind);

/* Declares the `S` of `struct S` or `enum S`, unless it only refers to one that is in sight, and returns its binding.
 * As in C++, a variable or a function of that name in the same scope hides it. */
Binding names_declare_tag(Parser *p, const char *name, bool is_definition);

/* Declares the parameters of `function` in the parser's scope. */
void names_declare_parameters(Parser *p, const AstDeclarator *function);

/* Declares what the splitter found in a piece that is not parsed, or not yet. */
void names_declare_piece(Unit *unit, NameScope *scope, const Piece *piece);

/* `name` as seen from `scope`, and `scope::name`. The kind is NAME_UNDECLARED if there is none. */
Binding names_find(Unit *unit, NameScope *scope, const char *name);
Binding names_find_member(Unit *unit, NameScope *scope, const char *name);

/* What the first `count` parts of `name` stand for. */
Binding names_resolve(Parser *p, const AstName *name, size_t count);

/* The members of the class that `specifiers` name, or NULL. */
NameScope *names_members_of(Parser *p, AstSpecifierVec specifiers);

#endif
