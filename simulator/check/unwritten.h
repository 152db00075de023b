/* Output that nothing wrote: a copy to the host that takes elements which no kernel, copy or fill has set. */
#ifndef MINICU_SIMULATOR_CHECK_UNWRITTEN_H
#define MINICU_SIMULATOR_CHECK_UNWRITTEN_H

#include "simulator/cpu/events.h"

/* `copy` is an OPERATION_COPY that has been done. */
void unwritten_check_copy(MinicuContext *context, const Operation *copy);

#endif
