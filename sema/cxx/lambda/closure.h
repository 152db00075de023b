/* What the files of lambdas share.
 *
 *     closure.c   the class, and the object of it
 *     written.c   the captures between the brackets
 *     capture.c   those that the body causes
 *     pointer.c   the conversion to a pointer to a function
 *     lifted.c    a lambda of host code, whose captures the host has made */
#ifndef MINICU_SEMA_CXX_LAMBDA_CLOSURE_H
#define MINICU_SEMA_CXX_LAMBDA_CLOSURE_H

#include "sema/cxx/lambda.h"
#include "sema/decl/function.h"

typedef enum CaptureMode { CAPTURE_NOT, CAPTURE_BY_COPY, CAPTURE_BY_REFERENCE } CaptureMode;

/* Something from outside that the lambda names. It need not end up in the closure. */
typedef struct Capture {
    const Variable *variable; // NULL for `*this`
    CaptureMode mode;
    const Type *type; // of the entity, with no reference
    Expr *source;     // what the field is initialised from, as seen just outside the lambda
    Span span;        // of its first mention
    bool is_direct;   // the initialisation is, as it always is but for `[x = value]`

    Variable *stand_in;  // for it in the body, until lambda_finish_body
    const Type *seen_as; // in the body
    bool is_needed;      // it is written in the brackets, or the body uses more than its type or constant value
    bool has_field;      // and then `field` is its index
    size_t field;
} Capture;

typedef struct Closure {
    const AstLambda *ast;
    Record *record;
    Scope *scope;              // of its init-captures, between the class and what is around it
    const Function *enclosing; // NULL outside functions
    CaptureMode by_default;
    VEC(Capture *) captures; // in the order of their first mention, which is that of the fields
    Function *call;          // NULL if the lambda is generic
    SymbolVec conversions;   // those made so far
} Closure;

/* capture.c */

/* A new capture, whose `source` may be NULL. */
Capture *capture_add(Sema *s, Closure *closure, Capture described);

/* The capture of `variable`, or of `*this` for NULL. If it is new, it is by `mode`. NULL if that is not in reach. */
Capture *capture_find_or_add(Sema *s, Closure *closure, Variable *variable, CaptureMode mode, Span span);

Capture *capture_find(const Closure *closure, const Variable *variable);

/* Gives a field to each capture that is needed and has none. */
void capture_add_fields(Sema *s, Closure *closure);

/* For a generic lambda: takes each outer name in its body as needed. */
void capture_all_named(Sema *s, Closure *closure);

/* written.c */

void written_check_captures(Sema *s, Closure *closure);

/* Declares the name of an init-capture within the lambda. */
Variable *written_declare(Sema *s, Closure *closure, const AstCapture *ast, const Type *type);

/* pointer.c */

void pointer_declare_conversion(Sema *s, Closure *closure);

/* lifted.c */

/* Whether sema stands in a template that parser/pieces/lift.c has made. */
bool lifted_is_here(const Sema *s);
void lifted_check_captures(Sema *s, Closure *closure);

#endif
