/* Runs the compiler's stages over the device code of one source file. Diagnostics and failures go to stderr.
 *
 *     DeviceUnit unit;
 *     ExitCode code = device_analyze(&unit, session, input, NULL);
 *     if (code == EXIT_OK)
 *         code = device_generate(&unit, &session->options->codegen, &ptx);
 *     device_release(&unit);
 */
#ifndef MINICU_DRIVER_MINICUC_DEVICE_H
#define MINICU_DRIVER_MINICUC_DEVICE_H

#include "driver/minicuc/session.h"
#include "lexer/preprocess.h"

typedef struct DeviceUnit {
    Session *session;
    Compilation compilation;
    const Preprocessed *preprocessed; // NULL if the file could not be read
    const Program *program;           // NULL unless the analysis succeeded
} DeviceUnit;

/* What the host's compiler has found out about a .cu file. PreprocessOptions explains each. */
typedef struct HostFacts {
    const char *system_macros, *appended;
    Words system_folders;
} HostFacts;

/* Goes from source to the typed tree. `host` may be NULL. Whatever it returns, the caller releases `unit`. */
ExitCode device_analyze(DeviceUnit *unit, Session *session, const Input *input, const HostFacts *host);

/* Runs the preprocessor alone, and says nothing unless the file is past one of its limits. */
ExitCode device_check_limits(Session *session, const Input *input);

/* Adds the PTX of an analysed unit to `ptx`. It may be called again with other options. */
ExitCode device_generate(DeviceUnit *unit, const CodegenOptions *options, Text *ptx);

/* Hands the unit's diagnostics to its session, and frees the rest. */
void device_release(DeviceUnit *unit);

/* Runs the host's compiler over `input` to fill in `facts`. */
typedef ExitCode HostQuery(Session *session, const Input *input, HostFacts *facts);

/* Makes the session's goal, one of those that need device code alone, from each input, and writes it out.
 * `ask_host` is called only for a file whose host code may instantiate kernel templates. */
ExitCode device_build(Session *session, HostQuery *ask_host);

#endif
