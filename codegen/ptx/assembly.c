/* Statements may share registers and labels, and name the module's variables, so none can be judged alone. The whole
 * module goes through the PTX reader instead, and the `.loc` before the faulty statement leads back to the source. */
#include "codegen/ptx/assembly.h"

#include "codegen/optimizer/remarks.h"
#include "ptx/ptx.h"

#include <stdlib.h>

/* What is allowed while the module is read, and what an instruction that the reader does not know is given. */
enum { GENEROUS_VERSION = 88 };

static const char use_key[] = "minicu.asm";

static bool has_use(Generator *g) {
    return LLVMGetNamedMetadata(g->module, use_key, strlen(use_key)) != NULL;
}

void assembly_note_use(Generator *g) {
    if (!has_use(g))
        LLVMAddNamedMetadataOperand(g->module, use_key, LLVMMDNodeInContext(g->context, NULL, 0));
}

/* ---- From a mistake to its statement ---- */

/* What the text before a mistake says of the last statement in it. */
typedef struct Culprit {
    Location location; // its path is not known
    bool holds_mistake;
    int open_braces; // of all statements so far
} Culprit;

static bool line_starts_with(const char *line, const char *start) {
    return text_starts_with(line + strspn(line, "\t "), start);
}

/* `.loc FILE LINE COLUMN` */
static Location read_location(const char *line) {
    char *rest;
    strtoul(strstr(line, ".loc") + strlen(".loc"), &rest, 10);
    Location location = {0};
    location.line = (uint32_t)strtoul(rest, &rest, 10);
    location.column = (uint32_t)strtoul(rest, &rest, 10);
    return location;
}

static int count_open_braces(const char *line) {
    int count = 0;
    for (; *line != '\n' && !line_starts_with(line, "//"); line++)
        count += (*line == '{') - (*line == '}');
    return count;
}

static Culprit find_culprit(const char *ptx, uint32_t mistake) {
    Culprit culprit = {0};
    Location current = {0};
    for (const char *line = ptx; *line && line <= ptx + mistake; line = strchr(line, '\n') + 1) {
        if (line_starts_with(line, ".loc\t")) {
            current = read_location(line);
        } else if (line_starts_with(line, "// begin inline asm")) {
            culprit.holds_mistake = true;
        } else if (line_starts_with(line, "// end inline asm")) {
            culprit.holds_mistake = false;
        } else if (culprit.holds_mistake && !line_starts_with(line, "//") && !line_starts_with(line, "\n")) {
            culprit.location = current;
            culprit.open_braces += count_open_braces(line);
        }
    }
    return culprit;
}

/* The IR knows the file that goes with a line and a column. */
static Location complete_location(Generator *g, Location wanted) {
    for (LLVMValueRef function = first_definition(g); function; function = next_definition(function)) {
        for (LLVMValueRef call = first_instruction(function); call; call = next_instruction(call)) {
            if (!LLVMIsACallInst(call) || !LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
                continue;
            Location location = location_of(g, call);
            if (location.line == wanted.line && location.column == wanted.column)
                return location;
        }
    }
    return (Location){0};
}

static void report(Generator *g, const char *ptx, const PtxError *error) {
    Culprit culprit = find_culprit(ptx, error->span.offset);
    if (!culprit.holds_mistake && culprit.open_braces == 0)
        return; // the fault is not that of a statement, and shows when the module is loaded

    const char *message = error->message;
    if (!culprit.holds_mistake)
        message = "its braces do not match";
    else if (error->needed_target)
        message = arena_printf(&g->c->arena, "'%.*s' needs -arch=sm_%u or later", (int)error->span.length,
                               ptx + error->span.offset, error->needed_target);

    Location location = complete_location(g, culprit.location);
    Span span = source_find(g->c, location);
    if (span.file == 0 && location.path) // the link of several files has no source at hand
        diag_error(g->c, span, "in the inline PTX at %s:%u: %s", location.path, location.line, message);
    else
        diag_error(g->c, span, "in inline PTX: %s", message);
}

/* ---- The version ---- */

/* `digits` is at the "6.4" of `.version 6.4`. */
static unsigned read_version(const char *digits) {
    return (unsigned)(digits[0] - '0') * 10 + (unsigned)(digits[2] - '0');
}

static void raise_version(char *digits, unsigned from, unsigned to) {
    unsigned version = to > from ? to : from;
    digits[0] = (char)('0' + version / 10);
    digits[2] = (char)('0' + version % 10);
}

static unsigned needed_version(const PtxModule *module) {
    for (uint32_t i = 0; i < module->function_count; i++)
        if (module->functions[i]->unsupported)
            return GENEROUS_VERSION;
    return module->needed_version;
}

void assembly_check_ptx(Generator *g, char *ptx) {
    if (!has_use(g))
        return;
    char *digits = strstr(ptx, "\n.version ") + strlen("\n.version ");
    unsigned version = read_version(digits);
    raise_version(digits, version, GENEROUS_VERSION);

    PtxError error;
    PtxModule *module = ptx_read(ptx, strlen(ptx), PTX_READ_ALL, &error);
    if (module)
        raise_version(digits, version, needed_version(module));
    else if (error.kind == PTX_ERROR_INVALID)
        report(g, ptx, &error);
    ptx_free(module);
}
