/* Finds the parts of a C++ declaration from its tokens alone, without knowing which names are types. */
#ifndef MINICU_DRIVER_MINICUC_HOST_DECLARATOR_H
#define MINICU_DRIVER_MINICUC_HOST_DECLARATOR_H

#include "driver/minicuc/host/tokens.h"

typedef struct HostRange {
    size_t begin, end;
} HostRange;

typedef VEC(HostRange) HostRanges;

/* Members that are token indices are 0 where there is no such part. */
typedef struct Declaration {
    size_t begin;                  // its first token after any `template <...>` and `extern "C"`
    size_t end;                    // its closing `;` or `}`
    bool is_template;              // also an explicit specialization, but not an explicit instantiation
    HostRange template_parameters; // between the angle brackets
    HostRange name;                // `ns::k<float>`, `operator+`, `~Vec`, or the first variable's
    size_t identifier;             // the `k` of that name
    bool has_type;                 // false for a constructor, a destructor or a conversion
    size_t parameters;             // a function's `(`
    size_t body;                   // its `{`
} Declaration;

/* Reads the declaration that starts at `start`. With `is_variable`, `T x(y)` is no function. */
Declaration declarator_read(const HostUnit *unit, size_t start, bool is_variable);

/* Cuts a list of parameters or of declarators at its own commas. */
HostRanges declarator_split(const HostUnit *unit, HostRange list);

typedef struct DeclaredName {
    size_t at;      // the name, or the token before which a name would stand
    bool is_absent; // as in `const float *`
} DeclaredName;

/* The name that one parameter or declarator declares. `has_type` is for a declarator that follows a comma. */
DeclaredName declarator_name(const HostUnit *unit, HostRange range, bool has_type);

/* Whether a token of `range`, outside brackets, is one of `spellings`; 0 or its index. */
size_t declarator_find(const HostUnit *unit, HostRange range, const char *spellings);

#endif
