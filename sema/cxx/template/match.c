/* Deduction ([temp.deduct.type]): walking a pattern and a type side by side, to find what each parameter stands for.
 *
 *     const Vec<T,     N> *      pattern
 *     const Vec<float, 4> *      gives T = float and N = 4
 *
 * An opaque part of the pattern matches anything. Whoever deduces goes on to substitute, which shows if it was right.
 */
#include "sema/cxx/template/internal.h"
#include "sema/node.h"

enum { CONST_OR_VOLATILE = QUALIFIER_CONST | QUALIFIER_VOLATILE };

Deduction match_start(Sema *s, const Template *pattern, TemplateArgumentVec given) {
    AstTemplateParameterVec parameters = pattern->declarations.items[0].parameters;
    Deduction d = {.s = s, .count = parameters.count, .first_forwarding = pattern->class_parameters};
    d.parameter_types = pattern->parameter_types;
    d.slots = arena_alloc_array(s->arena, d.count, sizeof *d.slots);

    size_t next = 0;
    for (size_t i = 0; i < d.count; i++) {
        Slot *slot = &d.slots[i];
        slot->is_pack = parameters.items[i].is_pack;
        if (slot->is_pack) { // [temp.arg.explicit]p9: it takes all the rest, and deduction may add more
            for (; next < given.count; next++)
                VEC_PUSH(s->arena, &slot->prefix, given.items[next]);
        } else if (next < given.count) {
            slot->argument = given.items[next++];
            slot->is_given = true;
        }
    }
    if (next < given.count)
        d.problem = "it is given too many template arguments";
    return d;
}

Deduction match_copy(const Deduction *d) {
    Deduction copy = *d;
    copy.slots = arena_copy(d->s->arena, d->slots, d->count * sizeof *d->slots);
    return copy;
}

/* [temp.deduct.type]p13: in `template <class T, T value>`, a value that has been deduced gives T, if nothing else has.
 */
static void deduce_types_of_values(const Deduction *d) {
    for (size_t i = 0; i < d->parameter_types.count; i++) {
        const Type *pattern = d->parameter_types.items[i];
        const Expr *value = d->slots[i].argument.value;
        if (!value || d->slots[i].is_given || !pattern || !dependent_is(pattern, DEPENDENT_PARAMETER))
            continue;
        TemplateArgument *type = &d->slots[pattern->dependent->index].argument;
        if (type->kind == ARGUMENT_IS_UNKNOWN)
            *type = argument_of_type(d->s, value->type);
    }
}

TemplateArgumentVec match_result(const Deduction *d) {
    deduce_types_of_values(d);
    TemplateArgumentVec arguments = {0};
    for (size_t i = 0; i < d->count; i++) {
        TemplateArgument argument = d->slots[i].argument;
        if (d->slots[i].is_pack && argument.kind == ARGUMENT_IS_UNKNOWN)
            argument = (TemplateArgument){.kind = ARGUMENT_IS_PACK, .items = d->slots[i].prefix};
        VEC_PUSH(d->s->arena, &arguments, argument);
    }
    return arguments;
}

/* ---- Which parameters a pattern can deduce ---- */

static bool is_parameter(const Dependent *dependent) {
    return dependent && (dependent->kind == DEPENDENT_PARAMETER || dependent->kind == DEPENDENT_AUTO);
}

static bool type_mentions(const Type *pattern, size_t index);

static bool argument_mentions(TemplateArgument pattern, size_t index) {
    if (pattern.kind == ARGUMENT_IS_TEMPLATE)
        return pattern.pattern->placeholder && type_mentions(pattern.pattern->placeholder, index);
    return pattern.type && type_mentions(pattern.type, index);
}

static bool type_mentions(const Type *pattern, size_t index) {
    const Dependent *dependent = pattern->dependent;
    if (is_parameter(dependent) && dependent->index == index)
        return true;
    if (dependent_is(pattern, DEPENDENT_SPECIALIZATION)) {
        if (dependent->pattern->placeholder && type_mentions(dependent->pattern->placeholder, index))
            return true;
        for (size_t i = 0; i < dependent->arguments.count; i++)
            if (argument_mentions(dependent->arguments.items[i], index))
                return true;
    }
    for (size_t i = 0; i < pattern->parameters.count; i++)
        if (type_mentions(pattern->parameters.items[i], index))
            return true;
    return pattern->base && type_mentions(pattern->base, index);
}

bool match_is_open(const Deduction *d, const Type *pattern) {
    for (size_t i = 0; i < d->count; i++)
        if (!d->slots[i].is_given && type_mentions(pattern, i))
            return true;
    return false;
}

/* ---- Conclusions ---- */

static bool agree(Sema *s, TemplateArgument a, TemplateArgument b) {
    if (a.kind == ARGUMENT_IS_PACK && b.kind == ARGUMENT_IS_PACK) {
        bool is_same = a.items.count == b.items.count;
        for (size_t i = 0; is_same && i < a.items.count; i++)
            is_same = agree(s, a.items.items[i], b.items.items[i]);
        return is_same;
    }
    // Neither has been converted to its parameter's type yet.
    if (a.value && b.value && a.value->kind == EXPR_INTEGER && b.value->kind == EXPR_INTEGER)
        return a.value->integer == b.value->integer;
    return strcmp(argument_identity(s, a), argument_identity(s, b)) == 0;
}

static void conclude(Deduction *d, size_t index, const char *name, TemplateArgument found) {
    TemplateArgument *known = &d->slots[index].argument;
    if (known->kind == ARGUMENT_IS_UNKNOWN) {
        *known = found;
    } else if (!agree(d->s, *known, found)) {
        const char *first = argument_spell(d->s, *known);
        const char *second = argument_spell(d->s, found);
        d->problem = arena_printf(d->s->arena, "'%s' is deduced as both '%s' and '%s'", name, first, second);
    }
}

static void mismatch(Deduction *d, const char *found, const char *pattern) {
    if (!d->problem)
        d->problem = arena_printf(d->s->arena, "'%s' does not match '%s'", found, pattern);
}

/* ---- Packs ---- */

PackMatch match_pack_begin(Deduction *d, TemplateArgument pattern) {
    PackMatch pack = {0};
    for (size_t i = 0; i < d->count; i++)
        if (d->slots[i].is_pack && argument_mentions(pattern, i))
            VEC_PUSH(d->s->arena, &pack.slots, i);

    pack.before = arena_alloc_array(d->s->arena, pack.slots.count, sizeof *pack.before);
    pack.items = arena_alloc_array(d->s->arena, pack.slots.count, sizeof *pack.items);
    for (size_t i = 0; i < pack.slots.count; i++)
        pack.before[i] = d->slots[pack.slots.items[i]].argument;
    return pack;
}

/* For the length of one item, each pack's slot is that of a single parameter. */
void match_item_begin(Deduction *d, PackMatch *pack) {
    for (size_t i = 0; i < pack->slots.count; i++) {
        Slot *slot = &d->slots[pack->slots.items[i]];
        size_t position = pack->items[i].count;
        slot->is_given = position < slot->prefix.count;
        slot->argument = slot->is_given ? slot->prefix.items[position] : (TemplateArgument){0};
    }
}

void match_item_end(Deduction *d, PackMatch *pack, bool is_expansion) {
    for (size_t i = 0; i < pack->slots.count; i++) {
        TemplateArgument item = d->slots[pack->slots.items[i]].argument;
        if (item.kind == ARGUMENT_IS_UNKNOWN && !d->problem)
            d->problem = "an item of its pack cannot be deduced";
        item.is_expansion = is_expansion;
        VEC_PUSH(d->s->arena, &pack->items[i], item);
    }
}

void match_pack_end(Deduction *d, PackMatch *pack) {
    for (size_t i = 0; i < pack->slots.count; i++) {
        Slot *slot = &d->slots[pack->slots.items[i]];
        slot->is_given = false;
        slot->argument = pack->before[i];
        if (!d->problem && pack->items[i].count < slot->prefix.count)
            d->problem = "it is given more template arguments than there are values";
        if (!d->problem)
            conclude(d, pack->slots.items[i], "a pack",
                     (TemplateArgument){.kind = ARGUMENT_IS_PACK, .items = pack->items[i]});
    }
}

/* ---- Template arguments ---- */

static void match_template(Deduction *d, const Template *pattern, Template *found) {
    if (pattern->placeholder)
        conclude(d, pattern->placeholder->dependent->index, pattern->name,
                 (TemplateArgument){.kind = ARGUMENT_IS_TEMPLATE, .pattern = found});
    else if (pattern != found)
        mismatch(d, found->name, pattern->name);
}

static void match_argument(Deduction *d, TemplateArgument pattern, TemplateArgument argument) {
    Sema *s = d->s;
    pattern.is_expansion = false;
    argument.is_expansion = false;
    if (d->problem || (pattern.type && dependent_is(pattern.type, DEPENDENT_OPAQUE)))
        return;

    if (pattern.kind == ARGUMENT_IS_TYPE && argument.kind == ARGUMENT_IS_TYPE) {
        match_type(d, pattern.type, argument.type, LEEWAY_NONE);
    } else if (pattern.kind == ARGUMENT_IS_TEMPLATE && argument.kind == ARGUMENT_IS_TEMPLATE) {
        match_template(d, pattern.pattern, argument.pattern);
    } else if (pattern.kind == ARGUMENT_IS_VALUE && argument.kind == ARGUMENT_IS_VALUE && !pattern.value) {
        argument.keeps_type = true;
        conclude(d, pattern.type->dependent->index, pattern.type->alias, argument);
    } else if (!agree(s, pattern, argument)) {
        mismatch(d, argument_spell(s, argument), argument_spell(s, pattern));
    }
}

/* [temp.deduct.type]p9. Both lists have their packs spread out. */
void match_arguments(Deduction *d, TemplateArgumentVec patterns, TemplateArgumentVec arguments) {
    for (size_t i = 0; i + 1 < patterns.count; i++)
        if (patterns.items[i].is_expansion)
            return; // a pack that is not last makes the whole list a non-deduced context

    size_t next = 0;
    for (size_t i = 0; i < patterns.count && !d->problem; i++) {
        TemplateArgument pattern = patterns.items[i];
        if (pattern.is_expansion) {
            PackMatch pack = match_pack_begin(d, pattern);
            for (; next < arguments.count; next++) {
                match_item_begin(d, &pack);
                match_argument(d, pattern, arguments.items[next]);
                match_item_end(d, &pack, arguments.items[next].is_expansion);
            }
            match_pack_end(d, &pack);
        } else if (next == arguments.count || arguments.items[next].is_expansion) {
            d->problem = "the lists differ in length";
        } else {
            match_argument(d, pattern, arguments.items[next++]);
        }
    }
    if (!d->problem && next < arguments.count && !arguments.items[next].is_expansion)
        d->problem = "the lists differ in length";
}

static TemplateArgumentVec as_arguments(Sema *s, TypeVec types) {
    TemplateArgumentVec arguments = {0};
    for (size_t i = 0; i < types.count; i++) {
        const Type *type = types.items[i];
        bool is_expansion = dependent_is(type, DEPENDENT_EXPANSION);
        TemplateArgument argument = {.kind = ARGUMENT_IS_TYPE, .is_expansion = is_expansion};
        argument.type = is_expansion ? type->base : type;
        VEC_PUSH(s->arena, &arguments, argument);
    }
    return arguments;
}

void match_types(Deduction *d, TypeVec patterns, TypeVec types) {
    match_arguments(d, as_arguments(d->s, patterns), as_arguments(d->s, types));
}

/* ---- Classes ---- */

static void match_instance(Deduction *d, const Type *pattern, const Type *type) {
    const Dependent *wanted = pattern->dependent;
    if (type->record && type->record->instance) {
        const Instance *instance = type->record->instance;
        match_template(d, wanted->pattern, instance->pattern);
        match_arguments(d, wanted->arguments, arguments_spread(d->s, instance->arguments));
    } else if (dependent_is(type, DEPENDENT_SPECIALIZATION)) {
        match_template(d, wanted->pattern, type->dependent->pattern);
        match_arguments(d, wanted->arguments, type->dependent->arguments);
    } else {
        mismatch(d, sema_spell(d->s, type), sema_spell(d->s, pattern));
    }
}

/* `d` as it would be after matching the class `type`. */
static Deduction try_instance(const Deduction *d, const Type *pattern, const Type *type) {
    Deduction trial = match_copy(d);
    match_instance(&trial, pattern, type);
    return trial;
}

/* [temp.deduct.call]p5: the nearest bases that match must all be the same class. */
static void search_bases(Deduction *d, const Type *pattern, const Type *type, const Type **found) {
    if (!type->record || !type_is_complete(type))
        return;
    for (size_t i = 0; i < type->record->bases.count; i++) {
        const Type *base = type->record->bases.items[i].type;
        if (try_instance(d, pattern, base).problem)
            search_bases(d, pattern, base, found);
        else if (!*found)
            *found = base;
        else if (!type_equal(*found, base))
            d->problem = "more than one of the argument's bases matches";
    }
}

static void match_class(Deduction *d, const Type *pattern, const Type *type, unsigned leeway) {
    const Type *base = NULL;
    if ((leeway & LEEWAY_DERIVED) && try_instance(d, pattern, type).problem)
        search_bases(d, pattern, type, &base);
    match_instance(d, pattern, base ? base : type);
}

/* ---- Types ---- */

void match_length(Deduction *d, const Type *array_pattern, uint64_t length) {
    if (!is_parameter(array_pattern->dependent))
        return;
    Expr *value = node_integer(d->s, type_basic(TYPE_ULONG), length, d->s->at.position);
    conclude(d, array_pattern->dependent->index, "an array's size",
             (TemplateArgument){.kind = ARGUMENT_IS_VALUE, .value = value});
}

static bool match_array_length(Deduction *d, const Type *pattern, const Type *type) {
    if (!pattern->dependent)
        return !type->dependent && pattern->length == type->length;
    if (type->length == 0)
        return false;
    if (!type->dependent) {
        match_length(d, pattern, type->length);
    } else if (is_parameter(pattern->dependent)) {
        const Type *value = type_make(d->s->c, (Type){.kind = TYPE_DEPENDENT, .dependent = type->dependent});
        conclude(d, pattern->dependent->index, "an array's size",
                 (TemplateArgument){.kind = ARGUMENT_IS_VALUE, .type = value});
    }
    return true;
}

/* False if the two differ at their outermost level. */
static bool match_parts(Deduction *d, const Type *pattern, const Type *type, unsigned leeway) {
    if (pattern->kind != type->kind || pattern->is_rvalue != type->is_rvalue ||
        pattern->is_variadic != type->is_variadic)
        return false;

    if (pattern->kind == TYPE_ARRAY) {
        if (!match_array_length(d, pattern, type))
            return false;
        match_type(d, pattern->base, type->base, leeway & LEEWAY_QUALIFIERS);
    } else if (pattern->kind == TYPE_FUNCTION) {
        match_types(d, pattern->parameters, type->parameters);
        match_type(d, pattern->base, type->base, LEEWAY_NONE);
    } else {
        match_type(d, pattern->base, type->base, leeway);
    }
    return true;
}

void match_type(Deduction *d, const Type *pattern, const Type *type, unsigned leeway) {
    Sema *s = d->s;
    if (d->problem || dependent_is(pattern, DEPENDENT_OPAQUE))
        return;

    unsigned wanted = type_qualifiers(pattern) & CONST_OR_VOLATILE;
    unsigned present = type_qualifiers(type) & CONST_OR_VOLATILE;
    bool has_enough = (leeway & LEEWAY_QUALIFIERS) || (wanted & ~present) == 0;
    bool has_no_more = (present & ~wanted) == 0 || pattern->kind == TYPE_ARRAY; // an array's are its elements'

    if (pattern->kind == TYPE_DEPENDENT && is_parameter(pattern->dependent) && has_enough) {
        const Type *rest = type_with_qualifiers(s->c, type, present & ~wanted); // `const T` takes `const int` as int
        conclude(d, pattern->dependent->index, pattern->alias, argument_of_type(s, rest));
        return;
    }

    bool matches = has_enough && has_no_more;
    if (matches && dependent_is(pattern, DEPENDENT_SPECIALIZATION))
        match_class(d, pattern, type, leeway);
    else if (matches && declarator_is_dependent(pattern))
        matches = pattern->kind != TYPE_DEPENDENT && match_parts(d, pattern, type, leeway);
    else if (matches)
        matches = type_equal_unqualified(pattern, type);
    if (!matches)
        mismatch(d, sema_spell(s, type), sema_spell(s, pattern));
}
