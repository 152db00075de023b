/* Types, and their layout, which is that of a 64-bit Linux host. */
#ifndef MINICU_SEMA_TYPE_H
#define MINICU_SEMA_TYPE_H

#include "support/compilation.h"
#include "support/vec.h"

typedef enum TypeKind {
    TYPE_POISON, // the type of what has already been reported as wrong; never leaves sema
    TYPE_VOID,
    TYPE_BOOL, // the arithmetic types, from here to TYPE_LONG_DOUBLE, are in order of rank
    TYPE_CHAR, // signed
    TYPE_SCHAR,
    TYPE_UCHAR,
    TYPE_SHORT,
    TYPE_USHORT,
    TYPE_INT,
    TYPE_UINT,
    TYPE_LONG,
    TYPE_ULONG,
    TYPE_LLONG,
    TYPE_ULLONG,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_LONG_DOUBLE, // a double in device code, as under nvcc
    TYPE_NULLPTR,     // held as a pointer
    TYPE_ENUM,        // held as its `base`
    TYPE_POINTER,
    TYPE_REFERENCE, // held as a pointer; the type of variables, fields and results, but never of an expression
    TYPE_ARRAY,
    TYPE_FUNCTION,
    TYPE_RECORD,    // a struct, class or union
    TYPE_DEPENDENT, // `auto`, or a template's parameter, before deduction; never leaves sema
} TypeKind;

typedef enum Qualifier { QUALIFIER_CONST = 1, QUALIFIER_VOLATILE = 2, QUALIFIER_RESTRICT = 4 } Qualifier;

typedef struct Type Type;
typedef struct Scope Scope;
typedef VEC(const Type *) TypeVec;

typedef enum Access { ACCESS_PUBLIC, ACCESS_PROTECTED, ACCESS_PRIVATE } Access;

typedef struct Field {
    const char *name; // NULL for an anonymous struct or union
    const Type *type;
    Span span;
    uint64_t offset;                // in bytes; of a bit-field, the byte that holds its lowest bit
    uint32_t bit_offset, bit_width; // the width is 0 unless it is a bit-field; the offset is below 8
    Access access;                  // the rest is for sema alone
    bool is_mutable;
    const struct AstExpr *initializer; // `int n = 1;`
} Field;

typedef struct Record {
    const char *name; // NULL if it has neither a tag nor a typedef name
    Span span;
    bool is_union, is_complete;
    VEC(Field) fields;
    uint64_t size, alignment;
    Scope *scope; // the rest is for sema alone
    const Type *type;
    bool has_constructor;  // one that the user wrote, not `= default`
    bool has_hidden_field; // a private or protected one
    bool has_friends, is_being_defined;
    uint64_t bits_used;                    // by the fields so far
    bool needs_construction;               // it or a member has a constructor or a default initializer
    bool needs_copying, needs_assigning;   // it or a member has its own copy constructor, or its own operator=
    struct Function *implicit_constructor; // made when first needed
} Record;

typedef struct Enumeration {
    const char *name; // NULL if it has none
    Span span;
    bool is_scoped, is_fixed; // `enum class`; `enum E : short`
    TypeKind promoted;
    Scope *scope;
} Enumeration;

/* Types never change once made. Equal types need not be the same pointer: use type_equal. */
struct Type {
    TypeKind kind;
    unsigned qualifiers; // a set of Qualifier; those of an array are on its elements
    const char *alias;   // the typedef name that it was written as, such as "cudaTextureObject_t", or NULL
    const Type *base;    // what is pointed to, an array's element, a function's result, an enum's integer type
    uint64_t length;     // of an array; 0 if it is not known
    TypeVec parameters;  // of a function
    bool is_variadic;    // a function that ends in `...`
    bool is_rvalue;      // a reference written `&&`
    Record *record;
    Enumeration *enumeration;
    uint32_t parameter; // the template parameter, from 1, that a TYPE_DEPENDENT or an array's length stands for
};

/* For the kinds up to TYPE_NULLPTR. */
const Type *type_basic(TypeKind kind);
const Type *type_make(Compilation *c, Type type);
const Type *type_pointer(Compilation *c, const Type *base);
const Type *type_reference(Compilation *c, const Type *base, bool is_rvalue);
const Type *type_array(Compilation *c, const Type *element, uint64_t length);
const Type *type_qualified(Compilation *c, const Type *type, unsigned qualifiers); // adds to those it has
const Type *type_with_qualifiers(Compilation *c, const Type *type, unsigned qualifiers);
const Type *type_unqualified(Compilation *c, const Type *type);

/* The qualifiers of `type`, or of an array's elements. */
unsigned type_qualifiers(const Type *type);

/* What is left of an array without all its dimensions; any other type itself. */
const Type *type_element(const Type *type);

/* Whether `type` is at least as const and as volatile as `other`. */
bool type_has_qualifiers_of(const Type *type, const Type *other);

/* `__restrict__` makes no difference. */
bool type_equal(const Type *a, const Type *b);
bool type_equal_parameters(const Type *a, const Type *b); // of two functions
bool type_equal_unqualified(const Type *a, const Type *b);

bool type_is_poison(const Type *type);
bool type_is_integer(const Type *type); // bool and every enum too
bool type_is_signed(const Type *type);  // of an integer
bool type_is_floating(const Type *type);
bool type_is_arithmetic(const Type *type); // what `+` takes: not an `enum class`
bool type_is_pointer(const Type *type);    // only TYPE_POINTER
bool type_is_aggregate(const Type *type);  // an array or a record
bool type_is_scalar(const Type *type);     // an integer, a float, a pointer or nullptr
bool type_is_complete(const Type *type);

/* In bytes; 0 and 1 for an incomplete type. A reference counts as a pointer. */
uint64_t type_size(const Type *type);
uint64_t type_alignment(const Type *type);

/* `value` cut to the width of the integer `type`, and extended to 64 bits by its sign. */
uint64_t type_wrap(const Type *type, uint64_t value);

/* As the user would write it: "const float *", "int (*)[4]". */
const char *type_spell(Compilation *c, const Type *type);
const char *type_spell_parameters(Compilation *c, const Type *function); // "int, float *"

#endif
