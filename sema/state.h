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
};
#define MAX_OBJECT_BYTES (UINT64_C(1) << 40)

/* The function whose body is being checked. */
typedef struct Body {
    Function *function;
    Variable *self; // `this`, or NULL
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
    VEC(struct Symbol *) declared; // what has been declared in namespaces meanwhile
} Trap;

/* Where in the program sema stands. It is saved and restored whole around a visit to another place. */
typedef struct Context {
    Scope *scope;
    uint32_t horizon; // only this many symbols had been declared at that place
    Body *body;       // NULL outside functions
    Trap *trap;
    bool is_unevaluated; // within `sizeof` or `decltype`
    bool is_pattern;     // within a template's signature, before its parameters are known
} Context;

typedef struct Sema {
    Compilation *c;
    Arena *arena; // the compilation's
    const AstUnit *unit;
    Program *program;
    Context at;
    Access access;    // of the members that are being declared
    bool is_extern_c; // within `extern "C"`
    Scope *prelude, *global, *std;
    Map names_tried; // by intrinsic_declare
    uint32_t symbol_count, nesting, instance_count;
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

/* Counts a mistake that has been reported already. */
void sema_fail_silently(Sema *s);

/* Goes a level deeper, unless that is past MAX_CHECK_DEPTH, which it reports. Undo it with `s->nesting--`. */
bool sema_nest(Sema *s, Span span);

/* For messages. */
const char *sema_spell(Sema *s, const Type *type);
const char *sema_text(Sema *s, Span span); // on one line, and shortened

#endif
