/* What the reader makes of good PTX: layouts, initial values, scopes and line information, derived by hand or read
 * from what ptxas makes of it. */
#include "ptx/ptx.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HEADER ".version 8.1\n.target sm_75\n.address_size 64\n"

static PtxModule *must_read(const char *text, PtxReadMode mode) {
    PtxError error;
    PtxModule *module = ptx_read(text, strlen(text), mode, &error);
    if (!module) {
        fprintf(stderr, "%u:%u: %s\n", error.span.line, error.span.column, error.message);
        exit(EXIT_FAILURE);
    }
    return module;
}

static void parameters_are_laid_out_as_by_the_driver(PtxReadMode mode) {
    PtxModule *module = must_read(HEADER ".entry k(.param .u8 a, .param .u64 .ptr .align 1 b, .param .u16 c,"
                                         "         .param .align 16 .b8 d[20]) .maxntid 64, 2 { ret; }",
                                  mode);
    const PtxFunction *k = ptx_find_function(module, "k");
    assert(module->version == 81 && module->target == 75 && k->is_kernel && k->param_count == 4);
    assert(k->params[1]->offset == 8 && k->params[2]->offset == 16 && k->params[3]->offset == 32);
    assert(k->param_size == 52 && k->params[1]->is_pointer);
    assert(k->max_threads[0] == 64 && k->max_threads[1] == 2 && k->max_threads[2] == 1);
    ptx_free(module);
}

static void initial_values_become_bytes_and_relocations(void) {
    PtxModule *module = must_read(HEADER ".global .s16 a[][3] = {{1, 0}, {-2, 0x304}};\n"
                                         ".const .f32 b = 1.5;\n"
                                         ".global .u8 c[3] = {7, 0xFF00(generic(a) + 2)};\n",
                                  PTX_READ_ALL);
    const PtxVariable *a = ptx_find_variable(module, "a"), *c = ptx_find_variable(module, "c");
    assert(a->size == 12 && a->initializer_size == 8 && memcmp(a->initializer, "\1\0\0\0\xfe\xff\4\3", 8) == 0);
    assert(memcmp(ptx_find_variable(module, "b")->initializer, "\0\0\xc0\x3f", 4) == 0);
    const PtxRelocation *relocation = c->relocations;
    assert(c->relocation_count == 1 && relocation->offset == 1 && relocation->size == 1 && relocation->shift == 8);
    assert(relocation->variable == a && relocation->addend == 2 && relocation->generic);
    ptx_free(module);
}

static void scopes_have_their_own_registers_and_labels(void) {
    PtxModule *module = must_read(HEADER ".entry k() { .reg .b32 t;\n"
                                         "L: mov.b32 t, 0;\n"
                                         "{ .reg .b64 t; bra L; L: mov.b64 t, 0; bra END; }\n"
                                         "bra L; END: }",
                                  PTX_READ_ALL);
    const PtxFunction *k = ptx_find_function(module, "k");
    const PtxInstruction *in = k->instructions;
    assert(k->register_count == 2 && in[0].operands[0].reg != in[2].operands[0].reg);
    assert(in[1].operands[0].target == 2 && in[3].operands[0].target == 5 && in[4].operands[0].target == 0);
    assert(k->instruction_count == 6 && in[5].opcode == PTX_OP_RET);
    assert(in[2].span.line == 6 && in[2].span.column == 26);
    ptx_free(module);
}

static void inlined_locations_form_a_chain(void) {
    PtxModule *module = must_read("// minicu module {}\n" HEADER ".entry k() {\n"
                                  ".loc 1 22 2\n"
                                  ".loc 2 152 3, function_name f, inlined_at 1 22 2\n"
                                  ".loc 2 145 4, function_name g+1, inlined_at 2 152 3\n"
                                  "ret; }\n"
                                  ".file 1 \"caf%C3%A9.cu\"\n"
                                  ".file 2 \"c:\\\\a\\040b.h\", 0, 0\n",
                                  PTX_READ_ALL);
    const PtxLocation *at = ptx_find_function(module, "k")->instructions[0].location;
    assert(at->line == 145 && at->column == 4 && strcmp(at->file, "c:\\a b.h") == 0);
    const PtxLocation *outermost = at->inlined_at->inlined_at;
    assert(at->inlined_at->line == 152 && outermost->line == 22 && !outermost->inlined_at);
    assert(strcmp(outermost->file, "caf\xc3\xa9.cu") == 0);
    ptx_free(module);
}

int main(void) {
    parameters_are_laid_out_as_by_the_driver(PTX_READ_ALL);
    parameters_are_laid_out_as_by_the_driver(PTX_READ_SIGNATURES);
    initial_values_become_bytes_and_relocations();
    scopes_have_their_own_registers_and_labels();
    inlined_locations_form_a_chain();
    return 0;
}
