#include "gate/run/check.h"
#include "gate/cli/command.h"
#include "gate/run/deliver.h"

static ExitCode run(const Options *options, char **operands, GError **error)
{
    return deliver_job(options, RESULT_CHECK, operands[0], check_run, error);
}

extern const Command check_command;
const Command check_command = {
    .name = "check",
    .operands = "[REV]",
    .summary = "Test a commit, or the working tree, against its base and the baseline",
    .max_operands = 1,
    .takes = TAKES_MEASURING | TAKES_VERDICT | TAKES_STRICT | TAKES_SHARD | TAKES_POST | TAKES_KEY |
             TAKES_HEAD_DIR | TAKES_BASE,
    .run = run,
};
