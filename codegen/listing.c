/* LLVM prints the module, and that text is read beside the instructions, which know their places in the source. */
#include "codegen/listing.h"

#include "codegen/optimizer/cfg.h"
#include "codegen/optimizer/remarks.h"

#include <stdio.h>

/* LLVM numbers the values that have no name anew each time that it prints. Then one instruction less would seem to
 * change every line after it. */
static void name_if_unnamed(Generator *g, LLVMValueRef value, const char *prefix) {
    size_t length;
    LLVMGetValueName2(value, &length);
    if (length > 0 || LLVMTypeOf(value) == g->void_type)
        return;
    char name[32];
    int written = snprintf(name, sizeof name, "%s%u", prefix, g->named_value_count++);
    LLVMSetValueName2(value, name, (size_t)written);
}

static void name_values(Generator *g, LLVMValueRef function) {
    for (LLVMValueRef parameter = LLVMGetFirstParam(function); parameter; parameter = LLVMGetNextParam(parameter))
        name_if_unnamed(g, parameter, "arg");
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
        name_if_unnamed(g, LLVMBasicBlockAsValue(block), "block");
    for (LLVMValueRef instruction = first_instruction(function); instruction;
         instruction = next_instruction(instruction))
        name_if_unnamed(g, instruction, "t");
}

/* Cuts off what is only a number in some table: `, !dbg !12`, and the attributes' ` #3`. */
static void strip_references(char *line) {
    bool is_quoted = false;
    for (char *at = line; *at; at++) {
        if (*at == '"')
            is_quoted = !is_quoted;
        bool is_reference = text_starts_with(at, ", !") || text_starts_with(at, " !") || text_starts_with(at, " #");
        if (!is_quoted && (is_reference || text_starts_with(at, " ; preds"))) {
            while (at > line && at[-1] == ' ')
                at--;
            *at = '\0';
            return;
        }
    }
}

typedef struct Reader {
    Generator *g;
    Listing *listing;
    LLVMValueRef function;    // whose text is being read, or was last
    LLVMValueRef instruction; // likewise
    bool is_in_function;
    Cfg cfg;
    ListedFunction listed;
} Reader;

static ListedBlock list_block(Arena *arena, const Block *block) {
    ListedBlock listed = {
        .name = arena_strdup(arena, LLVMGetBasicBlockName(block->llvm)),
        .dominator = block->dominator ? (int)block->dominator->index : NO_BLOCK,
        .loop_header = block->loop ? (int)block->loop->header->index : NO_BLOCK,
    };
    for (size_t i = 0; i < block->successors.count; i++)
        VEC_PUSH(arena, &listed.successors, (int)block->successors.items[i]->index);
    return listed;
}

static void add_line(Reader *r, const char *text, Location location) {
    Arena *arena = &r->g->c->arena;
    const char *kept = map_intern(arena, &r->g->c->names, text, strlen(text)); // most lines outlive many passes
    VEC_PUSH(arena, &r->listing->lines, (ListedLine){kept, location});
}

static void begin_function(Reader *r, const char *line) {
    Arena *arena = &r->g->c->arena;
    r->function = r->function ? next_definition(r->function) : first_definition(r->g);
    r->instruction = NULL;
    r->is_in_function = true;
    r->cfg = cfg_build(arena, r->function);
    r->listed = (ListedFunction){.name = arena_strdup(arena, value_name(r->function))};
    for (size_t i = 0; i < r->cfg.blocks.count; i++)
        VEC_PUSH(arena, &r->listed.blocks, list_block(arena, r->cfg.blocks.items[i]));

    const char *brace = line[strlen(line) - 1] == '{' ? "" : " {";
    add_line(r, arena_printf(arena, "%s%s", line, brace), location_of(r->g, r->function));
}

/* An instruction starts with two spaces. A `switch` goes on in lines that have more, and ends in a `]`. */
static void read_instruction(Reader *r, const char *line) {
    bool continues = line[2] == ' ' || line[2] == ']';
    if (!continues)
        r->instruction = r->instruction ? next_instruction(r->instruction) : first_instruction(r->function);

    const Block *block = cfg_block(&r->cfg, LLVMGetInstructionParent(r->instruction));
    if (block) {
        ListedBlock *listed = &r->listed.blocks.items[block->index];
        if (listed->line_count == 0)
            listed->first_line = r->listing->lines.count;
        listed->line_count++;
    }
    add_line(r, line, location_of(r->g, r->instruction));
}

static void read_line(Reader *r, char *line) {
    strip_references(line);
    if (text_starts_with(line, "define ")) {
        begin_function(r, line);
    } else if (r->is_in_function && line[0] == '}') {
        r->is_in_function = false;
        VEC_PUSH(&r->g->c->arena, &r->listing->functions, r->listed);
        add_line(r, line, (Location){0});
    } else if (r->is_in_function && text_starts_with(line, "  ")) {
        if (line[strspn(line, " ")] != '\0') // a debug record, of which nothing is left
            read_instruction(r, line);
    } else if (line[0] == '@' || (r->is_in_function && line[0] != '\0')) { // a variable, or a label
        add_line(r, line, (Location){0});
    }
}

void listing_record(Generator *g, const char *pass, const char *sentence) {
    if (!g->listings)
        return;
    for (LLVMValueRef function = first_definition(g); function; function = next_definition(function))
        name_values(g, function);

    Listing listing = {.pass = pass, .sentence = sentence};
    Reader reader = {.g = g, .listing = &listing};
    char *text = LLVMPrintModuleToString(g->module);
    char *rest = NULL;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        read_line(&reader, line);
    LLVMDisposeMessage(text);
    VEC_PUSH(&g->c->arena, g->listings, listing);
}
