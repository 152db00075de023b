/* When minicurun's own guess was wrong, the program is not at fault: the run ends with the command to try instead. */
#ifndef MINICU_DRIVER_MINICURUN_LAUNCH_RETRY_H
#define MINICU_DRIVER_MINICURUN_LAUNCH_RETRY_H

#include "driver/minicurun/arguments/session.h"
#include "driver/minicurun/run.h"

/* Whether the run's findings show that a default buffer was too small. If so, the run has failed with the command. */
bool retry_blames_default(Run *run, const Session *session);

/* After an overrun of a buffer that the user sized, points out the integers that were only guessed. */
void retry_mention_guesses(Run *run, const Session *session);

/* Fails the run for the lack of --shared, with the command. Returns false. */
bool retry_asks_for_shared(Run *run, const Arguments *arguments);

/* Makes the launch ready once more, on the CPU device of the trial's own context. */
bool retry_prepare(const Run *run, Session *trial, const Arguments *arguments, uint64_t shared);

/* Add a space and a word as a shell must have it; or each word of the run's command, but for --shared. */
void retry_add_word(Text *out, const char *word);
void retry_add_command(Text *out, const Run *run);

#endif
