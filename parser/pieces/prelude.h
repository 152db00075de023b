/* The prelude: the types and functions that CUDA's headers would declare, written in sema/prelude/. At build time
 * index_prelude.c preprocesses it, cuts it into declarations and indexes them by name, so that a compilation reads
 * only those that the program reaches. */
#ifndef MINICU_PARSER_PIECES_PRELUDE_H
#define MINICU_PARSER_PIECES_PRELUDE_H

#include "lexer/preprocess.h"

/* A list of declarations: the part of `prelude_lists` that starts at `first`. */
typedef struct PreludeList {
    uint32_t first, count;
} PreludeList;

typedef struct PreludeDeclaration {
    uint32_t text; // an offset into `prelude_text`, as are all strings here: pointers would need relocating at start-up
    PreludeList needs; // those that it names
    /* An overload for a struct, such as atomicAdd for __half, is of no use until that struct is reached some other way.
     * This is the struct's declaration, or an empty list. */
    PreludeList waits_for;
    bool is_in_std; // `size` and `move` are common names, and mean these only in a program that names `std` too
} PreludeDeclaration;

typedef struct PreludeName {
    uint32_t name;
    PreludeList declarations;
} PreludeName;

/* The generated tables. The names are sorted. */
extern const char prelude_text[];
extern const uint16_t prelude_lists[];
extern const PreludeDeclaration prelude_declarations[];
extern const PreludeName prelude_names[];
extern const size_t prelude_declaration_count, prelude_name_count;

/* The tokens of all the declarations that `names` lead to, in the prelude's order. */
Preprocessed *prelude_tokens(Compilation *c, const char *const *names, size_t count);

#endif
