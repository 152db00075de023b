/* The few facts about a type that C++ itself has no way to ask for. The prelude declares each as a variable template
 * with no initializer, and writes the traits of <type_traits> in terms of them. */
#include "sema/cxx/class.h"
#include "sema/cxx/template/internal.h"
#include "sema/decl/init.h"
#include "sema/node.h"

static bool is_class(const Type *type) {
    return type->kind == TYPE_RECORD && !type->record->is_union;
}

/* What a class has to be asked, and the answer for a type that is no class. */
static const struct {
    const char *name;
    ClassProperty property;
    bool holds_of_scalars;
} properties[] = {
    {"__type_is_empty", CLASS_IS_EMPTY, false},
    {"__type_is_polymorphic", CLASS_IS_POLYMORPHIC, false},
    {"__type_is_abstract", CLASS_IS_ABSTRACT, false},
    {"__type_is_final", CLASS_IS_FINAL, false},
    {"__type_has_virtual_destructor", CLASS_HAS_VIRTUAL_DESTRUCTOR, false},
    {"__type_is_trivially_copyable", CLASS_IS_TRIVIALLY_COPYABLE, true},
    {"__type_is_trivial", CLASS_IS_TRIVIAL, true},
    {"__type_is_standard_layout", CLASS_IS_STANDARD_LAYOUT, true},
    {"__type_starts_trivially", CLASS_HAS_TRIVIAL_DEFAULT_CONSTRUCTOR, true},
    {"__type_copies_trivially", CLASS_HAS_TRIVIAL_COPY_CONSTRUCTOR, true},
    {"__type_assigns_trivially", CLASS_HAS_TRIVIAL_COPY_ASSIGNMENT, true},
    {"__type_is_trivially_destructible", CLASS_IS_TRIVIALLY_DESTRUCTIBLE, true},
};

static bool has_property(Sema *s, const char *name, const Type *type) {
    size_t row = 0;
    while (strcmp(name, properties[row].name) != 0)
        row++;
    if (properties[row].holds_of_scalars)
        type = type_element(type);
    if (type->kind != TYPE_RECORD)
        return properties[row].holds_of_scalars && type_is_scalar(type);
    if (type_is_complete(type))
        return class_has_property(s, type->record, properties[row].property);
    sema_error(s, s->at.position, "'%s' is not defined, so a trait cannot tell what it is like", sema_spell(s, type));
    return false;
}

static bool holds(Sema *s, const char *name, TemplateArgumentVec arguments) {
    const Type *type = arguments.items[0].type;
    if (strcmp(name, "__type_is_class") == 0)
        return is_class(type);
    if (strcmp(name, "__type_is_union") == 0)
        return type->kind == TYPE_RECORD && !is_class(type);
    if (strcmp(name, "__type_is_enum") == 0)
        return type->kind == TYPE_ENUM;
    if (strcmp(name, "__type_is_aggregate") == 0)
        return init_is_aggregate(type);
    if (strcmp(name, "__type_is_base_of") == 0) {
        const Type *derived = arguments.items[1].type;
        if (!is_class(type) || !is_class(derived))
            return false;
        return type->record == derived->record ||
               (type_is_complete(derived) && class_is_base_of(type->record, derived->record));
    }
    return has_property(s, name, type);
}

Expr *introspect(Sema *s, const char *name, TemplateArgumentVec arguments) {
    if (strcmp(name, "__type_underlying_zero") != 0)
        return node_integer(s, type_basic(TYPE_BOOL), holds(s, name, arguments), s->at.position);
    const Type *type = arguments.items[0].type; // here the answer is the type of the value
    return node_integer(s, type->kind == TYPE_ENUM ? type->base : type_basic(TYPE_INT), 0, s->at.position);
}
