/* What size of change this machine can resolve, from comparing a program with itself. */
#pragma once

#include "gate/model/machine.h"

/* Measures for `budget_s`, and returns the table. */
char *resolution_describe(const Machine *machine, double budget_s, double deadline_s,
                          GError **error);
