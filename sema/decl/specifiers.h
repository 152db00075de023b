/* The words at the start of a declaration: `static const unsigned int`, `extern __shared__ float`. */
#ifndef MINICU_SEMA_DECL_SPECIFIERS_H
#define MINICU_SEMA_DECL_SPECIFIERS_H

#include "sema/state.h"

typedef struct Specifiers {
    Span span;
    const Type *type;   // with its qualifiers; NULL if none was written
    uint64_t present;   // a bit for each AstSpecifierKind
    uint64_t alignment; // 0 unless one was asked for
    LaunchBounds launch_bounds;
    bool is_independent; // of any template's parameter
} Specifiers;

/* Also declares any struct or enum that the specifiers define. `stand_alone` says that no declarator follows, as in
 * `struct Node;`. */
Specifiers specifiers_check(Sema *s, const AstSpecifierVec *ast, bool stand_alone);

/* Adds attributes that were written elsewhere in the declaration. Qualifiers among them are left out. */
void specifiers_add(Sema *s, Specifiers *specifiers, const AstSpecifierVec *attributes);

bool specifiers_have(const Specifiers *specifiers, AstSpecifierKind kind);

/* The set of Qualifier among `ast`. */
unsigned specifiers_qualifiers(const AstSpecifierVec *ast);

#endif
