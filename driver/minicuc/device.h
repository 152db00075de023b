/* Runs the compiler's stages over the device code of one source file. Diagnostics and failures go to stderr.
 *
 *     DeviceUnit unit;
 *     ExitCode code = device_analyze(&unit, session, input, NULL);
 *     if (code == EXIT_OK)
 *         code = device_generate(&unit, &session->options->codegen, CODEGEN_PTX, &ptx);
 *     device_release(&unit);
 */
#ifndef MINICU_DRIVER_MINICUC_DEVICE_H
#define MINICU_DRIVER_MINICUC_DEVICE_H

#include "driver/minicuc/session.h"
#include "lexer/preprocess.h"
#include "parser/ast.h"

/* What the host's compiler has found out about a .cu file. PreprocessOptions explains each. */
typedef struct HostFacts {
    const char *system_macros, *appended;
    Words system_folders;
    bool has_unsigned_char;
    bool knows_host_library; // see Compilation, for the next too
    const char *relocatable_id;
} HostFacts;

/* One translation unit on its way through the stages. */
typedef struct DeviceUnit {
    Session *session;
    const Input *input;
    HostFacts host;
    Compilation compilation;
    Text *trace; // where the parser tells of its steps, or NULL

    // What each stage has made; NULL if it has not run, or has failed.
    const Preprocessed *preprocessed;
    const AstUnit *tree;
    const Program *program;
} DeviceUnit;

/* Goes from source to the typed tree. `host` may be NULL. Whatever it returns, the caller releases `unit`. */
ExitCode device_analyze(DeviceUnit *unit, Session *session, const Input *input, const HostFacts *host);

/* For a caller that wants tokens alone: an empty unit, and the first stage. */
void device_begin(DeviceUnit *unit, Session *session, const Input *input);
ExitCode device_preprocess(DeviceUnit *unit);

/* Adds what `stage` makes of an analysed unit to `out`. It may be called again with other options. */
ExitCode device_generate(DeviceUnit *unit, const CodegenOptions *options, CodegenStage stage, Text *out);

/* Reports that the unit's file cannot be read, for this `errno`. */
ExitCode device_refuse_input(DeviceUnit *unit, int cause);

/* The outcome of the back end, which has returned `failure`. It is reported if it is not NULL. */
ExitCode device_judge(DeviceUnit *unit, const char *failure);

/* Hands the unit's diagnostics to its session, unless they were silent, and frees the rest. */
void device_release(DeviceUnit *unit);

/* Runs the host's compiler over `input` to fill in `facts`. */
typedef ExitCode HostQuery(Session *session, const Input *input, HostFacts *facts);

/* Makes the session's goal, one of those that need device code alone, from each input, and writes it out.
 * `ask_host` is called only for a file whose host code may instantiate kernel templates. */
ExitCode device_build(Session *session, HostQuery *ask_host);

#endif
