#include "gate/run/init.h"
#include "gate/cli/command.h"

static char *action;

static const GOptionEntry own_options[] = {
    {"action", 0, 0, G_OPTION_ARG_STRING, &action,
     "Use perfgate's action from there, and copy none into the repository", "OWNER/REPOSITORY@REF"},
    {0},
};

static ExitCode run(G_GNUC_UNUSED const Options *options, G_GNUC_UNUSED char **operands,
                    GError **error)
{
    return init_project(action, error) ? EXIT_PASS : EXIT_TROUBLE;
}

extern const Command init_command;
const Command init_command = {
    .name = "init",
    .operands = "",
    .summary = "Write a perfgate.yml and the GitHub workflows that fit this repository",
    .own_options = own_options,
    .run = run,
};
