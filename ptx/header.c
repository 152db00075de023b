/* A module's opening directives: .version, .target and .address_size. */
#include "ptx/reader.h"

#include <stdlib.h>
#include <string.h>

/* The last minor version of each major one. Those after the table are taken on trust. */
static const uint8_t last_minor[] = {[1] = 5, [2] = 3, [3] = 2, [4] = 3, [5] = 1, [6] = 5, [7] = 8, [8] = 8};

/* Each target, and the PTX version that brought it. */
static const struct {
    uint8_t target, version;
} targets[] = {
    {20, 20}, {21, 20}, {30, 30}, {32, 40},  {35, 31},  {37, 41},  {50, 40},  {52, 41},  {53, 42},
    {60, 50}, {61, 50}, {62, 50}, {70, 60},  {72, 61},  {75, 63},  {80, 70},  {86, 71},  {87, 74},
    {88, 73}, {89, 78}, {90, 78}, {100, 86}, {101, 86}, {103, 88}, {110, 90}, {120, 87}, {121, 88},
};

void ptx_set_version(Reader *r, PtxSpan number) {
    const char *text = ptx_spell(r, number);
    char *dot;
    unsigned long major = strtoul(text, &dot, 10);
    bool is_well_formed = major > 0 && major < 100 && dot[0] == '.' && strlen(dot) == 2;
    unsigned minor = is_well_formed ? (unsigned)(dot[1] - '0') : 0;
    if (!is_well_formed || (major < COUNT_OF(last_minor) && minor > last_minor[major]))
        ptx_fail(r, number, "there is no PTX version %s", text);
    r->module->version = (uint32_t)major * 10 + minor;
    r->module->version_span = number;
}

static void set_architecture(Reader *r, PtxSpan span) {
    const char *name = ptx_spell(r, span);
    const char *number = strncmp(name, "sm_", 3) == 0 ? name + 3 : strncmp(name, "compute_", 8) == 0 ? name + 8 : "";
    char *suffix;
    unsigned long target = strtoul(number, &suffix, 10);
    bool is_well_formed = target > 0 && target < 1000 &&
                          (!*suffix || (target >= 90 && (strcmp(suffix, "a") == 0 || strcmp(suffix, "f") == 0)));
    size_t row = 0;
    while (row < COUNT_OF(targets) && targets[row].target < target)
        row++;
    bool is_future = row == COUNT_OF(targets);
    if (!is_well_formed || (!is_future && targets[row].target != target))
        ptx_fail(r, span, "unknown target '%s'; expected one such as sm_75", name);
    r->module->target = (uint32_t)target;
    r->module->target_span = span;
    if (!is_future)
        ptx_require(r, span, name, 0, targets[row].version);
}

void ptx_set_target(Reader *r, TermVec names) {
    set_architecture(r, names.items[0].span);
    for (size_t i = 1; i < names.count; i++) {
        PtxSpan option = names.items[i].span;
        if (!ptx_spells(r, option, "debug") && !ptx_spells(r, option, "texmode_unified") &&
            !ptx_spells(r, option, "texmode_independent"))
            ptx_fail(r, option, "unknown target option '%s'", ptx_spell(r, option));
    }
}

void ptx_set_address_size(Reader *r, PtxSpan bits) {
    if (ptx_small_integer(r, bits) != 64)
        ptx_fail(r, bits, "the address size must be 64: drivers no longer load 32-bit PTX");
}

void ptx_require(Reader *r, PtxSpan span, const char *what, uint32_t target, uint32_t version) {
    if (r->module->target < target)
        ptx_fail_target(r, span, what, target);
    if (version > r->module->needed_version)
        r->module->needed_version = version;
    if (r->module->version < version)
        ptx_fail(r, span, "'%s' needs '.version %u.%u' or later, but the module says %u.%u", what, version / 10,
                 version % 10, r->module->version / 10, r->module->version % 10);
}
