/* What the files of this folder share. Each looks at one form of the program, and notes what its constructs need.
 *
 * They list what the course has, and whatever they do not know is in no level. So the language can grow without them.
 */
#ifndef MINICU_COURSE_LEVELS_NEEDS_H
#define MINICU_COURSE_LEVELS_NEEDS_H

#include "course/levels/level.h"

typedef enum Level {
    LEVEL_EXPRESSIONS = 1,
    LEVEL_VARIABLES,
    LEVEL_LOOPS,
    LEVEL_FUNCTIONS,
    LEVEL_ARRAYS,
    LEVEL_POINTERS,
    LEVEL_OPTIMIZATION,
    LEVEL_NONE,
} Level;

typedef struct Need {
    Span span;
    Level level;
    const char *what;
    size_t number; // in the order in which they were noted
} Need;

/* A name in scope, with as much of its type as the levels care about. */
typedef struct Declared {
    const char *name;
    unsigned rank; // how many subscripts lead from it to a number
    bool is_parameter, is_function, is_defined;
} Declared;

typedef struct Checker {
    Compilation *c;
    unsigned level;
    bool knows_names; // sema has passed the program, so a name that it does not declare is the library's
    VEC(Need) needs;
    VEC(Declared) scope; // the innermost last
} Checker;

/* level.c: `what` is as the subject of a sentence, "a cast". */
void need(Checker *k, Span span, Level level, const char *what);

/* tokens.c */
void check_tokens(Checker *k, uint32_t file);

/* declarations.c */

typedef enum Home { IN_FILE, IN_FUNCTION, IN_STRUCT } Home;

void check_decl(Checker *k, const AstDecl *decl, Home home);
void check_type_name(Checker *k, const AstType *type); // of a cast or a sizeof
Declared *find_declared(Checker *k, const char *name); // or NULL

/* code.c */
void check_expr(Checker *k, const AstExpr *e);
void check_stmt(Checker *k, const AstStmt *stmt);
void check_library_calls(Checker *k, const Program *program);

#endif
