/* Checking printf formats. Only what would print wrongly is warned of: `%d` with an unsigned is let by. */
#include "sema/warnings/format.h"

enum { MOST_PRINTF_ARGUMENTS = 32 }; // a GPU ignores the rest

typedef struct Reading {
    Sema *s;
    const Expr *call;
    size_t next; // argument
} Reading;

static const char *conversion_for(const Type *type) {
    if (type_is_floating(type))
        return "%f";
    if (!type_is_integer(type))
        return type_is_pointer(type) && type->base->kind == TYPE_CHAR ? "%s" : "%p";
    static const char *const conversions[2][2] = {{"%u", "%d"}, {"%llu", "%lld"}};
    return conversions[type_size(type) == 8][type_is_signed(type)];
}

static bool fits(char letter, bool is_long, const Type *type) {
    if (strchr("fFeEgGaA", letter))
        return type_is_floating(type);
    if (letter == 's')
        return type_is_pointer(type) && type->base->kind >= TYPE_CHAR && type->base->kind <= TYPE_UCHAR;
    if (letter == 'p')
        return type_is_pointer(type) || type->kind == TYPE_NULLPTR;
    return type_is_integer(type) && (type_size(type) == 8) == is_long;
}

/* Takes the next argument for the conversion `written`. False if it warned. */
static bool take(Reading *r, const char *written, char letter, bool is_long) {
    if (r->next == r->call->arguments.count) {
        sema_warning(r->s, WARNING_FORMAT, r->call->arguments.items[0]->span, "'%s' has no argument to print", written);
        return false;
    }
    const Expr *argument = r->call->arguments.items[r->next++];
    if (fits(letter, is_long, argument->type))
        return true;
    bool is_promoted = argument->kind == EXPR_CONVERT && argument->conversion == CONVERT_FLOAT_EXTEND;
    sema_warning(r->s, WARNING_FORMAT, argument->span, "'%s' does not fit an argument of type '%s'; use '%s'", written,
                 sema_spell(r->s, is_promoted ? argument->lhs->type : argument->type), conversion_for(argument->type));
    return false;
}

/* Reads the conversion that starts at the `%`. Returns its end, or NULL if it warned. */
static const char *read_conversion(Reading *r, const char *start) {
    const char *lengths = start + 1 + strspn(start + 1, "-+ #0123456789.*");
    const char *letter = lengths + strspn(lengths, "hlLzjt");
    const char *written = arena_strndup(r->s->arena, start, (size_t)(letter - start) + (*letter > ' '));
    if (*letter == '%')
        return letter + 1;
    if (!*letter || !strchr("diouxXcspfFeEgGaA", *letter)) {
        sema_warning(r->s, WARNING_FORMAT, r->call->arguments.items[0]->span,
                     "'%s' is not a conversion that printf knows; for a percent sign, write '%%%%'", written);
        return NULL;
    }
    for (const char *p = start; p < lengths; p++)
        if (*p == '*' && !take(r, "*", 'd', false))
            return NULL;
    return take(r, written, *letter, letter > lengths && *lengths != 'h') ? letter + 1 : NULL;
}

void format_check(Sema *s, const Expr *call) {
    const Expr *format = call->arguments.items[0];
    const Variable *literal =
        format->kind == EXPR_ADDRESS && format->lhs->kind == EXPR_VARIABLE ? format->lhs->variable : NULL;
    if (!literal || literal->name || !literal->data)
        return;
    Reading r = {s, call, 1};
    for (const char *p = (const char *)literal->data->bytes; (p = strchr(p, '%'));) {
        p = read_conversion(&r, p);
        if (!p)
            return;
    }
    if (r.next < call->arguments.count)
        sema_warning(s, WARNING_FORMAT, call->arguments.items[r.next]->span,
                     "the format has no '%%' for this argument");
    else if (r.next > MOST_PRINTF_ARGUMENTS + 1)
        sema_warning(s, WARNING_FORMAT, call->span, "a GPU prints at most %d arguments", MOST_PRINTF_ARGUMENTS);
}
