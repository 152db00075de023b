/* What C++ adds to records: bases, constructors, copies, destructors, virtual functions and access.
 * sema/cxx/class/ does the work, and its internal.h says which file has what. */
#ifndef MINICU_SEMA_CXX_CLASS_H
#define MINICU_SEMA_CXX_CLASS_H

#include "sema/cxx/overload.h"

/* What a member function is for, if the language gives it a purpose. */
typedef enum MethodKind {
    METHOD_ORDINARY,
    METHOD_DEFAULT_CONSTRUCTOR, // the special member functions of [special]
    METHOD_COPY_CONSTRUCTOR,
    METHOD_MOVE_CONSTRUCTOR,
    METHOD_COPY_ASSIGNMENT,
    METHOD_MOVE_ASSIGNMENT,
    METHOD_DESTRUCTOR,
    METHOD_FIELD_INITIALIZER,     // those that no program can name: the `= 1` after the field `index`,
    METHOD_INHERITED_CONSTRUCTOR, // which passes its arguments to the base's `target`,
    METHOD_THUNK,                 // which goes back `index` bytes from `this`, and calls `target`,
    METHOD_DELETING_DESTRUCTOR,   // which is what `delete p` calls if the destructor is virtual
    METHOD_CLOSURE_CONVERSION,    // which gives the address of the next,
    METHOD_CLOSURE_INVOKER,       // which is static, and calls a lambda's `target`
} MethodKind;

/* What sema knows of a member function beyond what it knows of any function. */
typedef struct Method {
    MethodKind kind;
    bool takes_only_lvalue, takes_only_rvalue; // `f() &` and `f() &&`
    bool is_virtual, is_pure, is_override, is_final;
    size_t slot;           // of a virtual one, in its class's table
    bool is_implicit;      // nobody declared it
    bool is_user_provided; // it is neither that, nor defaulted or deleted where it is first declared
    bool is_examined;      // of a defaulted one: the next two are known
    bool is_trivial;       // it does nothing, or only copies bytes
    const char *why_deleted;
    Function *target;
    uint64_t index;
    Expr *value; // of a field's initializer, if it has no need of `this`
} Method;

/* ---- Defining a class ---- */

/* Before its members: adds the bases and the pointer to the vtable, and gives them their places. */
void class_begin(Sema *s, Record *record, const AstRecord *ast);

/* The first offset from `offset` on, in steps of `alignment`, where a field of `type` meets no empty base. */
uint64_t class_avoid_empty_bases(const Record *record, const Type *type, uint64_t offset, uint64_t alignment);

/* A newly declared member function, and a `using Base::name;` among the members, which returns whether that is all. */
void class_add_method(Sema *s, Function *method);
bool class_add_using(Sema *s, Record *record, const AstName *name);

/* After its members: gives it its size, and declares what C++ declares for it. */
void class_complete(Sema *s, Record *record);

/* Adds what a member function does before its written body, or all that it does if sema defines it. */
void class_begin_body(Sema *s, Function *method, StmtVec *out);

/* ---- Bases and access ---- */

/* Whether `derived` has `base` among its bases, however far up. */
bool class_is_base_of(const Record *base, const Record *derived);
bool class_is_same_or_base(const Record *base, const Type *type);

/* What the bases of `record` have of that name, for a record that has nothing of its own. */
SymbolVec class_lookup_in_bases(Sema *s, const Record *record, const char *identifier, bool skips_dependent);

/* The part of `object` that is a `base`, which may be its own class. Access is not checked. */
Expr *class_to_base(Sema *s, Expr *object, const Record *base);

/* `pointer` as a `type`, which points to a base of its class or to a class derived from that. Null stays null. */
Expr *class_convert_pointer(Sema *s, Expr *pointer, const Type *type);

/* Reports a conversion between `derived` and a `base` that is private or protected here. */
void class_check_base_access(Sema *s, const Record *base, const Record *derived, Span use);

/* A member of `home`, as it is found through the class `naming`. */
typedef struct MemberUse {
    const Record *naming, *home;
    Access access;
    const char *name;
    const char *spelling; // for messages
} MemberUse;

/* Reports the use of a member that is private or protected here. */
void class_check_access(Sema *s, MemberUse member, Span use);

/* ---- Making, copying and destroying objects ---- */

/* The constructors of `record`, with those that it inherits. */
SymbolVec class_constructors(Sema *s, const Record *record);

/* Reports a constructor that we could not read, which might take what no other does. Returns whether there is one. */
bool class_report_unread_constructor(Sema *s, const Record *record, Span use);

/* A value of the record `type`: from `type x(arguments);`, and from `type x{list};` or `type x = {list};`. */
Expr *class_construct(Sema *s, const Type *type, ArgumentVec arguments, Span span);
Expr *class_construct_from_list(Sema *s, const Type *type, Argument list, bool is_direct);

/* The same from `type x;`, or NULL if there is nothing to do. `*is_user_provided` says whose constructor that is. */
Expr *class_construct_default(Sema *s, const Type *type, Span span, bool *is_user_provided);

/* A `type` that is copied or moved from the record in `place`, which may be of a derived class. */
Expr *class_copy(Sema *s, Expr *place, const Type *type);

/* [over.match.list]: the constructors that a list is for, and the arguments that they get. */
Call class_list_constructors(Sema *s, const Type *type, Argument list);

/* Turns `made`, a call of a base's `constructor`, into a value of the class `derived` that inherits it. */
Expr *class_inherit_constructor(Sema *s, Record *derived, Function *constructor, Expr *made);

/* The part, at an offset from the start of `record`, that the field's `= 1` initialises. */
Part class_field_default(Sema *s, Record *record, size_t index, Span use);

/* Runs the destructor of what is in `place`, or of each element, and never that of a derived class. */
Expr *class_destroy(Sema *s, Expr *place);

/* `object.~T()`. */
Expr *class_call_destructor(Sema *s, Expr *object, bool is_qualified, Span span);

/* Reports an object of an abstract class, and returns whether `type` is none. */
bool class_check_concrete(Sema *s, const Type *type, Span span);

/* ---- Calling a member function ---- */

/* Works out whether a defaulted function is deleted or trivial. Anything else is left as it is. */
void class_examine(Sema *s, Function *function);

/* [class.copy.ctor]p10: overload resolution passes over a defaulted move that would be deleted. */
bool class_is_ignored_move(Sema *s, Function *function);

/* What `call`, of a trivial function, comes to. */
Expr *class_trivial_call(Sema *s, Expr *call);

/* Turns `call`, of a virtual function on `object`, into a call of whichever function overrides that. */
Expr *class_virtual_call(Sema *s, Expr *call, const Expr *object);

/* ---- For the type traits ---- */

typedef enum ClassProperty {
    CLASS_IS_EMPTY,
    CLASS_IS_POLYMORPHIC,
    CLASS_IS_ABSTRACT,
    CLASS_IS_FINAL,
    CLASS_IS_TRIVIALLY_COPYABLE,
    CLASS_IS_TRIVIAL,
    CLASS_IS_TRIVIALLY_DESTRUCTIBLE,
    CLASS_HAS_VIRTUAL_DESTRUCTOR,
    CLASS_IS_STANDARD_LAYOUT,
    CLASS_HAS_TRIVIAL_DEFAULT_CONSTRUCTOR,
    CLASS_HAS_TRIVIAL_COPY_CONSTRUCTOR,
    CLASS_HAS_TRIVIAL_COPY_ASSIGNMENT,
} ClassProperty;

/* Of a complete record. */
bool class_has_property(Sema *s, const Record *record, ClassProperty property);

#endif
