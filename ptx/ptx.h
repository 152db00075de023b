/* The PTX reader: text in, a validated module out. It keeps no state between calls, and is safe on any bytes. */
#ifndef MINICU_PTX_PTX_H
#define MINICU_PTX_PTX_H

#include "ptx/instruction.h"
#include "ptx/matrix.h"

#include <stddef.h>

typedef enum {
    PTX_ERROR_INVALID,     // the driver would refuse it too
    PTX_ERROR_UNSUPPORTED, // it may be good PTX, but the CPU device lacks it
    PTX_ERROR_LIMIT        // past one of the reader's limits
} PtxErrorKind;

enum { PTX_MESSAGE_SIZE = 256 };

typedef struct {
    PtxErrorKind kind;
    PtxSpan span;                   // what the caret should point at
    char message[PTX_MESSAGE_SIZE]; // such as "undeclared register '%r9'": printable ASCII, with no position
    uint32_t needed_target;         // 80 if all that is wrong is a `.target` older than sm_80; else 0
} PtxError;

/* Bytes of an initialiser that hold an address, known only once the module is loaded. */
typedef struct {
    uint64_t offset;             // in the variable
    uint32_t size;               // 1, 4 or 8: write that many low bytes of `(address + addend) >> shift`
    uint32_t shift;              // not 0 only for the single bytes of `0xff00(name)`
    const PtxVariable *variable; // one of these two is set
    const PtxFunction *function;
    int64_t addend;
    bool generic; // generic(name), as opposed to the address within the variable's own space
} PtxRelocation;

/* A variable or parameter, in any space. */
struct PtxVariable {
    const char *name;
    PtxSpan span;
    uint32_t index;              // in the module's `variables`
    const PtxFunction *function; // the function that declares it, or NULL at module scope
    PtxSpace space;
    PtxType type;  // of one element
    uint64_t size; // in bytes; 0 for an `.extern .shared` array of no length, which is dynamic shared memory
    uint32_t align;
    bool is_array;
    bool is_extern;
    bool is_managed;
    bool is_parameter; // in its function's `params` or `results`; other .param variables carry the values of a call
    bool is_pointer;   // a kernel parameter marked .ptr
    uint32_t offset;   // of a parameter: within its list, laid out as the driver lays out a kernel's
    uint32_t reg;      // of a parameter in PTX_SPACE_REG, which only a .func can have: its register

    bool has_initializer;
    const uint8_t *initializer; // the first `initializer_size` bytes; the rest are zero
    uint64_t initializer_size;
    const PtxRelocation *relocations;
    uint32_t relocation_count;
};

/* Only registers that the code names are listed, each once: those of different `{ }` scopes are different. */
typedef struct {
    const char *name;
    PtxType type;
} PtxRegister;

/* A place in a function's body that names a function, or a variable of module scope. */
typedef struct {
    const PtxVariable *variable; // one of these two is set
    const PtxFunction *function;
    PtxSpan span;
    const PtxLocation *location; // from the last .loc that has a line, or NULL
} PtxMention;

struct PtxFunction {
    const char *name;
    PtxSpan span;
    uint32_t index; // in the module's `functions`
    bool is_kernel;
    bool is_defined;       // a body was given. Those that the driver supplies, such as vprintf, have none.
    bool is_address_taken; // so an indirect call may reach it

    const PtxVariable *const *params;
    uint32_t param_count;
    uint32_t param_size; // the end of the last parameter
    const PtxVariable *const *results;
    uint32_t result_count;
    uint32_t max_threads[3];      // .maxntid, or zeros
    uint32_t required_threads[3]; // .reqntid, or zeros
    uint32_t min_blocks;          // .minnctapersm, or 0
    uint32_t max_registers;       // .maxnreg, or 0

    /* Only under PTX_READ_SIGNATURES: what the words of the body give away. */
    const PtxMention *mentions;
    uint32_t mention_count;
    bool reads_1d_textures, reads_2d_textures, has_indirect_call;
    bool syncs_grid; // it asks for what the driver gives a cooperative launch

    /* The rest is empty under PTX_READ_SIGNATURES. */
    const PtxVariable *const *variables; // those that the body declares, in any scope and space
    uint32_t variable_count;
    const PtxRegister *registers;
    uint32_t register_count;
    const PtxInstruction *instructions; // the reader appends a `ret`, so control never runs off the end
    uint32_t instruction_count;
    /* Why the CPU device must refuse to launch this function, or NULL: the first thing that it lacks here or in any
     * function that this one may call. The module's other kernels can still run. */
    const PtxError *unsupported;
};

typedef struct {
    uint32_t version;        // .version 8.5 is 85
    uint32_t target;         // sm_75 is 75
    uint32_t needed_version; // the oldest that has all of its instructions
    PtxSpan version_span, target_span;
    const PtxFunction *const *functions; // in order of first declaration
    uint32_t function_count;
    const PtxVariable *const *variables; // all of them: those of module scope, of bodies, and parameters
    uint32_t variable_count;
    bool has_marks; // of statements, which only PTX_READ_ALL_MARKS reads
} PtxModule;

typedef enum {
    PTX_READ_ALL,         // for the CPU device: validates everything, as strictly as the driver
    PTX_READ_SIGNATURES,  // for a GPU: reads declarations, and only skims the functions' bodies for names
    PTX_READ_CHECK_MARKS, // as PTX_READ_ALL, with the marks that the checker needs
    PTX_READ_ALL_MARKS,   // and those for a trace too
} PtxReadMode;

/* Reads `size` bytes of PTX. The module holds no pointer into `text`; release it with ptx_free.
 * At the first error, fills in `*error` and returns NULL. */
PtxModule *ptx_read(const char *text, size_t size, PtxReadMode mode, PtxError *error);
void ptx_free(PtxModule *module);

/* The function, or the variable of module scope, of that name; NULL if there is none. */
const PtxFunction *ptx_find_function(const PtxModule *module, const char *name);
const PtxVariable *ptx_find_variable(const PtxModule *module, const char *name);

#endif
