/* The lambdas of host code that are marked `__device__`, which CUDA calls extended lambdas.
 *
 *     template <class T> void scale(T *x, T by) { each<<<1, 32>>>([=] __device__ (int i) { x[i] *= T(by); }); }
 *
 * The host builds the closure and the device calls it, but neither compiler sees all: the host's never sees the body,
 * and ours never the function around it. So both halves work out from the tokens what the lambda *needs* from around
 * it, here x, by and T. The host then tells their types, as arguments of a template that stands for the lambda:
 *
 *     each<__minicu_lambda_0_...<capture of float *, float, capture of float>>
 *
 * driver/minicuc/host/rewriter/lambda.c is the host's side, and lift.c with sema/cxx/lambda/lifted.c the device's. */
#ifndef MINICU_PARSER_PIECES_LAMBDAS_H
#define MINICU_PARSER_PIECES_LAMBDAS_H

#include "parser/pieces/split.h"

#define LIFTED_LAMBDA_PREFIX "__minicu_lambda_"
#define LIFTED_THIS "__minicu_this" // the name of the capture that stands for `this` or `*this`

typedef enum NeedKind {
    NEED_TYPE,        // a template's parameter, or a typedef
    NEED_VARIABLE,    // a copy of it
    NEED_CONSTANT,    // what C++ uses with no capture; it travels as a copy all the same
    NEED_INITIALIZED, // `[p = v.data()]`
    NEED_THIS,        // the pointer
    NEED_OBJECT,      // `[*this]`
} NeedKind;

typedef struct Need {
    NeedKind kind;
    const char *name;       // "this" for the last two kinds
    TokenRange initializer; // the expression of NEED_INITIALIZED
    bool is_const;          // a variable that may be a constant too
    bool is_promoted;       // a constant that travels as an integer, since its own type has no name
} Need;

typedef struct HostLambda {
    const char *name; // of its template: the same in both halves, unless they see different needs
    TokenRange tokens;
    const Token *after_captures; // the token after the `]`
    const Token *body;           // its `{`
    bool is_for_host_too;
    VEC(Need) needs;           // but for types, these are the closure's members, in order
    VEC(const char *) globals; // the variables outside functions that it seems to name
    VEC(TokenRange) imports;   // the host function's `using` lines that bear on it

    const Token *mistake; // NULL, or where it breaks a rule
    const char *message;
    bool is_unsupported; // nvcc would accept it
} HostLambda;

typedef VEC(HostLambda) HostLambdaVec;

/* Those in `piece`, which is one of `file`. `*count` numbers them through the file. */
HostLambdaVec lambdas_find(Arena *arena, PieceVec file, const Piece *piece, size_t *count);

/* Whether `file` opens a namespace of that name. */
bool lambdas_is_namespace(PieceVec file, const Token *name);

/* Adds to `file` the device's definition of each such template that it names, after the piece that holds the lambda.
 * False if it reported an error. */
bool lambdas_lift(Compilation *c, PieceVec *file);

#endif
