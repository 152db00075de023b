/* The special member functions. A class that does not declare its own default constructor, copies, moves or destructor
 * gets them from the language. Here they become declarations like any other, which take part in overload resolution:
 * that alone decides between a copy, a move, and a template that takes anything. */
#include "sema/cxx/class/internal.h"

/* Which kinds of member a class has declared itself. */
typedef struct Declarations {
    unsigned kinds; // a bit for each MethodKind
    bool has_constructor;
} Declarations;

static bool declares(Declarations declared, MethodKind kind) {
    return (declared.kinds >> kind & 1) != 0;
}

Class *members_of(Sema *s, Record *record) {
    if (!record->as_class)
        record->as_class = arena_alloc(s->arena, sizeof *record->as_class);
    return record->as_class;
}

/* ---- Those that are written ---- */

/* The method's only parameter, if that is its own class or a reference to it; otherwise NULL. */
static const Type *own_class_parameter(const Function *method) {
    if (method->type->parameters.count == 0 || call_required_count(method) > 1)
        return NULL;
    const Type *parameter = method->type->parameters.items[0];
    const Type *taken = type_without_reference(parameter);
    return taken->record == method->source->home->record ? parameter : NULL;
}

static MethodKind kind_of(const Function *method) {
    const Type *own = own_class_parameter(method);
    if (strcmp(method->name, DESTRUCTOR_NAME) == 0)
        return METHOD_DESTRUCTOR;
    if (strcmp(method->name, "operator=") == 0 && own)
        return own->is_rvalue ? METHOD_MOVE_ASSIGNMENT : METHOD_COPY_ASSIGNMENT;
    if (method->source->role != ROLE_CONSTRUCTOR)
        return METHOD_ORDINARY;
    if (own)
        return own->is_rvalue ? METHOD_MOVE_CONSTRUCTOR : METHOD_COPY_CONSTRUCTOR;
    return call_required_count(method) == 0 ? METHOD_DEFAULT_CONSTRUCTOR : METHOD_ORDINARY;
}

void class_add_method(Sema *s, Function *method) {
    FunctionSource *source = method->source;
    Class *class = members_of(s, source->home->record);
    source->method.kind = kind_of(method);
    source->method.is_user_provided = !source->is_defaulted && !source->is_deleted;
    if (source->is_defaulted && source->method.kind == METHOD_ORDINARY) {
        sema_error(s, method->span, "only a default constructor, a copy, a move or a destructor can be '= default'");
        source->state = BODY_BAD;
    }
    if (source->method.kind == METHOD_COPY_CONSTRUCTOR && own_class_parameter(method)->kind != TYPE_REFERENCE)
        sema_error(s, method->span, "a copy constructor must take a reference, or it would have to call itself");
    if (source->method.kind == METHOD_DESTRUCTOR)
        class->destructor = method;
    VEC_PUSH(s->arena, &class->methods, method);
}

static bool takes_const(const Function *copy) {
    const Type *parameter = own_class_parameter(copy);
    return parameter->kind != TYPE_REFERENCE || (parameter->base->qualifiers & QUALIFIER_CONST);
}

/* `T(const T &) = default;` says no more than leaving it out. */
static bool is_as_implicit(const Function *method) {
    const FunctionSource *source = method->source;
    return source->is_defaulted && source->access == ACCESS_PUBLIC && !source->is_explicit &&
           !source->method.is_virtual;
}

/* A destructor for the host alone, such as one that calls cudaFree, has no say in what device code does. */
static bool runs_on_device(const Function *destructor) {
    return destructor->source->is_device || !destructor->source->method.is_user_provided;
}

static void note_constructor(Record *record, const Function *constructor) {
    const FunctionSource *source = constructor->source;
    MethodKind kind = source->method.kind;
    bool copies = kind == METHOD_COPY_CONSTRUCTOR || kind == METHOD_MOVE_CONSTRUCTOR;
    record->has_constructor |= source->method.is_user_provided || source->is_explicit;
    record->needs_construction |= kind != METHOD_DEFAULT_CONSTRUCTOR || !is_as_implicit(constructor);
    record->is_pinned |= copies && !source->is_defaulted;
    if (kind == METHOD_COPY_CONSTRUCTOR) {
        record->needs_copying |= !is_as_implicit(constructor) || !takes_const(constructor);
        record->as_class->copies_from_const |= takes_const(constructor);
    }
}

static void note_method(Record *record, const Function *method) {
    const Method *about = &method->source->method;
    Class *class = record->as_class;
    if (method->source->role == ROLE_CONSTRUCTOR)
        note_constructor(record, method);
    if (about->kind == METHOD_MOVE_CONSTRUCTOR || about->kind == METHOD_MOVE_ASSIGNMENT)
        record->needs_copying = true; // since that deletes the implicit copies
    if (about->kind == METHOD_COPY_ASSIGNMENT)
        class->assigns_from_const |= takes_const(method);
    if (about->kind == METHOD_DESTRUCTOR)
        record->needs_destruction |= runs_on_device(method) && !is_as_implicit(method);
    if (about->is_user_provided && (about->kind == METHOD_COPY_ASSIGNMENT || about->kind == METHOD_DESTRUCTOR))
        class->is_plain_old_data = false;
}

static Declarations note_methods(Record *record) {
    Declarations declared = {0};
    for (size_t i = 0; i < record->as_class->methods.count; i++) {
        const Function *method = record->as_class->methods.items[i];
        declared.kinds |= 1u << method->source->method.kind;
        note_method(record, method);
    }

    // The scope also has the templates, and the host's functions of which only the names are known.
    for (const Symbol *symbol = scope_find(record->scope, CONSTRUCTOR_NAME); symbol; symbol = symbol->next) {
        declared.has_constructor = true;
        if (symbol->kind != SYMBOL_FUNCTION)
            record->has_constructor = record->needs_construction = true;
        if (symbol->kind == SYMBOL_TEMPLATE) // `T(U &&)` may be a better match than the copy constructor
            record->needs_copying = true;
    }
    for (size_t i = 0; i < record->bases.count; i++)
        record->has_constructor |= record->bases.items[i].inherits_constructors;
    record->needs_assigning |= scope_find(record->scope, "operator=") != NULL;
    return declared;
}

/* ---- What it has from its parts ---- */

static void note_field(Record *record, const Field *field) {
    Class *class = record->as_class;
    bool is_reference = field->type->kind == TYPE_REFERENCE;
    record->has_hidden_field |= field->access != ACCESS_PUBLIC;
    record->needs_construction |= field->initializer || is_reference;
    record->needs_copying |= field->type->is_rvalue;
    record->needs_assigning |= is_reference || (type_qualifiers(field->type) & QUALIFIER_CONST);
    if (field->role != FIELD_MEMBER || field->access != ACCESS_PUBLIC || field->initializer || is_reference)
        class->is_plain_old_data = false;

    const Record *part = type_element(field->type)->record;
    if (!part || !part->is_complete)
        return;
    record->needs_construction |= part->needs_construction;
    record->needs_copying |= part->needs_copying;
    record->needs_assigning |= part->needs_assigning;
    record->needs_destruction |= part->needs_destruction;
    record->is_pinned |= part->is_pinned;
    record->copies_on_host |= part->copies_on_host;
    class->is_plain_old_data &= part->as_class->is_plain_old_data;
}

/* [class.copy.ctor]p7: an implicit copy takes a `const T &`, unless a part can be copied only from what is not const.
 */
static bool all_parts_take_const(const Record *record, MethodKind copy) {
    for (size_t i = 0; i < record->fields.count; i++) {
        const Record *part = type_element(record->fields.items[i].type)->record;
        if (!part || !part->is_complete)
            continue;
        const Class *class = part->as_class;
        if (!(copy == METHOD_COPY_CONSTRUCTOR ? class->copies_from_const : class->assigns_from_const))
            return false;
    }
    return true;
}

/* ---- Those that are implicit ---- */

const Type *members_procedure_type(Sema *s) {
    return type_make(s->c, (Type){.kind = TYPE_FUNCTION, .base = type_basic(TYPE_VOID)});
}

Function *members_synthesize(Sema *s, Record *record, MethodKind kind, const char *name, const Type *type) {
    bool is_constructor = strcmp(name, CONSTRUCTOR_NAME) == 0;
    const char *spelling = name;
    if (is_constructor || kind == METHOD_DESTRUCTOR)
        spelling = arena_printf(s->arena, "%s%s", is_constructor ? "" : "~", record->name ? record->name : "unnamed");

    Function *function = function_new(s, spelling, type, record->scope, record->span);
    function->name = name;
    function->inlining = INLINE_ALWAYS;
    FunctionSource *source = function->source;
    source->role = is_constructor ? ROLE_CONSTRUCTOR : ROLE_METHOD;
    source->is_defaulted = true;
    source->is_constexpr = true; // as far as what it calls is
    source->definition = (Definition){.scope = record->scope, .horizon = record->as_class->horizon};
    source->method = (Method){.kind = kind, .is_implicit = true};
    return function;
}

static Function *declare_implicit(Sema *s, Record *record, MethodKind kind, const char *name, const Type *type) {
    Function *function = members_synthesize(s, record, kind, name, type);
    Symbol symbol = {.kind = SYMBOL_FUNCTION, .name = name, .span = record->span, .function = function};
    scope_declare(s, record->scope, symbol);
    VEC_PUSH(s->arena, &record->as_class->methods, function);
    return function;
}

static Function *declare_copy_or_move(Sema *s, Record *record, MethodKind kind, const Type *parameter) {
    Type type = {.kind = TYPE_FUNCTION, .base = type_basic(TYPE_VOID)};
    VEC_PUSH(s->arena, &type.parameters, parameter);
    if (kind == METHOD_COPY_CONSTRUCTOR || kind == METHOD_MOVE_CONSTRUCTOR)
        return declare_implicit(s, record, kind, CONSTRUCTOR_NAME, type_make(s->c, type));
    type.base = type_reference(s->c, record->type, false);
    return declare_implicit(s, record, kind, "operator=", type_make(s->c, type));
}

/* Returns whether it takes a const. */
static bool declare_copy(Sema *s, Record *record, MethodKind kind, Declarations declared) {
    bool is_const = all_parts_take_const(record, kind);
    const Type *source = type_qualified(s->c, record->type, is_const ? QUALIFIER_CONST : 0);
    Function *copy = declare_copy_or_move(s, record, kind, type_reference(s->c, source, false));
    if (declares(declared, METHOD_MOVE_CONSTRUCTOR) || declares(declared, METHOD_MOVE_ASSIGNMENT)) {
        copy->source->is_deleted = true; // [class.copy.ctor]p6
        copy->source->method.why_deleted = "the class declares a move constructor or a move assignment";
    }
    return is_const;
}

/* [class.copy.ctor]p8: a class that says anything of its own copying or ending is not moved, but copied. */
static bool gets_moves(Declarations declared) {
    return (declared.kinds & ~(1u << METHOD_ORDINARY | 1u << METHOD_DEFAULT_CONSTRUCTOR)) == 0;
}

static void declare_implicit_members(Sema *s, Record *record, Declarations declared) {
    Class *class = record->as_class;
    if (!declared.has_constructor)
        declare_implicit(s, record, METHOD_DEFAULT_CONSTRUCTOR, CONSTRUCTOR_NAME, members_procedure_type(s));
    if (!declares(declared, METHOD_COPY_CONSTRUCTOR))
        class->copies_from_const = declare_copy(s, record, METHOD_COPY_CONSTRUCTOR, declared);
    if (!declares(declared, METHOD_COPY_ASSIGNMENT))
        class->assigns_from_const = declare_copy(s, record, METHOD_COPY_ASSIGNMENT, declared);
    if (gets_moves(declared)) {
        const Type *expiring = type_reference(s->c, record->type, true);
        declare_copy_or_move(s, record, METHOD_MOVE_CONSTRUCTOR, expiring);
        declare_copy_or_move(s, record, METHOD_MOVE_ASSIGNMENT, expiring);
    }
    if (!class->destructor)
        class->destructor = declare_implicit(s, record, METHOD_DESTRUCTOR, DESTRUCTOR_NAME, members_procedure_type(s));
}

void class_complete(Sema *s, Record *record) {
    Class *class = members_of(s, record);
    class->horizon = scope_horizon(s);
    record->scope->block_horizon = s->block_symbol_count;
    class->is_plain_old_data = true;
    for (size_t i = 0; i < record->fields.count; i++)
        note_field(record, &record->fields.items[i]);
    Declarations declared = note_methods(record);
    if (record->has_constructor)
        class->is_plain_old_data = false;

    // A copy of the bytes would take along the vtable pointer of a derived class.
    if (record->is_dynamic)
        record->needs_construction = record->needs_copying = record->is_pinned = true;
    record->is_pinned |= record->needs_destruction;
    record->needs_assigning |= record->needs_copying || record->needs_destruction;
    s->has_pinned_class |= record->is_pinned;

    layout_finish(record);
    record->is_complete = true;
    declare_implicit_members(s, record, declared);
    virtual_assign_slots(s, record);
}
