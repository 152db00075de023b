/* The state of one reading, and the steps that the grammar's actions call. Private to this folder.
 *
 * PTX declares everything but labels before its use, so one pass both parses and validates. The first error ends
 * the reading: ptx_fail jumps back to ptx_read, which has only two arenas to release. */
#ifndef MINICU_PTX_READER_H
#define MINICU_PTX_READER_H

#include "ptx/ptx.h"
#include "ptx/term.h"
#include "support/map.h"

#include <setjmp.h>

/* The reader's limits (docs/limits.md). */
enum {
    PTX_MAX_TEXT = 64 << 20,
    PTX_MAX_MEMORY = 1 << 30,
    PTX_MAX_NESTING = 1000, // entries on the parser's stack
    PTX_MAX_RANK = 16,
};
#define PTX_MAX_VARIABLE ((uint64_t)1 << 40)

typedef VEC(PtxVariable *) VariableVec;
typedef struct Function Function;
typedef VEC(Function *) FunctionVec;

struct Function {
    PtxFunction public;
    FunctionVec callers;
    PtxSpan first_use; // line 0 if nothing calls it or takes its address
    bool calls_indirectly;
};

typedef enum {
    SYMBOL_REGISTER,
    SYMBOL_RANGE, // %r<100>
    SYMBOL_VARIABLE,
    SYMBOL_OPAQUE, // .texref, .samplerref, .surfref
    SYMBOL_FUNCTION,
    SYMBOL_LABEL,
    SYMBOL_BRANCH_TARGETS,
    SYMBOL_PROTOTYPE // .callprototype or .calltargets
} SymbolKind;

typedef struct Symbol {
    SymbolKind kind;
    PtxSpan name;
    uint32_t depth;        // 0 at module scope
    struct Symbol *hidden; // the same name in an outer scope

    PtxType type;    // of a register or a range
    uint32_t vector; // likewise: 1, 2 or 4
    bool is_listed;  // a register that has been used, and so has its `index`
    uint32_t index;  // a register's first entry in the function's list; a label's instruction
    uint64_t count;  // of a range
    Map members;     // those of a range's registers that have been used

    PtxVariable *variable;
    bool is_result;       // a parameter that the function returns
    const Function *user; // the last function that named the variable
    Function *function;   // a function, or a prototype's signature
    PtxOperand branch_targets;
} Symbol;

typedef struct {
    size_t first_symbol, first_jump;
} Scope;

/* A use of a label, which may be defined later. */
typedef struct {
    PtxSpan name;
    PtxOperand *operand;
} Jump;

typedef enum { LINKAGE_NONE, LINKAGE_EXTERN, LINKAGE_VISIBLE, LINKAGE_WEAK } Linkage;

/* What stands before the names in `.extern .shared .align 16 .b8 a[], b[];`. */
typedef struct {
    Linkage linkage;
    PtxSpace space;
    PtxType type; // PTX_TYPE_NONE for an opaque type
    uint32_t align, vector;
    bool is_managed, is_pointer;
} Specifiers;

/* The variable whose dimensions and initial values are being read. */
typedef struct {
    PtxSpan name;
    uint64_t lengths[PTX_MAX_RANK + 1]; // a vector's elements are one more dimension
    uint32_t rank;
    uint64_t position[PTX_MAX_RANK + 1];
    uint32_t open_braces;
    bool has_initializer;
    uint8_t *bytes;
    size_t size, capacity;
    VEC(PtxRelocation) relocations;
} Declarator;

/* The function or prototype whose parameters are being read. */
typedef struct {
    VariableVec results, params;
    bool in_results;
    uint32_t max_threads[3], required_threads[3];
    uint32_t min_blocks, max_registers;
    PtxSpan cluster; // a directive that asks for clusters, if its line is not 0
} Signature;

/* The three numbers of a .loc. */
typedef struct {
    uint32_t file, line, column;
} Place;

typedef struct {
    PtxLocation *location;
    uint32_t file;
} FileUse;

/* What the scanner has noted of a body that it does not hand to the parser. */
typedef struct {
    VEC(PtxMention) mentions;
    Place place; // of the last .loc that has a line
    bool reads_1d_textures, reads_2d_textures, has_indirect_call, syncs_grid;
} Skim;

struct Reader {
    const char *text;
    PtxReadMode mode;  // PTX_READ_ALL or PTX_READ_SIGNATURES
    PtxReadMode marks; // the mode as it was asked for
    PtxError *error;
    jmp_buf on_error;
    Arena *arena;  // the module's
    Arena scratch; // what only the reading needs

    /* The scanner. */
    uint32_t offset, line, line_offset;
    PtxSpan token, previous_token;
    uint32_t skipped_braces;
    int state_before_comment;
    bool after_equals; // until the next `;`
    bool has_minicu_metadata;
    Skim skim;

    /* The module. */
    PtxModule *module;
    FunctionVec functions;
    VariableVec variables;
    uint64_t constant_bytes;
    Map names, ranges;     // the innermost Symbol of each
    VEC(Symbol *) symbols; // of all open scopes
    VEC(Scope) scopes;
    Map mnemonics; // each is decoded once
    Map files, locations;
    VEC(FileUse) file_uses;

    /* The declaration at hand. */
    Specifiers specifiers;
    Declarator declarator;
    Signature signature;

    /* The function at hand, if any. */
    Function *function;
    VariableVec locals;
    VEC(PtxRegister) registers;
    VEC(PtxInstruction) instructions;
    VEC(Jump) jumps;
    uint64_t shared_bytes;
    const PtxLocation *location;
    bool is_next_atomic_for_block;
    bool is_next_loop_kept;
    TermVec operands; // of the instruction at hand
};

/* scanner.l */
void ptx_scan_and_parse(Reader *r, size_t size);

/* reader.c */
_Noreturn void ptx_fail(Reader *r, PtxSpan span, const char *format, ...) PRINTF_LIKE(3, 4);
_Noreturn void ptx_fail_as(Reader *r, PtxErrorKind kind, PtxSpan span, const char *format, ...) PRINTF_LIKE(4, 5);
_Noreturn void ptx_fail_target(Reader *r, PtxSpan span, const char *what, uint32_t target);
_Noreturn void ptx_fail_syntax(Reader *r, bool at_end, bool semicolon_fits, const char *const *expected, size_t count);
/* Records that the CPU device cannot run `function`, unless an earlier reason is known. The reading goes on. */
void ptx_refuse(Reader *r, Function *function, PtxSpan span, const char *format, ...) PRINTF_LIKE(4, 5);
void ptx_check_memory(Reader *r, PtxSpan span);
const char *ptx_spell(Reader *r, PtxSpan span); // a copy, until the reading ends
const char *ptx_keep(Reader *r, PtxSpan span);  // a copy for the module
bool ptx_spells(const Reader *r, PtxSpan span, const char *text);
PtxSpan ptx_join(PtxSpan first, PtxSpan last);
uint32_t ptx_small_integer(Reader *r, PtxSpan literal);

/* type.c */
PtxType ptx_type_named(const char *name, size_t length);
bool ptx_type_is_bits(PtxType type);
bool ptx_type_is_integer(PtxType type); // .u8 to .s64

/* header.c */
void ptx_set_version(Reader *r, PtxSpan number);
void ptx_set_target(Reader *r, TermVec names);
void ptx_set_address_size(Reader *r, PtxSpan bits);
/* Fails unless the module's .target and .version are at least these. */
void ptx_require(Reader *r, PtxSpan span, const char *what, uint32_t target, uint32_t version);

/* location.c */
void ptx_add_file(Reader *r, PtxSpan number, PtxSpan string);
Place ptx_place(Reader *r, PtxSpan file, PtxSpan line, PtxSpan column);
void ptx_set_location(Reader *r, Place place, const Place *caller);
void ptx_name_files(Reader *r);

/* mark.c */
void ptx_add_mark(Reader *r, PtxSpan comment);
void ptx_apply_marks(Reader *r, PtxInstruction *instruction);

/* skim.c */
void ptx_skim_place(Reader *r, const char *numbers);
void ptx_skim_name(Reader *r, PtxSpan name);
void ptx_end_skim(const Reader *r, PtxFunction *function);

/* symbol.c */
void ptx_open_scope(Reader *r);
void ptx_close_scope(Reader *r);
Symbol *ptx_declare(Reader *r, SymbolKind kind, PtxSpan name);
Symbol *ptx_look_up(Reader *r, PtxSpan name); // NULL if undeclared
uint32_t ptx_register_index(Reader *r, Symbol *reg);
void ptx_add_label(Reader *r, PtxSpan name);
void ptx_add_hint(Reader *r, PtxSpan string); // of a .pragma
void ptx_add_branch_targets(Reader *r, PtxSpan name, TermVec labels);
void ptx_add_jump(Reader *r, const Term *label, PtxOperand *operand);

/* variable.c */
void ptx_begin_declaration(Reader *r, Linkage linkage, PtxSpace space);
uint32_t ptx_alignment(Reader *r, PtxSpan literal);
void ptx_set_attribute(Reader *r, PtxSpan name);
void ptx_begin_declarator(Reader *r, PtxSpan name);
void ptx_add_dimension(Reader *r, PtxSpan span, const Term *length); // NULL for []
void ptx_end_declarator(Reader *r);
void ptx_declare_range(Reader *r, PtxSpan name, PtxSpan count);
void ptx_end_parameter(Reader *r);
void ptx_list_variable(Reader *r, PtxVariable *variable);

/* initializer.c */
void ptx_begin_initializer(Reader *r, PtxSpan span);
void ptx_open_values(Reader *r, PtxSpan span);
void ptx_close_values(Reader *r);
void ptx_add_value(Reader *r, Term value);

/* function.c */
void ptx_begin_signature(Reader *r);
void ptx_add_tuning(Reader *r, PtxSpan directive, TermVec values);
void ptx_declare_function(Reader *r, PtxSpan name, bool is_kernel);
void ptx_begin_function(Reader *r, Linkage linkage, PtxSpan name, bool is_kernel);
void ptx_end_function(Reader *r, PtxSpan brace);
void ptx_use_function(Function *function, PtxSpan span);
void ptx_add_prototype(Reader *r, PtxSpan name);
void ptx_add_call_targets(Reader *r, PtxSpan name, TermVec functions);
void ptx_add_alias(Reader *r, PtxSpan name, PtxSpan aliasee);

/* validate.c */
void ptx_add_operand(Reader *r, Term operand);
void ptx_add_instruction(Reader *r, const Term *guard, PtxSpan mnemonic);

/* link.c */
void ptx_link(Reader *r);

#endif
