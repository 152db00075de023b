/* The builtin table: the functions that cannot be written in the language itself.
 *
 * Each row has one exact signature. Overloads, default arguments and templates are written over these rows, in
 * sema/prelude/. Sema reads a row's name and types, and codegen/lower/builtins.c how it is lowered. */
#ifndef MINICU_SEMA_CUDA_BUILTINS_H
#define MINICU_SEMA_CUDA_BUILTINS_H

#include "sema/type.h"

enum { BUILTIN_MAX_PARAMS = 5 };

typedef enum BuiltinKind {
    BUILTIN_INTRINSIC,        // calls the LLVM intrinsic `target`, which has the row's signature
    BUILTIN_MATH,             // calls the math library's function `target`
    BUILTIN_DRIVER,           // calls the function `target`, which the driver provides
    BUILTIN_INSTRUCTION,      // one LLVM instruction, which `target` names: "bitcast", "fadd"
    BUILTIN_PTX,              // the PTX instruction `target`, for which LLVM has nothing; $0 is the result
    BUILTIN_ATOMIC,           // (address, value): the read-modify-write that `target` names; gives the old value
    BUILTIN_ATOMIC_CAS,       // (address, expected, value): gives the old value
    BUILTIN_BARRIER,          // every thread of the block must reach it; `target` is its reduction, or NULL
    BUILTIN_NUMBERED_BARRIER, // (number): likewise, but the threads may reach it at different places in the code
    BUILTIN_TEXTURE,          // (texel, texture, coordinates...): stores the four components that `target` fetches
    BUILTIN_LOAD_READ_ONLY,   // (to, from, size, alignment): one load through the read-only cache
    BUILTIN_ADDRESS_IN,       // (pointer): its address within the space `target`, as an integer
    BUILTIN_MEMCPY,
    BUILTIN_MEMSET,
    BUILTIN_ASSERT_FAIL,
    BUILTIN_BLOCK_SCOPE, // tells the checker that the next atomic is one of the `_block` functions
    BUILTIN_FAST_MATH,   // the constant true under --use_fast_math, for the prelude to choose by
    // Sema replaces a call of one of these, so codegen never meets its row.
    BUILTIN_PRINTF, // the only one that takes `...`
    BUILTIN_INFINITY,
    BUILTIN_NAN,
    BUILTIN_EXPECT, // (value, likely value): gives the first
} BuiltinKind;

/* What a builtin does with the memory behind a pointer parameter. None keeps the pointer. */
typedef enum BuiltinAccess {
    BUILTIN_NO_ACCESS,
    BUILTIN_READS,
    BUILTIN_WRITES,
    BUILTIN_UPDATES, // atomically, in place
    BUILTIN_EXPOSES, // its result gives the address away, so anything may follow
} BuiltinAccess;

typedef struct Builtin {
    const char *name;
    TypeKind result;
    TypeKind params[BUILTIN_MAX_PARAMS]; // arithmetic kinds; TYPE_POINTER takes any object pointer
    const char *target;
    BuiltinKind kind;
    BuiltinAccess access[BUILTIN_MAX_PARAMS];
    bool takes_text;        // its pointer is a `const char *`
    bool on_halves;         // its unsigned short holds the bits of a half, and its unsigned int those of two
    bool takes_poison_flag; // its intrinsic has a last argument that would leave one input undefined; it gets false
    unsigned oldest_arch;   // 70 if it needs sm_70; sema refuses a call on an older target
} Builtin;

/* NULL if `name` is no builtin. */
const Builtin *builtin_find(const char *name);

size_t builtin_param_count(const Builtin *builtin);

/* The rows in turn, from 0; NULL past the last. */
const Builtin *builtin_at(size_t index);

#endif
