/* Types, and their layout, which is that of a 64-bit Linux host: host and device exchange objects byte for byte.
 *
 * A type is a small tree. The basic types, enums and records are its leaves, and a derived type points at the one
 * that it is made from, its `base`. So `const float *rows[4]` has the type
 *
 *     ARRAY of 4  ->  POINTER  ->  FLOAT, const
 *
 * Derived types are the same if they have the same structure. Records and enums go by identity instead: two structs
 * with equal fields are still two types. A typedef makes no new type, only another name for one. */
#ifndef MINICU_SEMA_TYPE_H
#define MINICU_SEMA_TYPE_H

#include "support/compilation.h"
#include "support/vec.h"

typedef enum TypeKind {
    TYPE_POISON, // the type of what has already been reported as wrong; never leaves sema
    TYPE_VOID,
    TYPE_BOOL, // the arithmetic types, from here to TYPE_LONG_DOUBLE, are in order of rank
    TYPE_CHAR, // signed, but see type_of_keyword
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
    TYPE_DEPENDENT, // `auto`, or what a template's parameters will decide; never leaves sema
} TypeKind;

/* Each level has its own qualifiers: `const int *` is a pointer to a const int, and `int *const` a const pointer. */
typedef enum Qualifier { QUALIFIER_CONST = 1, QUALIFIER_VOLATILE = 2, QUALIFIER_RESTRICT = 4 } Qualifier;

typedef struct Type Type;
typedef struct Scope Scope;
typedef struct Dependent Dependent;
typedef VEC(const Type *) TypeVec;

typedef enum Access { ACCESS_PUBLIC, ACCESS_PROTECTED, ACCESS_PRIVATE } Access;

/* Besides its members, a C++ class has parts that the source does not name. They take room, so they are fields too. */
typedef enum FieldRole { FIELD_MEMBER, FIELD_BASE, FIELD_VTABLE_POINTER } FieldRole;

/* A data member of a record, and the place that it has been given there. */
typedef struct Field {
    const char *name; // NULL for an anonymous struct or union, and for a base
    const Type *type;
    Span span;
    uint64_t offset;                // in bytes; of a bit-field, the byte that holds its lowest bit
    uint32_t bit_offset, bit_width; // the width is 0 unless it is a bit-field; the offset is below 8
    FieldRole role;                 // the rest is for sema alone
    uint64_t alignment;
    Access access;
    bool is_mutable;
    const struct AstExpr *initializer; // `int n = 1;`
    bool has_equals;
} Field;

/* A direct base of a class. */
typedef struct Base {
    const Type *type;
    size_t field;               // in the derived class's fields
    bool is_dependent;          // it was named through a template's parameter, so plain names are not looked up in it
    bool inherits_constructors; // `using Base::Base;`
} Base;

/* An instance of a class template is defined only when something needs it to be. Asking for its size, or whether it is
 * complete, is such a need, and calls this. */
typedef struct Completer Completer;
struct Completer {
    void (*complete)(Completer *completer);
};

/* A struct, a class or a union. It is incomplete from its first mention to its closing brace, and until then can only
 * be pointed at. That is how `struct Node { Node *next; }` can refer to itself, and why it cannot contain itself. */
typedef struct Record {
    const char *name; // NULL if it has neither a tag nor a typedef name
    Span span;
    bool is_union, is_complete;
    VEC(Field) fields;
    uint64_t size, alignment;
    uint64_t data_size; // what a copy may write: if it is a base, the derived class's fields may lie in the rest
    bool is_pinned;     // it may know its own address, so it is never moved as bytes, nor returned in registers
    Scope *scope;       // the rest is for sema alone
    const Type *type;
    VEC(Base) bases;
    struct Instance *instance; // what it was made from, if that is a class template,
    const char *spelling;      // and then its whole name: "Vec<float, 4>"
    struct Closure *closure;   // NULL unless it is a lambda's class
    Completer *completer;      // NULL unless its definition is waiting
    bool has_constructor;      // one that the user wrote, not `= default`
    bool copies_on_host;       // it or a part has a copy or a move constructor of which device code knows only that
    bool has_hidden_field;     // a private or protected one
    bool is_dynamic;           // it has virtual functions, and so a vtable pointer at offset 0
    VEC(const char *) friends; // by name alone
    bool is_being_defined;
    uint64_t bits_used; // by the fields so far
    // All are false in a C struct. Each is true if it or one of its parts has its own way of doing that.
    bool needs_construction, needs_copying, needs_assigning, needs_destruction;
    struct Class *as_class; // what sema/cxx/class/ knows of it
} Record;

typedef struct Enumeration {
    const char *name; // NULL if it has none
    Span span;
    bool is_scoped, is_fixed; // `enum class`; `enum E : short`
    TypeKind promoted;        // what its values become in arithmetic
    Scope *scope;
    const Type *type;
} Enumeration;

/* Types never change once made. A type may carry sugar, which says how it was written and does not make it another
 * type: a typedef's name and alignment, and `__restrict__`. Without that it is canonical, and exists only once. So two
 * types are equal if their `canonical` pointers are. */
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
    uint64_t alignment;                // that a typedef asks for, or 0
    const struct Dependent *dependent; // what a TYPE_DEPENDENT, or an array's length, stands for
    const Type *canonical;             // set by type_make, as is
    const Type *unqualified;           // the canonical type without its qualifiers
};

/* ---- Making types. Whatever is derived from the poison type is poison too. ---- */

/* For the kinds up to TYPE_NULLPTR. */
const Type *type_basic(TypeKind kind);

/* The same, but for a `char` that the program wrote or will see, whose sign depends on the host. */
const Type *type_of_keyword(const Compilation *c, TypeKind kind);

const Type *type_make(Compilation *c, Type type);
const Type *type_pointer(Compilation *c, const Type *base);
const Type *type_reference(Compilation *c, const Type *base, bool is_rvalue);
const Type *type_array(Compilation *c, const Type *element, uint64_t length);
const Type *type_qualified(Compilation *c, const Type *type, unsigned qualifiers); // adds to those it has
const Type *type_with_qualifiers(Compilation *c, const Type *type, unsigned qualifiers);
const Type *type_unqualified(Compilation *c, const Type *type);

/* ---- Asking about types ---- */

/* The qualifiers of `type`, or of an array's elements. */
unsigned type_qualifiers(const Type *type);

/* What a reference refers to; any other type itself. */
const Type *type_without_reference(const Type *type);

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
bool type_is_complete(const Type *type);   // its size is known: not `void`, `int[]` or a struct with no body yet

/* It, or each of its elements, has a destructor that must be called. */
bool type_needs_destruction(const Type *type);

/* ---- Layout. An object's address is a multiple of its alignment, and so is its size. ---- */

/* In bytes; 0 and 1 for an incomplete type. A reference counts as a pointer. */
uint64_t type_size(const Type *type);
uint64_t type_alignment(const Type *type);
uint64_t type_data_size(const Type *type); // see Record.data_size

/* `value` cut to the width of the integer `type`, and extended to 64 bits by its sign. */
uint64_t type_wrap(const Type *type, uint64_t value);

/* ---- For messages ---- */

/* As the user would write it: "const float *", "int (*)[4]". */
const char *type_spell(Compilation *c, const Type *type);
const char *type_spell_parameters(Compilation *c, const Type *function); // "int, float *"

#endif
