/* What is measured after the verdict, to say why it came and how good the code is. Nothing here
 * can fail a run or change a verdict. */
#pragma once

#include "gate/measure/driver.h"
#include "gate/model/machine.h"

/* Gives an Explanation to the worst cases of the programs' suite whose time regressed. */
void explain_regressions(GPtrArray *cases, const Program programs[SIDE_COUNT], double deadline_s);

/* Whether the case declares flops or bytes. */
bool explain_can_rate(const Case *c);

/* Sets machine->ceilings, if a case can be rated. They are measured once per machine. */
void explain_ceilings(Machine *machine, const GPtrArray *cases);
