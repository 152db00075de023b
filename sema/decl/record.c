/* Records, laid out by the System V rules that the host's compiler follows. */
#include "sema/decl/record.h"

#include "sema/constant/constant.h"
#include "sema/cxx/cxx.h"
#include "sema/decl/decl.h"
#include "sema/names/lookup.h"
#include "sema/node.h"

Record *record_new(Sema *s, const char *name, Span span, Scope *home) {
    Record *record = arena_alloc(s->arena, sizeof *record);
    record->name = name;
    record->span = span;
    record->alignment = 1;
    record->type = type_make(s->c, (Type){.kind = TYPE_RECORD, .record = record});
    record->scope = scope_new(s, SCOPE_RECORD, home);
    record->scope->name = record->name;
    record->scope->record = record;
    return record;
}

static Record *declare_record(Sema *s, const AstRecord *ast, Scope *home) {
    const char *name = ast->name ? lookup_last_part(ast->name)->identifier : NULL;
    Record *record = record_new(s, name, ast->name ? ast->name->span : ast->span, home);
    record->is_union = ast->kind == AST_UNION;
    if (record->name)
        scope_declare_tag(s, home, record->name, record->span, record->type);
    return record;
}

/* Under any `#pragma pack`, GCC lets these cross the bounds of their type. */
static bool has_bit_fields(const AstRecord *ast) {
    for (size_t i = 0; i < ast->members.count; i++)
        for (size_t n = 0; n < ast->members.items[i]->declarators.count; n++)
            if (ast->members.items[i]->declarators.items[n].bit_width)
                return true;
    return false;
}

static void check_members(Sema *s, Record *record, const AstRecord *ast) {
    Scope *outer = s->at.scope;
    Access outer_access = s->access;
    s->at.scope = record->scope;
    s->access = ast->kind == AST_CLASS ? ACCESS_PRIVATE : ACCESS_PUBLIC;
    for (size_t i = 0; i < ast->members.count; i++)
        decl_check(s, ast->members.items[i], NULL);
    s->at.scope = outer;
    s->access = outer_access;
}

void record_define(Sema *s, Record *record, const AstRecord *ast) {
    Specifiers attributes = {0};
    specifiers_add(s, &attributes, &ast->attributes);
    record->is_being_defined = true;
    class_begin(s, record, ast);
    check_members(s, record, ast);

    if (ast->pack && (record->alignment > ast->pack || has_bit_fields(ast)))
        sema_unsupported(s, ast->name ? ast->name->span : ast->span,
                         "a struct whose layout '#pragma pack' changes is not supported");
    if (attributes.alignment > record->alignment)
        record->alignment = attributes.alignment;
    class_complete(s, record);
}

const Type *record_check(Sema *s, const AstRecord *ast, bool stands_alone) {
    bool is_qualified = ast->name && lookup_is_qualified(ast->name);
    Scope *home = is_qualified ? lookup_qualifier(s, ast->name) : s->at.scope;
    if (!home)
        return type_basic(TYPE_POISON);
    const Type *known = NULL;
    if (ast->name && !ast->has_body && !stands_alone) {
        known = lookup_tag(s, ast->name);
        while (home->kind != SCOPE_NAMESPACE && home->kind != SCOPE_BLOCK) // `struct Node *next;` declares it outside
            home = home->parent;
    } else if (ast->name) {
        const Symbol *tag = map_get(&home->tags, lookup_last_part(ast->name)->identifier);
        known = tag && tag->kind == SYMBOL_TYPE ? tag->type : NULL;
    }
    if (known && type_is_poison(known))
        return known;
    if (known && (known->kind != TYPE_RECORD || (ast->has_body && known->record->is_being_defined))) {
        sema_error(s, ast->name->span, "'%s' is already defined", sema_spell(s, known));
        sema_note(s, known->record ? known->record->span : known->enumeration->span, "the earlier definition is here");
        return known;
    }
    Record *record = known ? known->record : declare_record(s, ast, home);
    if (ast->has_body && sema_nest(s, ast->span)) {
        record_define(s, record, ast);
        s->nesting--;
    }
    return record->type;
}

/* Gives `field` the next place in `record`. A bit-field never straddles a unit of its type's size. */
static void place_field(Record *record, Field *field, bool is_bit_field) {
    uint64_t unit = 8 * field->alignment;
    uint64_t bits = is_bit_field ? field->bit_width : 8 * type_size(field->type);
    uint64_t start = record->is_union ? 0 : record->bits_used;
    if (!is_bit_field || bits == 0 || start % unit + bits > unit)
        start = align_up(start, unit);
    if (!is_bit_field && record->bases.count > 0)
        start = 8 * class_avoid_empty_bases(record, field->type, start / 8, field->alignment);

    field->offset = start / 8;
    field->bit_offset = (uint32_t)(start % 8);
    if (start + bits > record->bits_used)
        record->bits_used = start + bits;
    if ((field->name || !is_bit_field) && field->alignment > record->alignment)
        record->alignment = field->alignment;
}

void record_append_field(Sema *s, Record *record, Field field) {
    if (field.alignment < type_alignment(field.type))
        field.alignment = type_alignment(field.type);
    place_field(record, &field, field.bit_width > 0);
    VEC_PUSH(s->arena, &record->fields, field);
}

static uint32_t check_bit_width(Sema *s, Field *field, const AstExpr *ast) {
    const Expr *width = constant_integer(s, ast, "a bit-field's width");
    if (node_is_poison(width) || type_is_poison(field->type))
        return 1;
    if (!type_is_integer(field->type))
        sema_error(s, field->span, "a bit-field must be an integer, not '%s'", sema_spell(s, field->type));
    else if ((int64_t)width->integer < (field->name ? 1 : 0))
        sema_error(s, ast->span, "a bit-field's width must be positive");
    else if (width->integer > 8 * type_size(field->type))
        sema_unsupported(s, ast->span, "a bit-field wider than its type is not supported");
    else
        return (uint32_t)width->integer;
    field->type = type_basic(TYPE_POISON);
    return 1;
}

static const Type *check_field_type(Sema *s, const Record *record, Declared declared) {
    const Type *type = declared.type;
    if (!type_is_complete(type) && type->kind != TYPE_ARRAY) // the last field may be `float rest[];`
        sema_error(s, declared.span, "the field '%s' has the incomplete type '%s'", declared.name, sema_spell(s, type));
    else if (declarator_is_dependent(type))
        sema_error(s, declared.span, "a field cannot be 'auto'");
    else if (type->kind == TYPE_LONG_DOUBLE)
        sema_unsupported(s, declared.span, "'long double' in memory is not supported; use 'double'");
    else if (record->bits_used / 8 + type_size(type) > MAX_OBJECT_BYTES)
        sema_limit(s, declared.span, "this struct is larger than the limit of 1 TiB");
    else if (class_check_concrete(s, type, declared.span))
        return type;
    return type_basic(TYPE_POISON);
}

void record_add_field(Sema *s, const Specifiers *specifiers, Declared declared, const AstInitDeclarator *ast) {
    Record *record = s->at.scope->record;
    Field field = {
        .name = declared.name,
        .type = check_field_type(s, record, declared),
        .span = declared.span,
        .access = s->access,
        .is_mutable = specifiers_have(specifiers, AST_SPEC_MUTABLE),
        .initializer = ast->initializer,
        .has_equals = ast->has_equals,
    };
    if (ast->bit_width)
        field.bit_width = check_bit_width(s, &field, ast->bit_width);
    else
        field.alignment = specifiers->alignment;

    if (!field.name) { // `int : 4;` only takes room
        field.alignment = type_alignment(field.type);
        place_field(record, &field, true);
        return;
    }
    Member member = {.record = record, .index = record->fields.count};
    scope_declare(s, record->scope, (Symbol){SYMBOL_FIELD, field.name, field.span, .member = member});
    record_append_field(s, record, field);
}

void record_add_anonymous(Sema *s, const Type *type, Variable *holder) {
    Member outer = {.union_local = holder};
    if (!holder) {
        Record *record = s->at.scope->record;
        Field field = {.type = type, .span = type->record->span, .access = s->access};
        outer = (Member){.record = record, .index = record->fields.count};
        record_append_field(s, record, field);
    }
    const Map *names = &type->record->scope->names;
    for (size_t i = 0; i < names->capacity; i++) {
        outer.inner = names->entries[i].value;
        if (outer.inner && outer.inner->kind == SYMBOL_FIELD)
            scope_declare(s, s->at.scope,
                          (Symbol){SYMBOL_FIELD, outer.inner->name, outer.inner->span, .member = outer});
    }
}
