/* What the files of the object model share. In the order in which a class meets them:
 *
 *     bases.c      the base clause, and conversions along it
 *     layout.c     where bases and the vtable pointer lie
 *     members.c    the special member functions: those written, and those that C++ declares
 *     virtual.c    overriding, and virtual calls
 *     defaulted.c  whether a defaulted function is deleted or trivial
 *     construct.c  choosing a constructor
 *     define.c     what a constructor does before its body, and the bodies that nobody wrote
 *     vtable.c     the tables, and their thunks
 *     destroy.c    destructors
 *     access.c     public, protected and private */
#ifndef MINICU_SEMA_CXX_CLASS_INTERNAL_H
#define MINICU_SEMA_CXX_CLASS_INTERNAL_H

#include "sema/cxx/class.h"
#include "sema/decl/function.h"

/* A vtable pointer within an object of the class, and the table that it gets. */
typedef struct VtablePointer {
    uint64_t offset;
    Variable *table;
} VtablePointer;

/* `using Base::name;`, which may make a protected member public. */
typedef struct Exposure {
    const char *name;
    Access access;
} Exposure;

typedef struct Class {
    uint32_t horizon;    // at its closing brace
    FunctionVec methods; // its own, templates aside, and then the implicit ones
    Function *destructor, *deleting_destructor;
    bool is_final;
    bool copies_from_const, assigns_from_const; // it has a copy that takes a `const T &`
    VEC(Exposure) exposures;
    FunctionVec field_initializers, inherited_constructors; // those that have been needed

    bool is_empty;
    bool is_plain_old_data;
    const Record *primary;  // the base that shares that pointer, or NULL
    uint64_t extent;        // the end of its last base or field, empty ones included
    uint64_t size_as_base;  // where a derived class may go on
    size_t subobject_count; // of its bases, however far up

    FunctionVec slots;                           // of its vtable: the function that brought each in
    const Function *pure;                        // one that makes it abstract, or NULL
    bool declares_host_pure, inherits_host_pure; // a pure virtual function of the host's, which has no slot
    VEC(VtablePointer) vtable_pointers;
} Class;

/* bases.c */

/* The field that holds the direct base `index`. */
const Field *bases_field(const Record *record, size_t index);

/* The offset of a `base` that `derived` has just once. */
uint64_t bases_offset(const Record *base, const Record *derived);

/* `pointer` moved by `bytes`, as a `type`. */
Expr *bases_move_pointer(Sema *s, Expr *pointer, int64_t bytes, const Type *type);

/* layout.c */

void layout_bases(Sema *s, Record *record);
void layout_finish(Record *record);
/* [class]p7: whether C could lay it out, as `offsetof` needs. */
bool layout_is_standard(const Record *record);

/* members.c */

Class *members_of(Sema *s, Record *record);

/* A member function that sema defines, and that no scope knows of. */
Function *members_synthesize(Sema *s, Record *record, MethodKind kind, const char *name, const Type *type);

/* The type `void ()`. */
const Type *members_procedure_type(Sema *s);

/* virtual.c */

/* Finds which of the class's methods are virtual, and gives each its slot. */
void virtual_assign_slots(Sema *s, Record *record);

/* The method that `record` itself declares and that overrides `function`, or NULL. */
Function *virtual_find_overrider(const Record *record, const Function *function);

/* vtable.c */

/* A pure virtual function that nothing in `record` overrides, or NULL. */
const Function *vtable_find_pure(Sema *s, Record *record);

/* Adds the stores that make `self` behave as an object of its own class. */
void vtable_install(Sema *s, Expr *self, StmtVec *out);

/* The body of a METHOD_THUNK. */
void vtable_define_thunk(Sema *s, const Function *thunk, StmtVec *out);

/* define.c */

/* A call of `target` with `self`, or to construct if that is NULL, that passes on the current function's parameters. */
Expr *define_forwarding_call(Sema *s, Function *target, Expr *self);

/* destroy.c */

/* What the current destructor does after its body, or NULL. */
Expr *destroy_parts(Sema *s);

/* Destroys the `count` elements that `first` points to, from the last to the first. */
Expr *destroy_elements(Sema *s, Expr *first, Expr *count);

/* access.c */

/* Whether the member function may be used where sema stands. */
bool access_allows_method(Sema *s, const Function *method);

#endif
