/* Scopes, and the symbols that are declared in them. */
#ifndef MINICU_SEMA_SCOPE_H
#define MINICU_SEMA_SCOPE_H

#include "sema/state.h"

typedef struct Symbol Symbol;
typedef struct Template Template;
typedef VEC(Symbol *) SymbolVec;
typedef VEC(Scope *) ScopeVec;

typedef enum SymbolKind {
    SYMBOL_POISON,    // its declaration was wrong, and has been reported
    SYMBOL_REFUSED,   // device code that uses it gets `message`
    SYMBOL_VARIABLE,  // `variable`
    SYMBOL_CONSTANT,  // `value`: an enumerator, or a template's argument
    SYMBOL_SPECIAL,   // `special`: threadIdx and its kin
    SYMBOL_FIELD,     // `member`
    SYMBOL_TYPE,      // `type`
    SYMBOL_NAMESPACE, // `scope`
    SYMBOL_UNBOUND,   // `parameter`: a template's value parameter, in a pattern
    SYMBOL_FUNCTION,  // `function`; this and those after it overload one another
    SYMBOL_TEMPLATE,  // `pattern`
    SYMBOL_HOST_FUNCTION,
    SYMBOL_REFUSED_OVERLOAD, // like SYMBOL_REFUSED, but beside functions of that name which may do instead
} SymbolKind;

/* A field, which may lie within anonymous structs and unions. */
typedef struct Member {
    const Record *record;
    size_t index;          // in the record's fields
    const Symbol *inner;   // if that field is anonymous, the member within it
    Variable *union_local; // instead of a record: the variable behind a function's anonymous union
} Member;

struct Symbol {
    SymbolKind kind;
    const char *name;
    Span span;
    uint32_t order; // see Context.horizon
    Symbol *next;   // an earlier overload
    union {
        const char *message;
        Variable *variable;
        Expr *value;
        SpecialKind special;
        Member member;
        const Type *type;
        Scope *scope;
        uint32_t parameter;
        Function *function;
        Template *pattern;
    };
};

typedef enum ScopeKind { SCOPE_NAMESPACE, SCOPE_RECORD, SCOPE_ENUM, SCOPE_TEMPLATE, SCOPE_BLOCK } ScopeKind;

/* `using namespace`. */
typedef struct Directive {
    Scope *nominated;
    uint32_t order;
} Directive;

struct Scope {
    ScopeKind kind;
    Scope *parent;    // NULL in the user's global scope and in the prelude's, which stand side by side
    const char *name; // or NULL
    Record *record;
    Map names;
    Map tags; // a struct's or an enum's name may be hidden by a variable's, so it is kept apart
    VEC(Directive) directives;
};

Scope *scope_new(Sema *s, ScopeKind kind, Scope *parent);

/* Enters a new block, and leaves the current scope. */
void scope_open(Sema *s);
void scope_close(Sema *s);

/* Declares a copy of `symbol` in `scope` and returns it. A name that is taken there is reported, unless both are
 * functions. */
Symbol *scope_declare(Sema *s, Scope *scope, Symbol symbol);
void scope_declare_tag(Sema *s, Scope *scope, const char *name, Span span, const Type *type);
void scope_use_namespace(Sema *s, Scope *scope, Scope *nominated);

/* The newest symbol or tag of that name in `scope` itself, or NULL. */
Symbol *scope_find(const Scope *scope, const char *name);

bool scope_is_overloadable(const Symbol *symbol);

/* The innermost scope from `scope` outwards that is of `kind`, or NULL. */
Scope *scope_enclosing(Scope *scope, ScopeKind kind);
bool scope_encloses(const Scope *outer, const Scope *inner);

/* "ns::Point::name". */
const char *scope_qualify(Sema *s, const Scope *scope, const char *name);

#endif
