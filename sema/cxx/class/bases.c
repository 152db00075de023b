/* Inheritance. An object of a derived class holds an object of each of its bases, as it holds a field. So that is how
 * a base is kept: as a field with no name. Converting to a base is then selecting that field, and converting a pointer
 * is adding its offset. Only a virtual base would not lie at a fixed offset, and those are refused. */
#include "sema/cxx/class/internal.h"
#include "sema/expr/convert.h"
#include "sema/names/lookup.h"
#include "sema/node.h"

enum { MAX_BASE_SUBOBJECTS = 4096 };

/* ---- The base clause ---- */

/* Why `type` cannot be a base of `record`, or NULL if it can. */
static const char *why_no_base(const Record *record, const Type *type) {
    if (type->kind != TYPE_RECORD)
        return "it is not a class";
    if (!type_is_complete(type))
        return "it is not defined";
    if (type->record->is_union || record->is_union)
        return "a union takes no part in inheritance";
    if (type->record->as_class->is_final)
        return "it is final";
    for (size_t i = 0; i < record->bases.count; i++)
        if (record->bases.items[i].type->record == type->record)
            return "it is one already";
    return NULL;
}

static void add_base(Sema *s, Record *record, Base base, Access access, Span span) {
    const char *problem = why_no_base(record, base.type);
    if (problem) {
        sema_error(s, span, "'%s' cannot be a base: %s", sema_spell(s, base.type), problem);
        return;
    }
    const Class *inherited = base.type->record->as_class;
    size_t subobject_count = record->as_class->subobject_count + 1 + inherited->subobject_count;
    if (subobject_count > MAX_BASE_SUBOBJECTS) {
        sema_limit(s, span, "this class has more than the limit of %d bases, counting theirs", MAX_BASE_SUBOBJECTS);
        return;
    }
    record->as_class->subobject_count = subobject_count;
    record->is_dynamic |= base.type->record->is_dynamic;
    record->as_class->inherits_host_pure |= inherited->declares_host_pure || inherited->inherits_host_pure;

    base.type = base.type->record->type;
    base.field = record->fields.count;
    Field field = {.type = base.type, .span = span, .role = FIELD_BASE, .access = access};
    field.alignment = type_alignment(base.type);
    VEC_PUSH(s->arena, &record->fields, field);
    VEC_PUSH(s->arena, &record->bases, base);
}

/* [class.access.base]p2: the bases of a `class` are private unless it says otherwise. */
static Access access_of(const AstRecord *derived, const AstBase *base) {
    switch (base->access) {
    case AST_ACCESS_DEFAULT: return derived->kind == AST_CLASS ? ACCESS_PRIVATE : ACCESS_PUBLIC;
    case AST_ACCESS_PUBLIC: return ACCESS_PUBLIC;
    case AST_ACCESS_PROTECTED: return ACCESS_PROTECTED;
    case AST_ACCESS_PRIVATE: return ACCESS_PRIVATE;
    }
    UNREACHABLE();
}

static void check_base_clause(Sema *s, Record *record, const AstRecord *ast) {
    for (size_t i = 0; i < ast->bases.count; i++) {
        const AstBase *written = &ast->bases.items[i];
        if (written->is_virtual)
            sema_unsupported(s, written->type->span, "a virtual base class is not supported");

        Base base = {0};
        Scope *here = s->at.scope;
        s->at.scope = record->scope->parent;
        TypeVec types = pack_base_types(s, written, &base.is_dependent);
        s->at.scope = here;
        for (size_t j = 0; j < types.count; j++) {
            base.type = types.items[j];
            if (!type_is_poison(base.type))
                add_base(s, record, base, access_of(ast, written), written->type->span);
        }
    }
}

/* The vtable pointer comes first, so whether there is one must be known before any field has its place. */
static bool declares_virtual(const AstRecord *ast) {
    for (size_t i = 0; i < ast->members.count; i++)
        if (ast_find_specifier(ast->members.items[i], AST_SPEC_VIRTUAL))
            return true;
    return false;
}

static bool declares_host_pure(const AstRecord *ast) {
    for (size_t i = 0; i < ast->members.count; i++)
        if (ast->members.items[i]->kind == AST_DECL_HOST_FUNCTION && ast->members.items[i]->definition == AST_PURE)
            return true;
    return false;
}

void class_begin(Sema *s, Record *record, const AstRecord *ast) {
    Class *class = members_of(s, record);
    class->declares_host_pure = declares_host_pure(ast);
    class->is_final = ast->is_final;
    record->is_dynamic = declares_virtual(ast);
    if (record->is_dynamic && record->is_union) {
        sema_error(s, record->span, "a union cannot have virtual functions");
        record->is_dynamic = false;
    }
    check_base_clause(s, record, ast);
    layout_bases(s, record);
}

/* ---- Who derives from whom ---- */

const Field *bases_field(const Record *record, size_t index) {
    return &record->fields.items[record->bases.items[index].field];
}

/* How many objects of the class `base` there are in a `derived`, which counts itself. */
static size_t count_within(const Record *base, const Record *derived) {
    size_t count = base == derived;
    for (size_t i = 0; i < derived->bases.count; i++)
        count += count_within(base, derived->bases.items[i].type->record);
    return count;
}

bool class_is_base_of(const Record *base, const Record *derived) {
    if (base == derived || !base->is_complete)
        return false;
    type_is_complete(derived->type); // a template's instance has no bases until something needs them
    return count_within(base, derived) > 0;
}

bool class_is_same_or_base(const Record *base, const Type *type) {
    return type->kind == TYPE_RECORD && (type->record == base || class_is_base_of(base, type->record));
}

/* The direct base of `derived` on the way to `base`. */
static const Field *step_towards(const Record *base, const Record *derived) {
    size_t i = 0;
    while (count_within(base, derived->bases.items[i].type->record) == 0)
        i++;
    return bases_field(derived, i);
}

uint64_t bases_offset(const Record *base, const Record *derived) {
    if (base == derived)
        return 0;
    const Field *step = step_towards(base, derived);
    return step->offset + bases_offset(base, step->type->record);
}

/* ---- Converting ---- */

static bool check_unambiguous(Sema *s, const Record *base, const Record *derived, Span span) {
    if (count_within(base, derived) == 1)
        return true;
    sema_error(s, span, "'%s' is an ambiguous base of '%s', which holds more than one", sema_spell(s, base->type),
               sema_spell(s, derived->type));
    return false;
}

Expr *class_to_base(Sema *s, Expr *object, const Record *base) {
    if (node_is_poison(object) || !check_unambiguous(s, base, object->type->record, object->span))
        return node_poison(s, object->span);
    while (object->type->record != base)
        object = node_field_storage(s, object, step_towards(base, object->type->record), object->span);
    return object;
}

Expr *bases_move_pointer(Sema *s, Expr *pointer, int64_t bytes, const Type *type) {
    if (bytes == 0)
        return convert_scalar(s, pointer, type);
    const Type *byte_pointer = type_pointer(s->c, type_basic(TYPE_CHAR));
    Expr *start = convert_scalar(s, pointer, byte_pointer);
    Expr *distance = node_integer(s, type_basic(TYPE_LONG), (uint64_t)bytes, pointer->span);
    return convert_scalar(s, node_binary(s, BINARY_POINTER_ADD, byte_pointer, start, distance), type);
}

Expr *class_convert_pointer(Sema *s, Expr *pointer, const Type *type) {
    const Record *from = pointer->type->base->record;
    const Record *to = type->base->record;
    bool goes_up = class_is_base_of(to, from);
    const Record *base = goes_up ? to : from;
    const Record *derived = goes_up ? from : to;
    if (!check_unambiguous(s, base, derived, pointer->span))
        return node_poison(s, pointer->span);

    int64_t offset = (int64_t)bases_offset(base, derived);
    int64_t bytes = goes_up ? offset : -offset;
    if (bytes == 0 || pointer->kind == EXPR_ADDRESS)
        return bases_move_pointer(s, pointer, bytes, type);

    // [conv.ptr]p3:    p ? (char *)p + offset : nullptr
    const Binding *p = node_binding(s, pointer->type);
    Expr *is_object = convert_scalar(s, node_bound(s, p, pointer->span), type_basic(TYPE_BOOL));
    Expr *moved = bases_move_pointer(s, node_bound(s, p, pointer->span), bytes, type);
    Expr *null = node_integer(s, moved->type, 0, pointer->span);
    return node_let(s, p, pointer, node_conditional(s, is_object, moved, null));
}

/* ---- Names ---- */

static bool contains(SymbolVec symbols, const Symbol *symbol) {
    for (size_t i = 0; i < symbols.count; i++) {
        const Symbol *known = symbols.items[i];
        bool are_types = known->kind == SYMBOL_TYPE && symbol->kind == SYMBOL_TYPE;
        if (known == symbol || (are_types && type_equal(known->type, symbol->type)))
            return true;
    }
    return false;
}

/* [class.member.lookup]: a name that two bases declare is ambiguous. Both are found, and whoever asked says so. */
SymbolVec class_lookup_in_bases(Sema *s, const Record *record, const char *identifier, bool skips_dependent) {
    SymbolVec found = {0};
    if (strcmp(identifier, CONSTRUCTOR_NAME) == 0)
        return found;
    for (size_t i = 0; i < record->bases.count; i++) {
        const Base *base = &record->bases.items[i];
        if (skips_dependent && base->is_dependent)
            continue;
        SymbolVec inherited = lookup_within(s, base->type->record->scope, identifier);
        for (size_t j = 0; j < inherited.count; j++)
            if (!contains(found, inherited.items[j]))
                VEC_PUSH(s->arena, &found, inherited.items[j]);
    }
    return found;
}

bool class_add_using(Sema *s, Record *record, const AstName *name) {
    const char *identifier = lookup_last_part(name)->identifier;
    Exposure exposure = {identifier, s->access};
    VEC_PUSH(s->arena, &members_of(s, record)->exposures, exposure);
    if (name->parts.count < 2)
        return false;

    // [class.qual]p2: `using Base::Base;` names the constructors.
    const Scope *named = lookup_qualifier(s, name);
    if (!named)
        return true;
    for (size_t i = 0; i < record->bases.count; i++) {
        Base *base = &record->bases.items[i];
        const char *qualifier = name->parts.items[name->parts.count - 2].identifier;
        bool repeats_name = identifier == qualifier || identifier == base->type->record->name;
        if (base->type->record == named->record && repeats_name) {
            base->inherits_constructors = true;
            return true;
        }
    }
    return false;
}
