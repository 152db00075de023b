/* Declaring functions, and checking their bodies when they are needed. */
#ifndef MINICU_SEMA_DECL_FUNCTION_H
#define MINICU_SEMA_DECL_FUNCTION_H

#include "sema/cxx/cxx.h"
#include "sema/decl/declarator.h"

/* Names that no program can write, under which a record's scope keeps its constructors, its destructor and its
 * conversions. */
#define CONSTRUCTOR_NAME "(constructor)"
#define DESTRUCTOR_NAME "(destructor)"
#define CONVERSION_NAME "operator"

typedef enum Role { ROLE_PLAIN, ROLE_METHOD, ROLE_CONSTRUCTOR } Role; // a static method is plain

typedef enum BodyState { BODY_UNCHECKED, BODY_BEING_CHECKED, BODY_GOOD, BODY_BAD } BodyState;

/* A function's definition, and the place from which its names are looked up. */
typedef struct Definition {
    const AstDecl *decl; // NULL if there is none
    Scope *scope;
    uint32_t horizon;
} Definition;

/* What sema alone needs to know of a function. */
typedef struct FunctionSource {
    Role role;
    Scope *home;              // the namespace or record that it belongs to
    Scope *scope;             // where it was first declared
    unsigned self_qualifiers; // of `*this`
    Access access;
    bool is_device, is_host, is_constexpr, is_explicit, is_deleted, is_defaulted;
    bool is_extern_c;
    bool is_declared, is_static, is_inline; // the first is false for one that sema has made up
    AstExprVec defaults;                    // one for each parameter, or NULL
    uint32_t defaults_horizon;
    Method method; // of a member
    Definition definition;
    BodyState state;
    const Builtin *builtin;        // it is a row of the builtin table
    Template *pattern;             // it is an instance of this template,
    TemplateArgumentVec arguments; // with these;
    bool is_specialized;           // it has a definition of its own, after `template <>`
    const Record *befriended_by;   // the class that this declaration is a friend in, or NULL
    Span first_use;                // for messages: what needed it
    const Origin *origin;
    bool is_offered, is_reached, has_goto;
    const char *launched_as;          // the name by which device code launches this kernel, or NULL
    bool has_barrier, knows_barriers; // the first is for its callees too once the second is set
    FunctionVec callees;              // what its body names
    VariableVec uses;
} FunctionSource;

/* A device function with no body yet, which no scope knows of. */
Function *function_new(Sema *s, const char *name, const Type *type, Scope *home, Span span);

/* The function that `declared` describes, which no scope knows of yet. NULL if it reported an error. */
Function *function_describe(Sema *s, const AstDecl *decl, const Specifiers *specifiers, Declared declared);

/* Whether two declarations in one scope are of one function. */
bool function_same_signature(const Function *a, const Function *b);

/* Adds what a later declaration says to `function`. */
void function_merge(Sema *s, Function *function, const Function *later);

/* Declares `described` in its home, or merges it into an earlier declaration. */
void function_declare(Sema *s, Function *described, bool is_qualified);

/* Has the module offer the kernel, or has any other function's body checked soon. */
void function_require(Sema *s, Function *function);

/* Notes what needs `function`, if nothing has before. */
void function_remember_use(Sema *s, Function *function, Span span);

/* Whether device code may use `function` at `span`; if not, it reports why. */
bool function_use(Sema *s, Function *function, Span span);

#endif
