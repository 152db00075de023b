/* `new` and `delete`. Each is two steps that the language keeps apart: memory comes from an allocation function, and
 * an object is then initialised in it.
 *
 *     new T(x)    is    p = operator new(sizeof(T)); if (p) initialise *p from x; p
 *     delete p    is    if (p) { p->~T(); operator delete(p); }
 *
 * Unless the program has its own, those functions are malloc and free. Device code has no exceptions, so a `new` that
 * finds no memory gives a null pointer. */
#include "sema/constant/constant.h"
#include "sema/cxx/class/internal.h"
#include "sema/cxx/deduce.h"
#include "sema/cxx/object.h"
#include "sema/decl/init.h"
#include "sema/expr/convert.h"
#include "sema/expr/expr.h"
#include "sema/names/lookup.h"
#include "sema/node.h"

enum { MALLOC_ALIGNMENT = 16, COUNT_BYTES = 8 };

static Expr *size_constant(Sema *s, uint64_t bytes, Span span) {
    return node_integer(s, type_basic(TYPE_ULONG), bytes, span);
}

static Expr *is_not_null(Sema *s, const Binding *pointer, Span span) {
    return convert_scalar(s, node_bound(s, pointer, span), type_basic(TYPE_BOOL));
}

/* ---- Allocation functions ---- */

static SymbolVec class_functions(Sema *s, const Type *type, const char *name) {
    const Record *record = type_element(type)->record;
    return record ? lookup_within(s, record->scope, name) : (SymbolVec){0};
}

/* [expr.new]p9: those of the class hide the global ones. Of those, only what device code can call counts. */
static SymbolVec find_functions(Sema *s, const Type *type, const char *name, bool is_global) {
    SymbolVec found = is_global ? (SymbolVec){0} : class_functions(s, type, name);
    if (found.count > 0)
        return found;
    for (Symbol *symbol = scope_find(s->global, name); symbol; symbol = symbol->next)
        if (symbol->kind == SYMBOL_TEMPLATE || (symbol->kind == SYMBOL_FUNCTION && symbol->function->source->is_device))
            VEC_PUSH(s->arena, &found, symbol);
    return found;
}

/* Whether the call is for one of its candidates, rather than for what the library would give. */
static bool is_for_program(Sema *s, const Call *call) {
    bool is_ambiguous = false;
    if (call->candidates.count == 0)
        return false;
    return overload_is_member(call->candidates.items[0]) || overload_choose(s, call, &is_ambiguous);
}

static Expr *call_builtin(Sema *s, const char *name, Argument argument, Span span) {
    SymbolVec found = lookup_within(s, s->prelude, compilation_intern(s->c, name));
    ArgumentVec arguments = {0};
    VEC_PUSH(s->arena, &arguments, argument);
    return call_function(s, found.items[0]->function, NULL, arguments, span);
}

Expr *object_call_allocator(Sema *s, const char *name, ArgumentVec arguments, Span span) {
    bool allocates = strcmp(name, "operator new") == 0 || strcmp(name, "operator new[]") == 0;
    bool frees = strcmp(name, "operator delete") == 0 || strcmp(name, "operator delete[]") == 0;
    if (arguments.count != 1 || (!allocates && !frees))
        return NULL;
    if (frees)
        return call_builtin(s, "__builtin_free", arguments.items[0], span);
    Expr *address = call_builtin(s, "__builtin_malloc", arguments.items[0], span);
    return convert_scalar(s, address, type_pointer(s->c, type_basic(TYPE_VOID)));
}

/* The Itanium ABI's array cookie: `delete[]` must know how many elements to destroy, so their number lies just before
 * them. This is the room that it takes. */
static uint64_t cookie_size(Sema *s, const Type *element) {
    SymbolVec own = class_functions(s, element, "operator delete[]");
    bool wants_size =
        own.count == 1 && own.items[0]->kind == SYMBOL_FUNCTION && own.items[0]->function->type->parameters.count == 2;
    if (!type_needs_destruction(element) && !wants_size)
        return 0;
    return align_up(COUNT_BYTES, type_alignment(element));
}

static Expr *cookie_of(Sema *s, Expr *elements) {
    const Type *pointer = type_pointer(s->c, type_basic(TYPE_LONG));
    return node_dereference(s, bases_move_pointer(s, elements, -COUNT_BYTES, pointer), elements->span);
}

static Expr *array_bytes(Sema *s, const Type *element, Expr *count, uint64_t cookie) {
    const Type *size_type = type_basic(TYPE_ULONG);
    Expr *each = size_constant(s, type_size(element), count->span);
    Expr *all = node_binary(s, BINARY_UINT_MULTIPLY, size_type, convert_scalar(s, count, size_type), each);
    return node_binary(s, BINARY_UINT_ADD, size_type, all, size_constant(s, cookie, count->span));
}

/* ---- new ---- */

typedef struct Allocation {
    Sema *s;
    const AstNew *ast;
    Span span;
    const Type *type; // of the object, or of an element
    ArgumentVec placement;
    Argument initializer; // its `items`, whether they stood in braces or in parentheses
} Allocation;

static Call allocation_call(const Allocation *a, const char *name, Expr *bytes) {
    Call call = {.span = a->span, .name = name, .candidates = find_functions(a->s, a->type, name, a->ast->is_global)};
    VEC_PUSH(a->s->arena, &call.arguments, argument_of(bytes));
    VEC_APPEND(a->s->arena, &call.arguments, &a->placement);
    return call;
}

/* Whether it is `new (address) T`, which allocates nothing. */
static bool is_in_place(const Allocation *a) {
    Call call = allocation_call(a, a->ast->length ? "operator new[]" : "operator new", size_constant(a->s, 0, a->span));
    return a->placement.count == 1 && !is_for_program(a->s, &call);
}

/* A `void *` to so many bytes. */
static Expr *allocate(const Allocation *a, Expr *bytes) {
    Sema *s = a->s;
    Call call = allocation_call(a, a->ast->length ? "operator new[]" : "operator new", bytes);
    if (is_for_program(s, &call))
        return overload_call(s, &call);
    if (is_in_place(a))
        return init_from_argument(s, type_pointer(s->c, type_basic(TYPE_VOID)), a->placement.items[0], "a 'new'");
    if (a->placement.count > 0)
        return node_error(s, a->span, "no '%s' takes these arguments", call.name);

    call.candidates = find_functions(s, a->type, "operator new", true); // the library's `new[]` calls that
    if (is_for_program(s, &call))
        return overload_call(s, &call);
    if (type_alignment(a->type) > MALLOC_ALIGNMENT) {
        sema_unsupported(s, a->span, "'new' of a type that is aligned to more than %d bytes is not supported",
                         MALLOC_ALIGNMENT);
        return node_poison(s, a->span);
    }
    return call_builtin(s, "__builtin_malloc", argument_of(bytes), a->span);
}

/* NULL if the object is left as it is. */
static Expr *initial_value(const Allocation *a) {
    const AstExpr *ast = a->ast->initializer;
    if (!ast)
        return init_default(a->s, a->type, a->span);
    if (ast->kind == AST_EXPR_BRACES)
        return init_from_list(a->s, a->type, a->initializer, true);
    return init_from_parentheses(a->s, a->type, a->initializer.items, ast->span, "a 'new'");
}

static Expr *new_object(const Allocation *a) {
    Sema *s = a->s;
    const Type *pointer_type = type_pointer(s->c, a->type);
    Expr *memory = convert_scalar(s, allocate(a, size_constant(s, type_size(a->type), a->span)), pointer_type);
    Expr *value = initial_value(a);
    if (!value)
        return memory;

    const Binding *pointer = node_binding(s, pointer_type);
    Expr *object = node_dereference(s, node_bound(s, pointer, a->span), a->span);
    Expr *make = node_discard(s, node_initialize(s, object, value));
    if (!is_in_place(a))
        make = node_conditional(s, is_not_null(s, pointer, a->span), make, node_nothing(s, a->span));
    return node_let(s, pointer, memory, node_comma(s, make, node_bound(s, pointer, a->span)));
}

/* Whether the braces may leave an element out, which takes a default constructor. */
static bool can_be_left_out(const Allocation *a) {
    Trap trap = {0};
    Trap *outer = a->s->at.trap;
    a->s->at.trap = &trap;
    init_empty(a->s, a->type, a->span);
    a->s->at.trap = outer;
    return !trap.message;
}

/* The braces give the first elements. The rest are made alike, however many they are. */
static Expr *initialize_elements(const Allocation *a, const Binding *pointer, const Binding *count,
                                 const Expr *length) {
    Sema *s = a->s;
    const Type *long_type = type_basic(TYPE_LONG);
    const AstExpr *ast = a->ast->initializer;
    if (ast && ast->kind != AST_EXPR_BRACES && a->initializer.items.count > 0)
        return node_error(s, ast->span, "an array is initialised with a list in braces");

    Expr *steps = node_nothing(s, a->span);
    uint64_t given = 0;
    if (a->initializer.items.count > 0) {
        Expr *first = init_from_list(s, type_array(s->c, a->type, 0), a->initializer, true);
        if (node_is_poison(first))
            return first;
        Expr *start = convert_scalar(s, node_bound(s, pointer, a->span), type_pointer(s->c, first->type));
        steps = node_initialize(s, node_dereference(s, start, a->span), first);
        given = first->type->length;

        const Expr *constant = constant_fold(s, length);
        if (constant && constant->integer < given)
            return node_error(s, ast->span, "the array has %llu elements, but %llu are given",
                              (unsigned long long)constant->integer, (unsigned long long)given);
        if (constant && constant->integer == given && !can_be_left_out(a))
            return steps;
    }
    Expr *value = ast ? init_empty(s, a->type, a->span) : init_default(s, a->type, a->span);
    if (!value)
        return steps;

    const Binding *index = node_binding(s, long_type);
    Expr *skipped = node_integer(s, long_type, given, a->span);
    Expr *position = node_binary(s, BINARY_SINT_ADD, long_type, node_bound(s, index, a->span), skipped);
    Expr *element = node_index(s, node_bound(s, pointer, a->span), position, a->span);
    Expr *rest = node_binary(s, BINARY_SINT_SUBTRACT, long_type, node_bound(s, count, a->span), skipped);
    return node_comma(s, steps, node_repeat(s, index, rest, node_initialize(s, element, value)));
}

static Expr *new_array(const Allocation *a) {
    Sema *s = a->s;
    Span span = a->span;
    Expr *length = convert_to_integer(s, expr_check(s, a->ast->length));
    if (!node_is_poison(length) && !type_is_integer(length->type))
        return node_error(s, length->span, "an array's size must be an integer, not '%s'", sema_spell(s, length->type));
    const Binding *count = node_binding(s, type_basic(TYPE_LONG));
    uint64_t cookie = is_in_place(a) ? 0 : cookie_size(s, a->type);
    Expr *memory = allocate(a, array_bytes(s, a->type, node_bound(s, count, span), cookie));

    const Binding *elements = node_binding(s, type_pointer(s->c, a->type));
    Expr *steps = initialize_elements(a, elements, count, length);
    if (cookie > 0) {
        Expr *store = node_assign(s, cookie_of(s, node_bound(s, elements, span)), node_bound(s, count, span), span);
        steps = node_comma(s, store, steps);
    }

    const Binding *block = node_binding(s, memory->type);
    Expr *first = bases_move_pointer(s, node_bound(s, block, span), (int64_t)cookie, elements->type);
    Expr *made = node_let(s, elements, first, node_comma(s, steps, node_bound(s, elements, span)));
    Expr *result = node_conditional(s, is_not_null(s, block, span), made, node_integer(s, elements->type, 0, span));
    return node_let(s, count, convert_scalar(s, length, count->type), node_let(s, block, memory, result));
}

Expr *object_new(Sema *s, const AstExpr *ast) {
    Allocation a = {.s = s, .ast = ast->allocation, .span = ast->span};
    if (a.ast->placement)
        a.placement = argument_check_items(s, a.ast->placement);
    a.type = declarator_type_name(s, a.ast->type);
    const AstExpr *initializer = a.ast->initializer;
    if (deduce_is_class_placeholder(a.type))
        a.type = deduce_class(s, a.type, &initializer, ast->span);
    if (initializer)
        a.initializer = argument_check_list(s, initializer);
    Expr *only = argument_only_value(a.initializer);
    if (declarator_is_dependent(a.type) && only)
        a.type = deduce_auto(s, a.type, only);

    if (type_is_poison(a.type) || call_has_poison(a.placement) || call_has_poison(a.initializer.items))
        return node_poison(s, ast->span);
    if (!type_is_complete(a.type) || a.type->kind == TYPE_REFERENCE || declarator_is_dependent(a.type))
        return node_error(s, ast->span, "'new' cannot make a '%s'", sema_spell(s, a.type));
    if (a.type->kind == TYPE_ARRAY && !a.ast->length) {
        sema_unsupported(s, ast->span, "'new' of an array through a typedef is not supported; write 'new T[n]'");
        return node_poison(s, ast->span);
    }
    if (!class_check_concrete(s, a.type, ast->span))
        return node_poison(s, ast->span);
    return a.ast->length ? new_array(&a) : new_object(&a);
}

/* ---- delete ---- */

/* [expr.delete]p10: `operator delete(void *)`, or failing that the one that is told the size too. */
static Expr *deallocate(Sema *s, const Type *type, AstDelete how, Expr *memory, Expr *bytes) {
    Call call = {.span = memory->span, .name = how.is_array ? "operator delete[]" : "operator delete"};
    call.candidates = find_functions(s, type, call.name, how.is_global);
    if (call.candidates.count == 0)
        call.candidates = find_functions(s, type, "operator delete", true);
    VEC_PUSH(s->arena, &call.arguments,
             argument_of(convert_scalar(s, memory, type_pointer(s->c, type_basic(TYPE_VOID)))));

    bool is_ambiguous = false;
    if (overload_choose(s, &call, &is_ambiguous))
        return overload_call(s, &call);
    VEC_PUSH(s->arena, &call.arguments, argument_of(bytes));
    if (is_for_program(s, &call))
        return overload_call(s, &call);
    return call_builtin(s, "__builtin_free", call.arguments.items[0], call.span);
}

/* `pointer` is used twice, so evaluating it must do nothing. */
static Expr *delete_exactly(Sema *s, Expr *pointer, AstDelete how) {
    const Type *type = pointer->type->base;
    Expr *release = deallocate(s, type, how, pointer, size_constant(s, type_size(type), pointer->span));
    if (!type_needs_destruction(type))
        return release;
    return node_comma(s, class_destroy(s, node_dereference(s, pointer, pointer->span)), release);
}

Expr *object_delete_exactly(Sema *s, Expr *self) {
    return delete_exactly(s, self, (AstDelete){0});
}

static Expr *delete_object(Sema *s, Expr *pointer, AstDelete how) {
    const Type *type = pointer->type->base;
    Function *deleting = type->record ? type->record->as_class->deleting_destructor : NULL;
    if (!deleting)
        return delete_exactly(s, pointer, how);
    if (how.is_global) {
        sema_unsupported(s, pointer->span, "'::delete' of a class with a virtual destructor is not supported");
        return node_poison(s, pointer->span);
    }
    Expr *self = convert_scalar(s, pointer, type_pointer(s->c, type->record->type));
    return call_function(s, deleting, node_dereference(s, self, pointer->span), (ArgumentVec){0}, pointer->span);
}

static Expr *delete_array(Sema *s, Expr *pointer, AstDelete how) {
    const Type *element = pointer->type->base;
    uint64_t cookie = cookie_size(s, element);
    if (cookie == 0)
        return deallocate(s, element, how, pointer, size_constant(s, 0, pointer->span));

    const Binding *count = node_binding(s, type_basic(TYPE_LONG));
    Expr *block = bases_move_pointer(s, pointer, -(int64_t)cookie, pointer->type);
    Expr *bytes = array_bytes(s, element, node_bound(s, count, pointer->span), cookie);
    Expr *steps = deallocate(s, element, how, block, bytes);
    if (type_needs_destruction(element))
        steps = node_comma(s, destroy_elements(s, pointer, node_bound(s, count, pointer->span)), steps);
    return node_let(s, count, node_load(s, cookie_of(s, pointer)), steps);
}

Expr *object_delete(Sema *s, const AstExpr *ast) {
    Expr *operand = convert_to_operand(s, expr_check(s, ast->lhs));
    if (node_is_poison(operand))
        return operand;
    if (!type_is_pointer(operand->type) || operand->type->base->kind == TYPE_FUNCTION)
        return node_error(s, ast->span, "cannot delete '%s'; expected a pointer", sema_spell(s, operand->type));
    const Type *type = operand->type->base;
    if (type->kind != TYPE_VOID && !type_is_complete(type))
        return node_error(s, ast->span, "cannot delete a '%s', which is not defined here", sema_spell(s, type));

    const Binding *pointer = node_binding(s, operand->type);
    Expr *bound = node_bound(s, pointer, ast->span);
    Expr *steps =
        ast->deletion.is_array ? delete_array(s, bound, ast->deletion) : delete_object(s, bound, ast->deletion);
    Expr *guarded = node_conditional(s, is_not_null(s, pointer, ast->span), steps, node_nothing(s, ast->span));
    return node_let(s, pointer, operand, guarded);
}
