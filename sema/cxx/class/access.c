/* [class.access]: who may name a private or a protected member. Access never changes what a name means. It is checked
 * after lookup and overload resolution, and can only turn their answer into a mistake. */
#include "sema/cxx/class/internal.h"

/* Whether sema stands in a member of `record`. A class that has any friend is open to all, which lets by only programs
 * that nvcc refuses. But where a template asks, the answer must be right. */
static bool is_insider(const Sema *s, const Record *record) {
    if (scope_encloses(record->scope, s->at.scope))
        return true;
    return sema_is_trying(s) ? template_tries_as_friend(s, record) : record->friends.count > 0;
}

static bool is_in_derived_class(const Sema *s, const Record *record) {
    for (const Scope *scope = s->at.scope; scope; scope = scope->parent)
        if (scope->record && class_is_base_of(record, scope->record))
            return true;
    return false;
}

/* Whether what `record` declares with this access may be used here. */
static bool allows(const Sema *s, const Record *record, Access access) {
    switch (access) {
    case ACCESS_PUBLIC: return true;
    case ACCESS_PROTECTED: return is_insider(s, record) || is_in_derived_class(s, record);
    case ACCESS_PRIVATE: return is_insider(s, record);
    }
    UNREACHABLE();
}

static const Exposure *find_exposure(const Record *record, const char *name) {
    for (size_t i = 0; record->as_class && i < record->as_class->exposures.count; i++)
        if (strcmp(record->as_class->exposures.items[i].name, name) == 0)
            return &record->as_class->exposures.items[i];
    return NULL;
}

/* [class.access.base]p5 */
static bool allows_member(const Sema *s, MemberUse member) {
    const Record *naming = member.naming;
    if (naming == member.home)
        return allows(s, naming, member.access);
    const Exposure *exposure = find_exposure(naming, member.name);
    if (exposure)
        return allows(s, naming, exposure->access);
    if (member.access == ACCESS_PROTECTED && is_insider(s, naming))
        return true;

    for (size_t i = 0; i < naming->bases.count; i++) {
        const Field *base = bases_field(naming, i);
        member.naming = base->type->record;
        bool leads_there = class_is_same_or_base(member.home, base->type);
        if (leads_there && allows(s, naming, base->access) && allows_member(s, member))
            return true;
    }
    return false;
}

bool access_allows_method(Sema *s, const Function *method) {
    return allows(s, method->source->home->record, method->source->access);
}

void class_check_access(Sema *s, MemberUse member, Span use) {
    if (allows_member(s, member))
        return;
    const char *home = sema_spell(s, member.home->type);
    if (allows(s, member.home, member.access)) {
        sema_error(s, use, "'%s' is a member of '%s', which is not a public base of '%s'", member.spelling, home,
                   sema_spell(s, member.naming->type));
        return;
    }
    const char *access = member.access == ACCESS_PRIVATE ? "private" : "protected";
    sema_error(s, use, "'%s' is a %s member of '%s'", member.spelling, access, home);
}

/* [class.access.base]p4: a base is accessible if a public member of it would be. */
void class_check_base_access(Sema *s, const Record *base, const Record *derived, Span use) {
    MemberUse invented = {.naming = derived, .home = base, .access = ACCESS_PUBLIC, .name = ""};
    if (!allows_member(s, invented))
        sema_error(s, use, "'%s' is not a public base of '%s'", sema_spell(s, base->type),
                   sema_spell(s, derived->type));
}
