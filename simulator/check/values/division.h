/* Integer division by zero, which stops a CPU but on a GPU only gives a value that means nothing. */
#ifndef MINICU_SIMULATOR_CHECK_VALUES_DIVISION_H
#define MINICU_SIMULATOR_CHECK_VALUES_DIVISION_H

#include "simulator/check/launch.h"

enum { DIVISOR = 2 }; // among the operands

/* Whether it is an integer div or rem whose divisor can be 0. */
bool division_may_fail(const PtxInstruction *instruction);

/* The lanes that divide by zero there. */
CpuLanes division_failing_lanes(const PtxInstruction *instruction, const CpuOperands *operands);

/* Whether it is such a division, and none of a gang's threads can fail at it. */
bool division_is_safe(const PtxInstruction *instruction, const CpuGangOperands *operands);

void division_report(CheckedLaunch *launch, const CpuActor *actor, const CpuOperands *operands, CpuLanes lanes);

#endif
