/* Initializers, and the lists in braces that fill arrays and records. */
#include "sema/init.h"

#include "sema/cast.h"
#include "sema/class.h"
#include "sema/constant.h"
#include "sema/convert.h"
#include "sema/expr.h"
#include "sema/lookup.h"
#include "sema/node.h"

/* The items of one pair of braces, as they are dealt out to the parts of one aggregate. */
typedef struct Filling {
    Sema *s;
    AstExprVec items;
    size_t next;
    Expr *peeked; // the next item, if it has been checked
    Expr *result;
    Span span;
    bool has_failed;
} Filling;

static bool takes_list(const Type *type) {
    if (type->kind == TYPE_RECORD)
        return !type->record->has_constructor && !type->record->has_hidden_field;
    return type->kind == TYPE_ARRAY;
}

static bool takes_string(const Type *type, const AstExpr *ast) {
    return ast->kind == AST_EXPR_STRING && type->kind == TYPE_ARRAY && type->base->kind >= TYPE_CHAR &&
           type->base->kind <= TYPE_UCHAR;
}

static Expr *repeat(Sema *s, const Type *type, Expr *value, uint64_t count, bool is_zeroed) {
    if (value && node_is_poison(value))
        return value;
    Expr *e = node_new(s, EXPR_AGGREGATE, type_unqualified(s->c, type), value ? value->span : (Span){0});
    e->aggregate.is_zeroed = is_zeroed;
    if (value)
        VEC_PUSH(s->arena, &e->aggregate.parts, (Part){.count = count, .value = value});
    return e;
}

Expr *init_default(Sema *s, const Type *type, Span span) {
    const Type *element = type_element(type);
    if (element->kind != TYPE_RECORD || !element->record->needs_construction)
        return NULL;
    Expr *value = class_construct(s, element, (ArgumentVec){0}, true, span);
    return type == element ? value : repeat(s, type, value, type_size(type) / type_size(element), false);
}

/* [dcl.init]: `T()` is all zeros, and then whatever T's constructors do. */
static Expr *init_empty(Sema *s, const Type *type, Span span) {
    if (type->kind == TYPE_REFERENCE || !type_is_complete(type))
        return node_error(s, span, "'%s' needs a value", sema_spell(s, type));
    if (type_is_floating(type))
        return node_floating(s, type, 0, span);
    if (!type_is_aggregate(type))
        return node_integer(s, type_unqualified(s->c, type), 0, span);
    Expr *zeros = repeat(s, type, init_default(s, type, span), 1, true);
    zeros->span = span;
    return zeros;
}

static Expr *init_string(Sema *s, const Type *type, const AstExpr *ast) {
    size_t length = ast->string.length;
    if (type->length && length >= type->length)
        return node_error(s, ast->span, "this string and its final NUL need %zu bytes, but the array has %llu",
                          length + 1, (unsigned long long)type->length);
    Expr *e = repeat(s, type->length ? type : type_array(s->c, type->base, length + 1), NULL, 0, true);
    e->span = ast->span;
    for (size_t i = 0; i < length; i++) {
        Expr *byte = node_integer(s, e->type->base, (uint8_t)ast->string.bytes[i], ast->span);
        VEC_PUSH(s->arena, &e->aggregate.parts, (Part){.offset = i, .count = 1, .value = byte});
    }
    return e;
}

Expr *init_field_default(Sema *s, const Record *record, const Field *field) {
    Scope *outer = s->at.scope;
    s->at.scope = record->scope;
    Expr *value = sema_nest(s, field->span) ? NULL : node_poison(s, field->span);
    if (!value) {
        value = init_declared(s, field->type, field->initializer, false, "a field's initializer");
        s->nesting--;
    }
    s->at.scope = outer;
    return value;
}

/* A value in braces should not lose its fraction. */
static Expr *convert_item(Sema *s, Expr *item, const Type *type) {
    if (type_is_floating(item->type) && type_is_integer(type))
        sema_warning(s, WARNING_NARROWING, item->span, "braces narrow this '%s' to '%s'; cast it",
                     sema_spell(s, type_unqualified(s->c, item->type)), sema_spell(s, type));
    return convert_implicitly(s, item, type, "an initializer");
}

static void add_part(Filling *f, Part part) {
    Aggregate *whole = &f->result->aggregate;
    f->has_failed |= node_is_poison(part.value);
    whole->is_zeroed |= part.bit_field != NULL;
    if (part.value->kind != EXPR_AGGREGATE || (part.count > 1 && part.value->aggregate.parts.count)) {
        VEC_PUSH(f->s->arena, &whole->parts, part);
        return;
    }
    const Aggregate *inner = &part.value->aggregate; // inner braces become parts of the outermost
    whole->is_zeroed |= inner->is_zeroed;
    for (size_t i = 0; i < inner->parts.count; i++) {
        Part moved = inner->parts.items[i];
        moved.offset += part.offset;
        VEC_PUSH(f->s->arena, &whole->parts, moved);
    }
}

static void add_empty(Filling *f, const Type *type, uint64_t offset, uint64_t count) {
    f->result->aggregate.is_zeroed = true;
    if (type->kind == TYPE_REFERENCE || (type_is_aggregate(type) && type_is_complete(type)))
        add_part(f, (Part){.offset = offset, .count = count, .value = init_empty(f->s, type, f->span)});
}

static uint64_t fill_members(Filling *f, const Type *type, uint64_t offset);

/* Initialises one element or field from the next item. If it is an aggregate with no braces of its own, it takes as
 * many items as it needs. */
static void fill_one(Filling *f, const Type *type, Part part) {
    Sema *s = f->s;
    const AstExpr *ast = f->items.items[f->next];
    bool is_designated = ast->kind == AST_EXPR_DESIGNATED;
    ast = is_designated ? ast->lhs : ast;
    if (ast->kind == AST_EXPR_BRACES) {
        part.value = init_braces(s, type, ast);
    } else if (takes_string(type, ast)) {
        part.value = init_string(s, type, ast);
    } else {
        Expr *item = f->peeked ? f->peeked : expr_check(s, ast);
        f->peeked = item;
        bool has_members = type->kind == TYPE_ARRAY ? type->length > 0 : takes_list(type) && type->record->fields.count;
        if (has_members && !is_designated && !node_is_poison(item) &&
            convert_match(s, item, type, true).rank == RANK_NONE) {
            fill_members(f, type, part.offset);
            return;
        }
        part.value = convert_item(s, item, type);
    }
    f->peeked = NULL;
    f->next++;
    add_part(f, part);
}

static bool has_item_for(const Filling *f, const Field *field) {
    const AstExpr *item = f->next < f->items.count ? f->items.items[f->next] : NULL;
    return item &&
           (item->kind != AST_EXPR_DESIGNATED || (field && lookup_last_part(item->name)->identifier == field->name));
}

static void fill_fields(Filling *f, const Record *record, uint64_t offset) {
    f->result->aggregate.is_zeroed |= record->is_union;
    for (size_t i = 0; i < record->fields.count; i++) {
        const Field *field = &record->fields.items[i];
        Part part = {.offset = offset + field->offset, .count = 1, .bit_field = field->bit_width ? field : NULL};
        if (has_item_for(f, field)) {
            fill_one(f, field->type, part);
        } else if (field->initializer && (!record->is_union || f->next == f->items.count)) {
            part.value = init_field_default(f->s, record, field);
            add_part(f, part);
        } else {
            if (!record->is_union)
                add_empty(f, field->type, part.offset, 1);
            continue;
        }
        if (record->is_union)
            return;
    }
}

/* Returns how many elements an array was given. */
static uint64_t fill_members(Filling *f, const Type *type, uint64_t offset) {
    if (type->kind == TYPE_RECORD) {
        fill_fields(f, type->record, offset);
        return 0;
    }
    uint64_t given = 0, size = type_size(type->base);
    for (; has_item_for(f, NULL) && (!type->length || given < type->length); given++)
        fill_one(f, type->base, (Part){.offset = offset + given * size, .count = 1});
    if (given < type->length)
        add_empty(f, type->base, offset + given * size, type->length - given);
    return given;
}

static Expr *fill(Sema *s, const Type *type, const AstExpr *ast, Expr *first) {
    Filling f = {.s = s, .items = ast->items, .peeked = first, .result = repeat(s, type, NULL, 0, false)};
    f.span = f.result->span = ast->span;
    uint64_t given = fill_members(&f, type, 0);
    const AstExpr *extra = f.next < f.items.count ? f.items.items[f.next] : NULL;
    if (f.has_failed)
        return node_poison(s, ast->span);
    if (extra && extra->kind == AST_EXPR_DESIGNATED)
        return node_error(s, extra->span, "'%s' has no field '%s' at this point; name the fields in their order",
                          sema_spell(s, type), lookup_last_part(extra->name)->identifier);
    if (extra)
        return node_error(s, extra->span, "too many initializers for '%s'", sema_spell(s, type));
    if (type->kind == TYPE_ARRAY && !type->length) {
        if (!given)
            return node_error(s, ast->span, "an array needs at least one element");
        f.result->type = type_array(s->c, f.result->type->base, given);
    }
    return f.result;
}

static Expr *init_list(Sema *s, const Type *type, const AstExpr *ast, bool allow_explicit) {
    const AstExpr *only = ast->items.count == 1 ? ast->items.items[0] : NULL;
    bool has_one_value = only && only->kind != AST_EXPR_BRACES && only->kind != AST_EXPR_DESIGNATED;
    if (type_is_poison(type))
        return node_poison(s, ast->span);
    if (type->kind == TYPE_REFERENCE) {
        Expr *first = has_one_value ? expr_check(s, only) : NULL;
        bool is_referent = first && type_equal_unqualified(first->type, type->base);
        return convert_implicitly(s, is_referent ? first : init_braces(s, type->base, ast), type, "an initializer");
    }
    if (type->kind != TYPE_ARRAY && !type_is_complete(type))
        return node_error(s, ast->span, "'%s' is incomplete, so braces cannot make one", sema_spell(s, type));
    if (only && takes_string(type, only))
        return init_string(s, type, only);
    if (takes_list(type)) {
        Expr *first = has_one_value && type->kind == TYPE_RECORD ? expr_check(s, only) : NULL;
        return first && first->type->record == type->record ? convert_to_value(s, first) : fill(s, type, ast, first);
    }
    if (ast->items.count == 0)
        return init_empty(s, type, ast->span);
    if (type->kind == TYPE_RECORD)
        return class_construct(s, type, call_check_arguments(s, ast->items), allow_explicit, ast->span);
    if (!has_one_value)
        return node_error(s, ast->span, "'%s' takes one value, not a list", sema_spell(s, type));
    Expr *value = expr_check(s, only);
    bool makes_enum = allow_explicit && type->kind == TYPE_ENUM && type->enumeration->is_fixed;
    return makes_enum ? cast_apply(s, value, type, AST_CAST_STATIC, ast->span) : convert_item(s, value, type);
}

Expr *init_braces(Sema *s, const Type *type, const AstExpr *ast) {
    if (!sema_nest(s, ast->span))
        return node_poison(s, ast->span);
    Expr *value = init_list(s, type, ast, false);
    s->nesting--;
    return value;
}

Expr *init_from_argument(Sema *s, const Type *type, Argument argument, const char *purpose) {
    return argument.value ? convert_implicitly(s, argument.value, type, purpose)
                          : init_braces(s, type, argument.braces);
}

Expr *init_declared(Sema *s, const Type *type, const AstExpr *ast, bool has_equals, const char *purpose) {
    if (ast->kind == AST_EXPR_BRACES)
        return init_list(s, type, ast, !has_equals);
    if (takes_string(type, ast))
        return init_string(s, type, ast);
    if (ast->kind == AST_EXPR_PARENTHESES && ast->items.count == 0)
        return init_empty(s, type, ast->span);
    if (type->kind == TYPE_ARRAY && ast->kind != AST_EXPR_ERROR)
        return node_error(s, ast->span, "an array is initialised with a list in braces");
    if (ast->kind != AST_EXPR_PARENTHESES)
        return convert_implicitly(s, expr_check(s, ast), type, purpose);
    ArgumentVec arguments = call_check_arguments(s, ast->items);
    if (type->kind == TYPE_RECORD)
        return class_construct(s, type, arguments, true, ast->span);
    if (arguments.count > 1)
        return node_error(s, ast->span, "'%s' takes one value, not a list", sema_spell(s, type));
    Expr *value = arguments.items[0].value;
    if (value && value->type->kind == TYPE_RECORD && type->kind != TYPE_REFERENCE) // explicit conversions count here
        return cast_apply(s, value, type, AST_CAST_STATIC, ast->span);
    return init_from_argument(s, type, arguments.items[0], purpose);
}

Expr *init_temporary(Sema *s, const Type *type, const AstExpr *list, Span span) {
    if (type_is_poison(type) || type_element(type)->kind == TYPE_DEPENDENT)
        return s->at.is_pattern || type_is_poison(type) ? node_poison(s, span)
                                                        : node_error(s, span, "cannot make a value of type 'auto'");
    bool is_cast = list->kind == AST_EXPR_PARENTHESES && list->items.count == 1 &&
                   list->items.items[0]->kind != AST_EXPR_BRACES && type->kind != TYPE_RECORD;
    if (is_cast)
        return cast_apply(s, expr_check(s, list->items.items[0]), type, AST_CAST_C, span);
    Expr *value = node_copy(s, init_declared(s, type, list, false, "a cast"));
    value->span = span;
    return node_follow(s, value, type);
}
