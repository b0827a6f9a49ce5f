/* What the drivers of foreign suites share: running a suite's shell commands on one side. */
#pragma once

#include "gate/base/process.h"
#include "gate/measure/driver.h"

/* Runs `script` in the program's folder and environment. */
ProcessSpec script_spec(const Program *program, const char *script);

/* When a run that starts now is ended: at the suite's time-out, or at `deadline_s`. */
double script_deadline(const Program *program, double deadline_s);

/* True where the ended process succeeded. One that `deadline_s` cut short is ERROR_DEADLINE; any
 * other error says how `what` ended, with its last lines. */
bool script_succeeded(const Process *process, const char *what, double deadline_s, GError **error);

/* Runs the suite's `prepare`, if it has one. */
bool script_prepare(const Program *program, double deadline_s, GError **error);

/* A user's command, to which arguments are then added, each quoted for the shell. */
GString *script_begin_command(const char *command);
void script_add_argument(GString *command, const char *argument);
