/* Filling vtables. Each slot gets the final overrider: the function of the most derived class that has one.
 *
 * A second base with virtual functions lies further on in the object, with a vtable pointer of its own. A call through
 * it passes the address of that base, while the overrider expects the start of its own class. So that table holds
 * thunks: little functions that move `this` back and go on to the overrider.
 *
 * The tables are the device's alone. As under nvcc, an object that the host made has the host's, and a virtual call on
 * it faults. */
#include "sema/cxx/class/internal.h"
#include "sema/expr/convert.h"
#include "sema/node.h"
#include "sema/stmt.h"

enum { SLOT_BYTES = 8 };

/* An object within the whole one: the whole itself, or a base of another such. */
typedef struct Subobject {
    Record *record;
    uint64_t offset;                 // in the whole
    const struct Subobject *derived; // NULL for the whole
} Subobject;

typedef struct Overrider {
    Function *function;
    uint64_t offset; // of its class in the whole
} Overrider;

/* ---- Final overriders ---- */

/* Among `subobject` and the classes that derive from it, the most derived first. */
static Overrider find_from_whole(const Subobject *subobject, const Function *function) {
    if (subobject->derived) {
        Overrider found = find_from_whole(subobject->derived, function);
        if (found.function)
            return found;
    }
    return (Overrider){virtual_find_overrider(subobject->record, function), subobject->offset};
}

static Overrider final_overrider(const Subobject *subobject, const Function *function) {
    Overrider found = find_from_whole(subobject, function);
    for (const Record *base = subobject->record->as_class->primary; !found.function; base = base->as_class->primary)
        found = (Overrider){virtual_find_overrider(base, function), subobject->offset};
    return found;
}

/* Called for each subobject that has a vtable pointer of its own. */
typedef void TableVisitor(Sema *s, const Subobject *subobject, Record *whole);

static void visit_tables(Sema *s, const Subobject *subobject, Record *whole, TableVisitor *visit) {
    const Record *record = subobject->record;
    bool is_primary = subobject->derived && subobject->derived->record->as_class->primary == record;
    if (!is_primary)
        visit(s, subobject, whole);
    for (size_t i = 0; i < record->bases.count; i++) {
        const Field *field = bases_field(record, i);
        Subobject base = {field->type->record, subobject->offset + field->offset, subobject};
        if (base.record->is_dynamic)
            visit_tables(s, &base, whole, visit);
    }
}

static void note_pure(Sema *s, const Subobject *subobject, Record *whole) {
    (void)s;
    const FunctionVec *slots = &subobject->record->as_class->slots;
    for (size_t i = 0; i < slots->count && !whole->as_class->pure; i++) {
        const Function *function = final_overrider(subobject, slots->items[i]).function;
        if (function->source->method.is_pure)
            whole->as_class->pure = function;
    }
}

const Function *vtable_find_pure(Sema *s, Record *record) {
    visit_tables(s, &(Subobject){.record = record}, record, note_pure);
    return record->as_class->pure;
}

/* ---- Thunks ---- */

/* Whether a covariant result must be moved to the base that the slot's callers expect. */
static bool moves_result(const Function *overrider, const Function *slot) {
    const Type *ours = overrider->type->base;
    const Type *theirs = slot->type->base;
    if (type_equal(ours, theirs) || !ours->base || !theirs->base || !theirs->base->record)
        return false;
    return class_is_same_or_base(theirs->base->record, ours->base) &&
           bases_offset(theirs->base->record, ours->base->record) != 0;
}

static Function *make_thunk(Sema *s, Function *overrider, const Function *slot, uint64_t distance) {
    Function *thunk = members_synthesize(s, overrider->source->home->record, METHOD_THUNK, "thunk", slot->type);
    thunk->span = overrider->span;
    thunk->source->method.target = overrider;
    thunk->source->method.index = distance;
    return thunk;
}

void vtable_define_thunk(Sema *s, const Function *thunk, StmtVec *out) {
    const Method *method = &thunk->source->method;
    Expr *base = node_load(s, node_variable(s, s->at.body->self, thunk->span));
    Expr *self = bases_move_pointer(s, base, -(int64_t)method->index, base->type);
    Expr *result = define_forwarding_call(s, method->target, self);
    if (!node_is_poison(result) && moves_result(method->target, thunk))
        result = class_convert_pointer(s, result, node_held_type(s, thunk->type->base));
    stmt_add(s, out, STMT_RETURN, thunk->span, result);
}

/* ---- The tables ---- */

/* What goes into a slot. NULL for a function that device code cannot run, so that a call of it faults. */
static Function *entry_for(Sema *s, const Subobject *subobject, const Function *slot) {
    Overrider overrider = final_overrider(subobject, slot);
    Function *function = overrider.function;
    class_examine(s, function);
    const FunctionSource *source = function->source;
    if (source->method.is_pure || source->is_deleted || !(source->is_device || source->is_defaulted))
        return NULL;

    uint64_t distance = subobject->offset - overrider.offset;
    if (distance != 0 || moves_result(function, slot))
        function = make_thunk(s, function, slot, distance);
    function_use(s, function, function->span);
    return function;
}

static void make_table(Sema *s, const Subobject *subobject, Record *whole) {
    const FunctionVec *slots = &subobject->record->as_class->slots;
    StaticData *data = arena_alloc(s->arena, sizeof *data);
    data->bytes = arena_alloc_array(s->arena, slots->count, SLOT_BYTES);
    for (size_t i = 0; i < slots->count; i++) {
        Relocation entry = {.offset = i * SLOT_BYTES, .function = entry_for(s, subobject, slots->items[i])};
        if (entry.function)
            VEC_PUSH(s->arena, &data->relocations, entry);
    }

    const Type *address = type_pointer(s->c, type_basic(TYPE_VOID));
    Variable *table = arena_alloc(s->arena, sizeof *table);
    *table = (Variable){
        .name = "vtable",
        .source_name = scope_qualify(s, whole->scope, "vtable"),
        .type = type_array(s->c, type_qualified(s->c, address, QUALIFIER_CONST), slots->count),
        .span = whole->span,
        .space = SPACE_GLOBAL,
        .alignment = SLOT_BYTES,
        .is_read_only = true,
        .data = data,
    };
    VEC_PUSH(s->arena, &whole->as_class->vtable_pointers, (VtablePointer){subobject->offset, table});
}

void vtable_install(Sema *s, Expr *self, StmtVec *out) {
    Record *record = self->type->record;
    Class *class = record->as_class;
    if (!record->is_dynamic)
        return;
    if (class->vtable_pointers.count == 0)
        visit_tables(s, &(Subobject){.record = record}, record, make_table);

    const Type *address = type_pointer(s->c, type_basic(TYPE_VOID));
    for (size_t i = 0; i < class->vtable_pointers.count; i++) {
        VtablePointer pointer = class->vtable_pointers.items[i];
        Expr *where =
            bases_move_pointer(s, node_address(s, self), (int64_t)pointer.offset, type_pointer(s->c, address));
        Expr *table = convert_scalar(s, node_address(s, node_variable(s, pointer.table, self->span)), address);
        Expr *store = node_assign(s, node_dereference(s, where, self->span), table, self->span);
        stmt_add(s, out, STMT_EXPRESSION, self->span, store);
    }
}
