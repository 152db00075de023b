/* What sema knows while it works, and how it reports mistakes. */
#ifndef MINICU_SEMA_STATE_H
#define MINICU_SEMA_STATE_H

#include "parser/ast.h"
#include "sema/program.h"

enum {
    MAX_CHECK_DEPTH = 20000,  // of expressions and statements, through all the bodies that wait for one another
    MAX_TYPE_PARTS = 4096,    // its pointers, arrays and parameters, with typedefs spelled out
    MAX_TEMPLATE_DEPTH = 900, // instantiations that each need the next
    MAX_INSTANCES = 20000,
    MAX_PACK_ELEMENTS = 500000, // that all expansions together go through
    MAX_SUBSTITUTIONS = 200000, // of arguments into a signature, an alias or a partial specialisation
};
#define MAX_OBJECT_BYTES (UINT64_C(1) << 40)

/* The function whose body is being checked. */
typedef struct Body {
    Function *function;
    Variable *self; // `this`, or NULL
    bool is_lambda; // so it may name the locals of the functions around it, and their `this`
    Map labels;
    VEC(struct NamedLabel *) named_labels;
    Stmt *innermost_switch;
    Map cases; // of that switch, by value
    const Type *switch_type;
    bool in_loop;
    bool has_unparsed; // a statement with a syntax error, which may have held a label
} Body;

/* While one is set, mistakes are not reported: sema is only finding out whether something would work. */
typedef struct Trap {
    const char *message; // of the first mistake, or NULL
    Span span;
    bool is_substitution;  // the program itself may ask whether this works (SFINAE)
    bool is_computed;      // a refused or unknown name has been used that may stand for any type
    bool needs_every_name; // what is tried may be for device code, so an undeclared name is no failed substitution
    VEC(struct Symbol *) declared; // what has been declared in namespaces meanwhile
} Trap;

/* Why sema is checking something where the program does not seem to ask for it. A message shows the chain of these. */
typedef struct Origin Origin;
struct Origin {
    const char *name;    // of the function or the instance; NULL for a step that is not worth showing
    Span point;          // of its first use: the point of instantiation
    const Origin *outer; // what was being checked there, or NULL
    uint32_t depth;      // how many of the chain are templates
    bool is_template;
};

/* Where in the program sema stands. It is saved and restored whole around a visit to another place. */
typedef struct Context {
    Scope *scope;
    uint32_t horizon; // only this many symbols had been declared at that place
    Body *body;       // NULL outside functions
    Trap *trap;
    const Type *self;    // of `*this` in a method's trailing result, where there is no body yet
    Span position;       // the last name or expression that was looked at
    bool is_unevaluated; // within `sizeof` or `decltype`
    bool is_pattern;     // within a template's signature, before its parameters are known
} Context;

typedef struct Sema {
    Compilation *c;
    Arena *arena; // the compilation's
    const AstUnit *unit;
    Program *program;
    Context at;
    Trap *deferral;              // while a declaration of the host's is being tried: where all its mistakes go
    struct Templates *templates; // NULL until there is one
    size_t dependent_uses;       // of names that depend on a template's parameter: if it has not moved, nothing did
    bool is_stopped;             // by a limit on templates, after which all further messages would be noise
    Access access;               // of the members that are being declared
    bool is_extern_c;            // within `extern "C"`
    bool has_pinned_class;       // without one, no body has a destructor to call or a copy to elide
    Scope *prelude, *global, *std;
    Map names_tried; // by intrinsic_declare
    uint32_t symbol_count, block_symbol_count, nesting, instance_count;
    size_t failures;     // mistakes so far, those that earlier stages reported too
    FunctionVec waiting; // bodies to check as soon as the declaration around them ends
    FunctionVec kernels; // that the module offers
    VEC(struct Template *) kernel_templates;
    FunctionVec checked;   // the user's functions that had no error
    VariableVec variables; // all that are not local
} Sema;

/* As in support/diag.h. They heed the trap, move a mistake in the prelude to the user's call, and say which
 * template was being instantiated. */
void sema_error(Sema *s, Span span, const char *format, ...) PRINTF_LIKE(3, 4);
void sema_unsupported(Sema *s, Span span, const char *format, ...) PRINTF_LIKE(3, 4);
void sema_limit(Sema *s, Span span, const char *format, ...) PRINTF_LIKE(3, 4);
void sema_warning(Sema *s, Warning warning, Span span, const char *format, ...) PRINTF_LIKE(4, 5);
void sema_note(Sema *s, Span span, const char *format, ...) PRINTF_LIKE(3, 4);

/* Whether sema is only finding out if a substitution works (SFINAE). */
bool sema_is_trying(const Sema *s);

/* For what C++ forbids and nvcc lets by. So do we, but a template that asks about it must hear that it is a mistake. */
void sema_tolerate(Sema *s, Span span, const char *what);

/* Reports a limit, whatever trap is set, and nothing after it. */
void sema_stop(Sema *s, Span span, const char *format, ...) PRINTF_LIKE(3, 4);

/* A new link of the chain, for what is first needed here, at `point`. */
Origin *sema_new_origin(Sema *s, const char *name, Span point, bool is_template);

/* Counts a mistake that has been reported already. */
void sema_fail_silently(Sema *s);

/* Goes a level deeper, unless that is past MAX_CHECK_DEPTH, which it reports. Undo it with `s->nesting--`. */
bool sema_nest(Sema *s, Span span);

/* For messages. */
const char *sema_spell(Sema *s, const Type *type);
const char *sema_text(Sema *s, Span span); // on one line, and shortened

#endif
