/* The statements of a member function that nobody wrote.
 *
 * A constructor begins by initialising each base and then each member, in the order of their declaration and right
 * where they lie. None is built aside and copied in, since it may keep its own address. */
#include "sema/cxx/class/internal.h"
#include "sema/cxx/lambda.h"
#include "sema/cxx/object.h"
#include "sema/decl/body.h"
#include "sema/decl/init.h"
#include "sema/expr/assign.h"
#include "sema/expr/convert.h"
#include "sema/expr/expr.h"
#include "sema/names/lookup.h"
#include "sema/node.h"
#include "sema/stmt.h"

static void add(Sema *s, Expr *e, StmtVec *out) {
    stmt_add(s, out, STMT_EXPRESSION, e->span, e);
}

/* The parameter after `this`, as the object to copy or to move from. */
static Expr *source_object(Sema *s, const Function *function) {
    Variable *parameter = function->parameters.items[1];
    Expr *source = node_variable(s, parameter, function->span);
    source->is_expiring = parameter->type->is_rvalue;
    return source;
}

static Expr *forwarded(Sema *s, Variable *parameter) {
    Expr *held = node_new(s, EXPR_VARIABLE, node_held_type(s, parameter->type), parameter->span);
    held->variable = parameter;
    if (parameter->type->kind != TYPE_RECORD)
        return node_load(s, held);

    // A thunk hands a record on as the place that it is in. The standard wants that of an inherited constructor too,
    // but nvcc moves from it, as C++11 said.
    if (parameter->function->source->method.kind != METHOD_INHERITED_CONSTRUCTOR)
        return held;
    held->is_expiring = true;
    return convert_to_value(s, held);
}

Expr *define_forwarding_call(Sema *s, Function *target, Expr *self) {
    const Function *function = s->at.body->function;
    Span span = function->span;
    if (!function_use(s, target, span))
        return node_poison(s, span);

    Expr *call = self ? node_new(s, EXPR_CALL, node_held_type(s, target->type->base), span)
                      : node_new(s, EXPR_CONSTRUCT, target->source->home->record->type, span);
    call->function = target;
    if (self)
        VEC_PUSH(s->arena, &call->arguments, self);
    size_t first = function->source->role == ROLE_PLAIN ? 0 : 1; // after `this`
    for (size_t i = first; i < function->parameters.count; i++) {
        Expr *argument = forwarded(s, function->parameters.items[i]);
        VEC_PUSH(s->arena, &call->arguments, argument);
    }
    return call;
}

/* ---- Default member initializers ----
 *
 * `int hi = lo + 10;` is checked once, where it is written, as the body of a hidden method. So it has a `this` of its
 * own, whichever constructor or braces use it. */

typedef struct LocalSearch {
    Visitor visitor;
    bool is_found;
} LocalSearch;

static bool find_local(Visitor *visitor, const Expr *e) {
    if (e->kind == EXPR_VARIABLE && e->variable->space == SPACE_LOCAL)
        ((LocalSearch *)visitor)->is_found = true;
    return true;
}

static void define_field_initializer(Sema *s, Function *function, StmtVec *out) {
    Method *method = &function->source->method;
    Expr *self = expr_self(s, function->span);
    const Field *field = &self->type->record->fields.items[method->index];
    Expr *value = init_declared(s, field->type, field->initializer, field->has_equals, "a field's initializer");
    add(s, node_initialize(s, node_field_storage(s, self, field, field->span), value), out);

    LocalSearch search = {.visitor.expression = find_local};
    program_visit_expr(&search.visitor, value);
    if (!search.is_found)
        method->value = value;
}

static Function *field_initializer(Sema *s, Record *record, size_t index) {
    FunctionVec *known = &record->as_class->field_initializers;
    for (size_t i = 0; i < known->count; i++)
        if (known->items[i]->source->method.index == index)
            return known->items[i];
    const Field *field = &record->fields.items[index];
    Function *made = members_synthesize(s, record, METHOD_FIELD_INITIALIZER, field->name, members_procedure_type(s));
    made->span = field->span;
    made->source->method.index = index;
    VEC_PUSH(s->arena, known, made);
    return made;
}

Part class_field_default(Sema *s, Record *record, size_t index, Span use) {
    const Field *field = &record->fields.items[index];
    Function *initializer = field_initializer(s, record, index);
    const FunctionSource *source = initializer->source;
    function_use(s, initializer, use);
    if (source->state == BODY_BEING_CHECKED && !s->at.is_unevaluated)
        return (Part){.value = node_error(s, use, "the initializer of '%s' needs itself", field->name)};
    if (!s->at.is_unevaluated && !body_check(s, initializer))
        return (Part){.value = node_poison(s, use)};

    if (source->method.value) {
        const Field *bit_field = field->bit_width ? field : NULL;
        return (Part){.offset = field->offset, .count = 1, .bit_field = bit_field, .value = source->method.value};
    }
    // As a constructor is, the method is called with the address of the whole record.
    Expr *call = node_new(s, EXPR_CONSTRUCT, record->type, field->span);
    call->function = initializer;
    return (Part){.count = 1, .value = call};
}

/* ---- The list after a constructor's colon ---- */

/* An entry of that list, with what it names: a field, or a base or the class itself. */
typedef struct Written {
    const char *field;
    const Record *record;
    const AstExpr *initializer;
    Scope *scope; // where its names are looked up: in `Bases(values)...`, each pack means one element there
} Written;

typedef struct Construction {
    Sema *s;
    Function *constructor;
    VEC(Written) written;
    StmtVec *out;
} Construction;

static bool is_direct_base(const Record *base, const Record *record) {
    for (size_t i = 0; i < record->bases.count; i++)
        if (record->bases.items[i].type->record == base)
            return true;
    return false;
}

/* The base, or the class itself, that `name` stands for; or NULL. */
static const Record *named_class(Sema *s, const Record *record, const AstName *name) {
    const AstNamePart *part = lookup_last_part(name);
    bool is_plain = !lookup_is_qualified(name) && !part->has_arguments;
    SymbolVec found = is_plain ? lookup_within(s, record->scope, part->identifier) : (SymbolVec){0};
    if (found.count == 0)
        found = lookup_name(s, name);
    if (found.count == 0 || found.items[0]->kind != SYMBOL_TYPE)
        return NULL;
    const Record *named = found.items[0]->type->record;
    return named == record || is_direct_base(named, record) ? named : NULL;
}

static void read_entry(Construction *c, const Record *record, const AstMemberInitializer *ast) {
    Sema *s = c->s;
    const AstNamePart *part = lookup_last_part(ast->name);
    const Symbol *member = lookup_is_qualified(ast->name) ? NULL : scope_find(record->scope, part->identifier);
    Written entry = {.initializer = ast->initializer, .scope = s->at.scope};
    if (member && (member->kind == SYMBOL_FIELD || member->kind == SYMBOL_POISON))
        entry.field = part->identifier;
    else
        entry.record = named_class(s, record, ast->name);

    if (!entry.field && !entry.record) {
        const char *kinds = record->bases.count ? "field or direct base" : "field";
        sema_error(s, part->span, "'%s' has no %s named '%s'", sema_spell(s, record->type), kinds, part->identifier);
        return;
    }
    for (size_t i = 0; i < c->written.count; i++)
        if (c->written.items[i].field == entry.field && c->written.items[i].record == entry.record)
            sema_error(s, part->span, "'%s' is initialised twice", part->identifier);
    VEC_PUSH(s->arena, &c->written, entry);
}

static void read_entries(Construction *c, const Record *record, const AstDecl *decl) {
    for (size_t i = 0; i < decl->member_initializers.count; i++) {
        const AstMemberInitializer *ast = &decl->member_initializers.items[i];
        if (!ast->is_expansion) {
            read_entry(c, record, ast);
            continue;
        }
        for (PackWalk e = pack_expand(c->s, ast->name, ast->initializer, ast->name->span); pack_next(c->s, &e);)
            read_entry(c, record, ast);
    }
}

/* A function that returns a class builds a whole object, which a base is not. So nvcc makes that one aside. */
static Expr *construct_base(Sema *s, const Type *type, const AstExpr *parentheses) {
    ArgumentVec items = argument_check_items(s, parentheses);
    if (items.count == 1 && items.items[0].value && items.items[0].value->type->record == type->record)
        items.items[0].value = node_materialize(s, items.items[0].value);
    return init_from_parentheses(s, type, items, parentheses->span, "a base's initializer");
}

static Expr *check_entry(Sema *s, const Written *entry, const Type *type) {
    Scope *outer = s->at.scope;
    s->at.scope = entry->scope;
    Expr *value = NULL;
    if (entry->record && entry->initializer->kind == AST_EXPR_PARENTHESES)
        value = construct_base(s, type, entry->initializer);
    else
        value = init_declared(s, type, entry->initializer, false, "a member's initializer");
    s->at.scope = outer;
    return value;
}

static const Written *written_for(const Construction *c, const Field *field) {
    for (size_t i = 0; i < c->written.count; i++) {
        const Written *entry = &c->written.items[i];
        bool names_base = field->role == FIELD_BASE && entry->record == field->type->record;
        if (names_base || (field->name && entry->field == field->name))
            return entry;
    }
    return NULL;
}

static bool is_anonymous(const Field *field) {
    return field->role == FIELD_MEMBER && !field->name;
}

/* Whether the list names `field`, or something within it if that is anonymous. */
static bool is_mentioned(const Construction *c, const Field *field) {
    if (!is_anonymous(field))
        return written_for(c, field) != NULL;
    const Record *inner = field->type->record;
    for (size_t i = 0; i < inner->fields.count; i++)
        if (is_mentioned(c, &inner->fields.items[i]))
            return true;
    return false;
}

/* ---- Constructors ---- */

static void initialize_from_default(Construction *c, Expr *object, size_t index) {
    Sema *s = c->s;
    Record *record = object->type->record;
    const Field *field = &record->fields.items[index];
    Part part = class_field_default(s, record, index, c->constructor->span);
    bool takes_whole = part.value->type->record == record;
    Expr *place = takes_whole ? object : node_field_storage(s, object, field, field->span);
    add(s, node_initialize(s, place, part.value), c->out);
}

static void initialize_members(Construction *c, Expr *object);

/* [class.base.init]p9, for the field `index` of `object`. */
static void initialize_field(Construction *c, Expr *object, size_t index) {
    Sema *s = c->s;
    const Function *constructor = c->constructor;
    const Method *method = &constructor->source->method;
    const Record *record = object->type->record;
    const Field *field = &record->fields.items[index];
    Expr *place = node_field_storage(s, object, field, field->span);
    if (node_is_poison(place) || !type_is_complete(field->type))
        return;

    const Written *written = written_for(c, field);
    bool copies = method->kind == METHOD_COPY_CONSTRUCTOR || method->kind == METHOD_MOVE_CONSTRUCTOR;
    bool is_inherited_from =
        method->target && field->role == FIELD_BASE && method->target->source->home->record == field->type->record;
    Expr *value = NULL;
    if (copies && constructor->source->is_defaulted) {
        Expr *source = node_field_storage(s, source_object(s, constructor), field, field->span);
        value = init_from_expr(s, type_unqualified(s->c, place->type), source, true);
    } else if (is_inherited_from) {
        value = define_forwarding_call(s, method->target, NULL);
    } else if (written) {
        value = check_entry(s, written, field->type);
    } else if (is_anonymous(field)) {
        initialize_members(c, place);
    } else if (field->initializer) {
        initialize_from_default(c, object, index);
    } else if (field->type->kind == TYPE_REFERENCE) {
        sema_error(s, constructor->span, "the reference '%s' must be initialised", field->name);
    } else if (!record->is_union) {
        value = init_default(s, field->type, constructor->span);
    }
    if (value)
        add(s, node_initialize(s, place, value), c->out);
}

/* Only one member of a union is initialised: the one in the list, or else the one with a default. */
static void initialize_members(Construction *c, Expr *object) {
    const Record *record = object->type->record;
    bool has_choice = false;
    for (size_t i = 0; record->is_union && i < record->fields.count; i++)
        has_choice |= is_mentioned(c, &record->fields.items[i]);

    for (size_t i = 0; i < record->fields.count; i++) {
        const Field *field = &record->fields.items[i];
        if (field->role == FIELD_MEMBER && (!has_choice || is_mentioned(c, field)))
            initialize_field(c, object, i);
    }
}

static void define_constructor(Sema *s, Function *constructor, StmtVec *out) {
    Construction c = {.s = s, .constructor = constructor, .out = out};
    Expr *self = expr_self(s, constructor->span);
    const Record *record = self->type->record;
    const AstDecl *decl = constructor->source->definition.decl;
    if (decl)
        read_entries(&c, record, decl);

    for (size_t i = 0; i < c.written.count; i++) {
        if (c.written.items[i].record != record)
            continue;
        const AstExpr *delegated = c.written.items[i].initializer; // it hands the work to another constructor
        if (c.written.count > 1)
            sema_error(s, delegated->span, "a constructor that delegates to another can initialise nothing else");
        add(s, node_initialize(s, self, check_entry(s, &c.written.items[i], record->type)), out);
        return;
    }

    // [class.cdtor]p4: while a base is being made, the object is only a base, and its virtual functions are the base's.
    for (size_t i = 0; i < record->bases.count; i++)
        initialize_field(&c, self, record->bases.items[i].field);
    vtable_install(s, self, out);
    initialize_members(&c, self);
}

/* ---- Assignment ---- */

static Expr *assign_part(Sema *s, Expr *to, Expr *from) {
    Span span = to->span;
    const Record *record = type_element(to->type)->record;
    if (!record || !record->needs_assigning)
        return node_assign(s, to, node_load(s, from), span);

    if (to->type->kind == TYPE_RECORD) { // [class.copy.assign]p12: never a virtual call
        Call call = {.span = span, .name = "operator=", .object = to, .is_qualified = true};
        call.candidates = lookup_within(s, record->scope, call.name);
        VEC_PUSH(s->arena, &call.arguments, argument_of(from));
        return overload_call(s, &call);
    }
    const Binding *index = node_binding(s, type_basic(TYPE_LONG));
    Expr *to_element = node_index(s, convert_to_value(s, to), node_bound(s, index, span), span);
    Expr *from_element = node_index(s, convert_to_value(s, from), node_bound(s, index, span), span);
    from_element->is_expiring = from->is_expiring;
    Expr *length = node_integer(s, type_basic(TYPE_LONG), to->type->length, span);
    return node_repeat(s, index, length, assign_part(s, to_element, from_element));
}

static void define_assignment(Sema *s, const Function *function, StmtVec *out) {
    Expr *self = expr_self(s, function->span);
    const Record *record = self->type->record;
    for (size_t i = 0; i < record->fields.count; i++) {
        const Field *field = &record->fields.items[i];
        if (field->role == FIELD_VTABLE_POINTER || !type_is_complete(field->type))
            continue; // assignment never changes an object's class
        Expr *to = node_field_storage(s, self, field, field->span);
        Expr *from = node_field_storage(s, source_object(s, function), field, field->span);
        add(s, assign_part(s, to, from), out);
    }
    stmt_add(s, out, STMT_RETURN, function->span, node_address(s, self));
}

void class_begin_body(Sema *s, Function *method, StmtVec *out) {
    if (method->source->role == ROLE_CONSTRUCTOR) {
        define_constructor(s, method, out);
        return;
    }
    switch (method->source->method.kind) {
    case METHOD_COPY_ASSIGNMENT:
    case METHOD_MOVE_ASSIGNMENT:
        if (method->source->is_defaulted)
            define_assignment(s, method, out);
        return;
    case METHOD_DESTRUCTOR: vtable_install(s, expr_self(s, method->span), out); return; // the derived class is gone
    case METHOD_FIELD_INITIALIZER: define_field_initializer(s, method, out); return;
    case METHOD_CLOSURE_CONVERSION: lambda_define_conversion(s, method, out); return;
    case METHOD_CLOSURE_INVOKER: lambda_define_invoker(s, method, out); return;
    case METHOD_THUNK: vtable_define_thunk(s, method, out); return;
    case METHOD_DELETING_DESTRUCTOR: add(s, object_delete_exactly(s, expr_self(s, method->span)->lhs), out); return;
    case METHOD_ORDINARY:
    case METHOD_DEFAULT_CONSTRUCTOR:
    case METHOD_COPY_CONSTRUCTOR:
    case METHOD_MOVE_CONSTRUCTOR:
    case METHOD_INHERITED_CONSTRUCTOR: return;
    }
}
