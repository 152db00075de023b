/* What a body names, where its instructions are left to a GPU's driver. Looking only at words works for any PTX that
 * a GPU runs, whether or not the CPU device knows its instructions. */
#include "ptx/reader.h"

#include <stdlib.h>

void ptx_skim_place(Reader *r, const char *numbers) {
    char *rest;
    Place place;
    place.file = (uint32_t)strtoul(numbers, &rest, 10);
    place.line = (uint32_t)strtoul(rest, &rest, 10);
    place.column = (uint32_t)strtoul(rest, &rest, 10);
    if (place.line != 0)
        r->skim.place = place;
}

void ptx_skim_name(Reader *r, PtxSpan name) {
    const Symbol *symbol = ptx_look_up(r, name);
    if (!symbol || (symbol->kind != SYMBOL_VARIABLE && symbol->kind != SYMBOL_FUNCTION))
        return;
    ptx_check_memory(r, name);

    PtxMention mention = {.span = name};
    if (symbol->kind == SYMBOL_FUNCTION)
        mention.function = &symbol->function->public;
    else
        mention.variable = symbol->variable;
    if (r->skim.place.line != 0) {
        ptx_set_location(r, r->skim.place, NULL);
        mention.location = r->location;
    }
    VEC_PUSH(r->arena, &r->skim.mentions, mention);
}

void ptx_end_skim(const Reader *r, PtxFunction *function) {
    function->mentions = r->skim.mentions.items;
    function->mention_count = (uint32_t)r->skim.mentions.count;
    function->reads_1d_textures = r->skim.reads_1d_textures;
    function->reads_2d_textures = r->skim.reads_2d_textures;
    function->has_indirect_call = r->skim.has_indirect_call;
    function->syncs_grid = r->skim.syncs_grid;
}
