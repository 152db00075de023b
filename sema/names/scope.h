/* Scopes, and the symbols that are declared in them. */
#ifndef MINICU_SEMA_NAMES_SCOPE_H
#define MINICU_SEMA_NAMES_SCOPE_H

#include "sema/state.h"

typedef struct Deferred Deferred;
typedef struct Symbol Symbol;
typedef struct Template Template;
typedef VEC(Symbol *) SymbolVec;
typedef VEC(Scope *) ScopeVec;

typedef enum SymbolKind {
    SYMBOL_POISON,        // its declaration was wrong, and has been reported
    SYMBOL_REFUSED,       // device code that uses it gets `message`
    SYMBOL_VARIABLE,      // `variable`
    SYMBOL_CONSTANT,      // `value`: an enumerator, or a template's argument
    SYMBOL_SPECIAL,       // `special`: threadIdx and its kin
    SYMBOL_FIELD,         // `member`
    SYMBOL_TYPE,          // `type`
    SYMBOL_NAMESPACE,     // `scope`
    SYMBOL_UNBOUND,       // in a pattern, a value that a template's parameters will decide; `type` stands for it
    SYMBOL_TEMPLATE_NAME, // `pattern`: a template of a class, an alias or a variable
    SYMBOL_PACK,          // `elements`: a pack of a template's or a function's parameters
    SYMBOL_DEFERRED,      // `deferred`: a static member of an instance, which lookup defines when it first finds it
    SYMBOL_FUNCTION,      // `function`; this and those after it overload one another
    SYMBOL_TEMPLATE,      // `pattern`: a template of a function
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
    uint32_t order;           // see Context.horizon
    uint32_t order_in_blocks; // see Scope.block_horizon
    Symbol *next;             // an earlier overload
    union {
        const char *message;
        Variable *variable;
        Expr *value;
        SpecialKind special;
        Member member;
        const Type *type;
        Scope *scope;
        SymbolVec elements;
        Deferred *deferred;
        Function *function;
        Template *pattern;
    };
    // The rest is for C++.
    Symbol *pack;         // within an expansion, the pack that this is one element of
    const Template *head; // of a template that is a parameter: its own parameters, if they have defaults
    bool is_expansion;    // in a pattern, an element that stands for any number
    bool is_instantiated; // it is declared within an instance of a template
    bool is_independent;  // and yet it is a variable or a typedef whose type no parameter has a say in
    bool is_in_block;     // a function that is declared within another, which turns off argument-dependent lookup
    bool is_hidden;       // a friend that no namespace has declared, which only its class's arguments lead to
    bool is_computed;     // it is refused, and yet may stand for types that device code has
    const Record *owner;  // the class that it is a member of, or NULL,
    Access access;        // and its access there
    VEC(const Record *) befriended_by;
};

typedef enum ScopeKind { SCOPE_NAMESPACE, SCOPE_RECORD, SCOPE_ENUM, SCOPE_TEMPLATE, SCOPE_BLOCK } ScopeKind;

/* `using namespace`. */
typedef struct Directive {
    Scope *nominated;
    uint32_t order, order_in_blocks;
    bool is_inline; // `inline namespace`, whose members count as those of the one around it
} Directive;

struct Scope {
    ScopeKind kind;
    Scope *parent;    // NULL in the user's global scope and in the prelude's, which stand side by side
    const char *name; // or NULL
    Record *record;
    Map names;
    Map tags; // a struct's or an enum's name may be hidden by a variable's, so it is kept apart
    VEC(Directive) directives;
    uint32_t block_horizon; // of a complete class: its members see only so many of the symbols of blocks
    const Origin *origin;   // NULL unless it is within an instance of a template
    const char *tried;      // the name of the template whose parameters these are, while a substitution is tried
    bool is_inline;         // a namespace
    bool is_library;        // a namespace that a library's header has opened
    bool is_of_class;       // it has the parameters of a class template, for a member that is defined outside it
    bool is_reentered;      // see scope_reenter
    Scope *last_child, *previous_sibling; // only for --emit=symbols
};

Scope *scope_new(Sema *s, ScopeKind kind, Scope *parent);

/* Enters a new block, and leaves the current scope. */
void scope_open(Sema *s);
void scope_close(Sema *s);

/* Declares a copy of `symbol` in `scope` and returns it. A name that is taken there is reported, unless both are
 * functions. */
Symbol *scope_declare(Sema *s, Scope *scope, Symbol symbol);
void scope_declare_tag(Sema *s, Scope *scope, const char *name, Span span, const Type *type);
void scope_use_namespace(Sema *s, Scope *scope, Scope *nominated, bool is_inline);

/* Notes that the function `symbol` has been declared: as a friend of `record`, or if that is NULL in its own scope. */
void scope_note_declaration(Sema *s, Symbol *symbol, const Record *record);

/* The horizon of a definition here: it sees all that is in sight now, and the next symbol, which is its own. */
uint32_t scope_horizon_after_next(const Sema *s);

/* Where a declaration in `scope` belongs: a template's name lies outside the scope of its parameters. */
Scope *scope_home(Scope *scope);

/* The scope for what follows the name of a member of `home` that is defined outside it, in `written_in`. It is `home`,
 * with the parameters of any `template <...>` before the definition in place of those that `home` gave names to. */
Scope *scope_reenter(Sema *s, Scope *home, Scope *written_in);

/* The newest symbol or tag of that name in `scope` itself, or NULL. */
Symbol *scope_find(const Scope *scope, const char *name);

/* How many symbols are in sight where sema stands; see Context.horizon. */
uint32_t scope_horizon(const Sema *s);

bool scope_is_overloadable(const Symbol *symbol);

/* The innermost scope from `scope` outwards that is of `kind`, or NULL. */
Scope *scope_enclosing(Scope *scope, ScopeKind kind);
bool scope_encloses(const Scope *outer, const Scope *inner);

/* "ns::Point::name". */
const char *scope_qualify(Sema *s, const Scope *scope, const char *name);

#endif
