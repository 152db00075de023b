/* [dcl.struct.bind]: `auto [a, b] = value;` declares one hidden variable, and names for its parts. Each name is kept as
 * a reference to its part, which the optimiser sees through. */
#include "sema/cxx/class.h"
#include "sema/cxx/object.h"
#include "sema/cxx/object/tuple.h"
#include "sema/decl/body.h"
#include "sema/expr/convert.h"
#include "sema/names/lookup.h"
#include "sema/node.h"
#include "sema/stmt.h"

/* A part, and the type that `decltype` gives its name. */
typedef struct Piece {
    Expr *e;
    const Type *type;
} Piece;
typedef VEC(Piece) PieceVec;

static void add_elements(Sema *s, Expr *array, size_t most, PieceVec *pieces) {
    for (uint64_t i = 0; i < array->type->length && i < most; i++) {
        Expr *index = node_integer(s, type_basic(TYPE_LONG), i, array->span);
        Expr *element = node_index(s, convert_to_value(s, array), index, array->span);
        VEC_PUSH(s->arena, pieces, (Piece){element, element->type});
    }
}

/* p4: the members must all be of one class, which may be a base. Returns how many classes have any. */
static size_t add_members(Sema *s, Expr *object, PieceVec *pieces) {
    const Record *record = object->type->record;
    size_t owners = 0;
    bool has_own = false;
    for (size_t i = 0; i < record->fields.count; i++) {
        const Field *field = &record->fields.items[i];
        Expr *part = node_field(s, object, field, object->span);
        if (field->role == FIELD_BASE)
            owners += add_members(s, part, pieces);
        if (field->role != FIELD_MEMBER)
            continue;
        has_own = true;
        if (!field->name)
            sema_error(s, object->span, "a class with an anonymous struct or union cannot be taken apart");
        else
            class_check_access(s, (MemberUse){record, record, field->access, field->name, field->name}, object->span);
        VEC_PUSH(s->arena, pieces, (Piece){part, field->type->kind == TYPE_REFERENCE ? field->type : part->type});
    }
    return owners + has_own;
}

/* p3: a variable that is no lvalue reference is the names' own, so its parts may be moved out of it. */
static void add_tuple_parts(Sema *s, const Variable *variable, Expr *whole, size_t count, PieceVec *pieces) {
    Expr *source = node_copy(s, whole);
    source->is_expiring = variable->type->kind != TYPE_REFERENCE || variable->type->is_rvalue;
    for (size_t i = 0; i < count; i++) {
        Piece piece = {tuple_part(s, source, i), tuple_part_type(s, whole->type, i, whole->span)};
        if (node_is_poison(piece.e) || type_is_poison(piece.type))
            return;
        VEC_PUSH(s->arena, pieces, piece);
    }
}

/* How many parts `whole` has. Past `wanted`, they need not all be in `pieces`. */
static uint64_t take_apart(Sema *s, Expr *whole, size_t wanted, PieceVec *pieces) {
    const Type *type = whole->type;
    if (type->kind == TYPE_ARRAY) {
        add_elements(s, whole, wanted, pieces);
        return type->length;
    }
    if (type->kind != TYPE_RECORD || type->record->is_union || !type_is_complete(type))
        sema_error(s, whole->span, "'%s' has no parts to name; expected an array or a class", sema_spell(s, type));
    else if (add_members(s, whole, pieces) > 1)
        sema_error(s, whole->span, "'%s' cannot be taken apart, as its members are of several classes",
                   sema_spell(s, type));
    else
        return pieces->count;
    pieces->count = 0;
    return wanted;
}

static void declare_name(Sema *s, const AstNamePart *name, Piece piece, StmtVec *out) {
    Symbol symbol = {.kind = SYMBOL_CONSTANT, .name = name->identifier, .span = name->span, .value = piece.e};
    if (node_bit_field(piece.e)) { // no reference can refer to it, so the name stands for the expression
        scope_declare(s, s->at.scope, symbol);
        return;
    }
    bool is_lvalue = node_is_lvalue(piece.e);
    const Type *reference = type_reference(s->c, piece.e->type, !is_lvalue);
    Stmt *declaration = stmt_add(s, out, STMT_DECLARE, name->span, convert_implicitly(s, piece.e, reference, "a name"));
    declaration->variable = body_add_local(s, name->identifier, reference, name->span);
    declaration->variable->declared_type = piece.type;
    symbol.kind = SYMBOL_VARIABLE;
    symbol.variable = declaration->variable;
    scope_declare(s, s->at.scope, symbol);
}

void object_declare_bindings(Sema *s, Variable *whole, AstNameVec names, StmtVec *out) {
    PieceVec pieces = {0};
    Expr *place = node_variable(s, whole, whole->span);
    if (whole->space != SPACE_LOCAL) {
        sema_unsupported(s, whole->span, "a structured binding that is not a local variable is not supported");
    } else if (!node_is_poison(place)) {
        uint64_t count;
        if (!place->type->record || !tuple_count_parts(s, place->type, whole->span, &count))
            count = take_apart(s, place, names.count, &pieces);
        else if (count == names.count)
            add_tuple_parts(s, whole, place, names.count, &pieces);
        if (count != names.count)
            sema_error(s, whole->span, "'%s' has %llu parts, but %zu names are given", sema_spell(s, place->type),
                       (unsigned long long)count, names.count);
    }

    for (size_t i = 0; i < names.count; i++) {
        const AstNamePart *name = lookup_last_part(names.items[i]);
        if (i < pieces.count)
            declare_name(s, name, pieces.items[i], out);
        else
            scope_declare(s, s->at.scope, (Symbol){.kind = SYMBOL_POISON, .name = name->identifier});
    }
}
