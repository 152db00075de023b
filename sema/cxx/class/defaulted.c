/* A defaulted function does for each part of its class what it is to do for the whole. So it is deleted if that cannot
 * be done for some part, and trivial if that comes to nothing, or to a copy of bytes, for every part. Both are found
 * out by overload resolution, the first time that anyone asks. */
#include "sema/cxx/class/internal.h"
#include "sema/cxx/overload/internal.h"
#include "sema/names/lookup.h"
#include "sema/node.h"

static bool is_assignment(MethodKind kind) {
    return kind == METHOD_COPY_ASSIGNMENT || kind == METHOD_MOVE_ASSIGNMENT;
}

/* ---- One part ---- */

/* The part `field` of the function's parameter, or one element of it. */
static Expr *source_part(Sema *s, const Function *function, const Field *field) {
    Expr *whole = node_stand_in(s, function->type->parameters.items[0], function->span);
    Expr *part = node_field_storage(s, whole, field, function->span);
    return node_stand_in(s, type_reference(s->c, type_element(part->type), whole->is_expiring), function->span);
}

/* The call that `function` would make for `field`, whose elements are records. */
static Call call_for(Sema *s, const Function *function, const Field *field) {
    MethodKind kind = function->source->method.kind;
    const Type *part = type_element(field->type);
    Call call = {.span = function->span};
    if (kind == METHOD_DESTRUCTOR) {
        call.candidates = lookup_within(s, part->record->scope, DESTRUCTOR_NAME);
    } else if (is_assignment(kind)) {
        call.object = node_stand_in(s, type_reference(s->c, part, false), function->span);
        call.candidates = lookup_within(s, part->record->scope, "operator=");
    } else {
        call.constructed = part->record;
        call.candidates = class_constructors(s, part->record);
    }
    if (kind != METHOD_DESTRUCTOR && kind != METHOD_DEFAULT_CONSTRUCTOR)
        VEC_PUSH(s->arena, &call.arguments, argument_of(source_part(s, function, field)));
    return call;
}

static bool has_unread_candidate(const Call *call) {
    for (size_t i = 0; i < call->candidates.count; i++)
        if (!resolve_signature(call->candidates.items[i]))
            return true;
    return false;
}

/* What a defaulted function comes to for one part. */
typedef enum Verdict { VERDICT_TRIVIAL, VERDICT_CALL, VERDICT_IMPOSSIBLE } Verdict;

static Verdict judge_record(Sema *s, const Function *function, const Field *field) {
    const Record *part = type_element(field->type)->record;
    if (function->source->method.kind == METHOD_DESTRUCTOR && !part->needs_destruction)
        return VERDICT_TRIVIAL;

    Call call = call_for(s, function, field);
    bool is_ambiguous = false;
    Function *chosen = overload_choose(s, &call, &is_ambiguous);
    if (!chosen && has_unread_candidate(&call))
        return VERDICT_CALL; // which will say that it is the host's
    if (!chosen || is_ambiguous)
        return VERDICT_IMPOSSIBLE;
    bool copies = call.arguments.count == 1;
    if (copies && chosen->source->pattern && class_has_property(s, part, CLASS_IS_TRIVIALLY_COPYABLE))
        return VERDICT_TRIVIAL; // nvcc copies such a part's bytes, and does not ask whether a template would win

    class_examine(s, chosen);
    if (chosen->source->is_deleted || !access_allows_method(s, chosen))
        return VERDICT_IMPOSSIBLE;
    return chosen->source->method.is_trivial ? VERDICT_TRIVIAL : VERDICT_CALL;
}

static Verdict judge(Sema *s, const Function *function, const Field *field) {
    MethodKind kind = function->source->method.kind;
    const Type *element = type_element(field->type);
    if (kind == METHOD_DEFAULT_CONSTRUCTOR && field->initializer)
        return VERDICT_CALL;
    if (element->kind == TYPE_RECORD)
        return judge_record(s, function, field);

    bool is_fixed = element->kind == TYPE_REFERENCE || (element->qualifiers & QUALIFIER_CONST);
    if (is_fixed && (is_assignment(kind) || kind == METHOD_DEFAULT_CONSTRUCTOR))
        return VERDICT_IMPOSSIBLE;
    if (kind == METHOD_COPY_CONSTRUCTOR && element->kind == TYPE_REFERENCE && element->is_rvalue)
        return VERDICT_IMPOSSIBLE;
    return VERDICT_TRIVIAL;
}

/* ---- The whole ---- */

static const char *verb_for(MethodKind kind) {
    if (kind == METHOD_DEFAULT_CONSTRUCTOR)
        return "be made without a value";
    if (kind == METHOD_DESTRUCTOR)
        return "be destroyed";
    if (is_assignment(kind))
        return "change";
    return kind == METHOD_COPY_CONSTRUCTOR ? "be copied" : "be moved";
}

static const char *spell_part(Sema *s, const Field *field) {
    if (field->role == FIELD_BASE)
        return arena_printf(s->arena, "base '%s'", sema_spell(s, field->type));
    if (field->name)
        return arena_printf(s->arena, "member '%s'", field->name);
    return field->type->record->is_union ? "anonymous union" : "anonymous struct";
}

static bool has_field_initializer(const Record *record) {
    for (size_t i = 0; i < record->fields.count; i++)
        if (record->fields.items[i].initializer)
            return true;
    return false;
}

static void examine(Sema *s, Function *function) {
    FunctionSource *source = function->source;
    Method *method = &source->method;
    const Record *record = source->home->record;
    if (record->is_union && method->kind == METHOD_DEFAULT_CONSTRUCTOR && has_field_initializer(record))
        return;

    bool is_trivial = method->kind == METHOD_DESTRUCTOR ? !method->is_virtual : !record->is_dynamic;
    for (size_t i = 0; i < record->fields.count; i++) {
        const Field *field = &record->fields.items[i];
        Verdict verdict = judge(s, function, field);
        // [class.union]p3: nothing says which member of a union is there, so only its bytes can be dealt with.
        if (verdict == VERDICT_IMPOSSIBLE || (verdict == VERDICT_CALL && record->is_union)) {
            source->is_deleted = true;
            method->why_deleted = arena_printf(s->arena, "its %s cannot %s%s", spell_part(s, field),
                                               verb_for(method->kind), record->is_union ? " in a union" : "");
            return;
        }
        is_trivial &= verdict == VERDICT_TRIVIAL;
    }
    method->is_trivial = is_trivial;
}

void class_examine(Sema *s, Function *function) {
    FunctionSource *source = function->source;
    Method *method = &source->method;
    bool is_special = method->kind >= METHOD_DEFAULT_CONSTRUCTOR && method->kind <= METHOD_DESTRUCTOR;
    if (!is_special || method->is_examined || method->is_user_provided || source->is_deleted)
        return;
    if (!source->home->record->is_complete)
        return;
    method->is_examined = true;

    Context outside = s->at;
    Trap trap = {0};
    s->at = (Context){.scope = source->home, .horizon = UINT32_MAX, .trap = &trap, .is_unevaluated = true};
    examine(s, function);
    s->at = outside;
}

bool class_is_ignored_move(Sema *s, Function *function) {
    const FunctionSource *source = function->source;
    bool moves = source->method.kind == METHOD_MOVE_CONSTRUCTOR || source->method.kind == METHOD_MOVE_ASSIGNMENT;
    if (!moves || !source->is_defaulted)
        return false;
    class_examine(s, function);
    return source->is_deleted;
}

/* ---- A trivial function is never called ---- */

/* The place that a reference argument refers to. */
static Expr *referent_of(Sema *s, Expr *pointer) {
    if (pointer->kind == EXPR_ADDRESS)
        return pointer->lhs;
    return node_dereference(s, pointer, pointer->span);
}

Expr *class_trivial_call(Sema *s, Expr *call) {
    MethodKind kind = call->function->source->method.kind;
    if (kind == METHOD_DEFAULT_CONSTRUCTOR)
        return node_new(s, EXPR_AGGREGATE, call->type, call->span);
    Expr *first = referent_of(s, call->arguments.items[0]);
    if (kind == METHOD_DESTRUCTOR)
        return node_discard(s, first);
    if (!is_assignment(kind))
        return node_load(s, first);

    Expr *value = node_load(s, referent_of(s, call->arguments.items[1]));
    Expr *assignment = node_assign(s, first, value, call->span);
    assignment->is_place = true;
    return assignment;
}

/* ---- Properties ---- */

/* Whether all its special members from `first` to `last` are trivial or deleted, and one is not deleted. */
static bool are_trivial(Sema *s, const Record *record, MethodKind first, MethodKind last) {
    bool has_one = false;
    for (size_t i = 0; i < record->as_class->methods.count; i++) {
        Function *method = record->as_class->methods.items[i];
        const FunctionSource *source = method->source;
        if (source->method.kind < first || source->method.kind > last)
            continue;
        class_examine(s, method);
        if (!source->is_deleted && !source->method.is_trivial)
            return false;
        has_one |= !source->is_deleted;
    }
    return has_one;
}

/* Of a host method we know only the name, which does not tell whether it overrides another. */
static bool is_abstract(Sema *s, const Record *record) {
    const Class *class = record->as_class;
    if (class->pure || class->declares_host_pure)
        return true;
    if (class->inherits_host_pure)
        sema_unsupported(s, s->at.position,
                         "'is_abstract' of '%s', whose base has a pure virtual host function, is not supported",
                         sema_spell(s, record->type));
    return false;
}

bool class_has_property(Sema *s, const Record *record, ClassProperty property) {
    const Class *class = record->as_class;
    switch (property) {
    case CLASS_IS_EMPTY: return class->is_empty && !record->is_union;
    case CLASS_IS_POLYMORPHIC: return record->is_dynamic;
    case CLASS_IS_ABSTRACT: return is_abstract(s, record);
    case CLASS_IS_FINAL: return class->is_final;
    case CLASS_IS_TRIVIALLY_DESTRUCTIBLE: return are_trivial(s, record, METHOD_DESTRUCTOR, METHOD_DESTRUCTOR);
    case CLASS_HAS_VIRTUAL_DESTRUCTOR: return class->destructor->source->method.is_virtual;
    case CLASS_IS_STANDARD_LAYOUT: return layout_is_standard(record);
    case CLASS_HAS_TRIVIAL_DEFAULT_CONSTRUCTOR:
        return are_trivial(s, record, METHOD_DEFAULT_CONSTRUCTOR, METHOD_DEFAULT_CONSTRUCTOR);
    case CLASS_HAS_TRIVIAL_COPY_CONSTRUCTOR:
        return !record->copies_on_host && are_trivial(s, record, METHOD_COPY_CONSTRUCTOR, METHOD_COPY_CONSTRUCTOR);
    case CLASS_HAS_TRIVIAL_COPY_ASSIGNMENT:
        return are_trivial(s, record, METHOD_COPY_ASSIGNMENT, METHOD_COPY_ASSIGNMENT);
    case CLASS_IS_TRIVIALLY_COPYABLE:
        return !record->copies_on_host && are_trivial(s, record, METHOD_COPY_CONSTRUCTOR, METHOD_DESTRUCTOR);
    case CLASS_IS_TRIVIAL:
        return are_trivial(s, record, METHOD_DEFAULT_CONSTRUCTOR, METHOD_DEFAULT_CONSTRUCTOR) &&
               class_has_property(s, record, CLASS_IS_TRIVIALLY_COPYABLE);
    }
    UNREACHABLE();
}
