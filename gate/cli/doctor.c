#include "gate/cli/command.h"
#include "gate/doctor/fitness.h"
#include "gate/doctor/resolution.h"

#include <stdio.h>

static const double DEFAULT_BUDGET_S = 8;

static ExitCode run(const Options *options, G_GNUC_UNUSED char **operands, GError **error)
{
    Machine *machine = schema_new(&machine_schema);
    machine_detect(machine);

    g_autofree char *fitness = fitness_describe(machine, "");
    puts(fitness);
    fflush(stdout);

    double budget_s = options->budget_s > 0 ? options->budget_s : DEFAULT_BUDGET_S;
    g_autofree char *resolution =
        resolution_describe(machine, budget_s, options->deadline_s, error);
    schema_free(&machine_schema, machine);
    if (!resolution)
        return EXIT_TROUBLE;
    fputs(resolution, stdout);
    return EXIT_PASS;
}

extern const Command doctor_command;
const Command doctor_command = {
    .name = "doctor",
    .operands = "",
    .summary = "Say how fit this machine is for measuring",
    .takes = TAKES_TIME,
    .run = run,
};
