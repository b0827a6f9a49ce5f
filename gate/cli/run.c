#include "gate/cli/command.h"
#include "gate/run/check.h"
#include "gate/run/deliver.h"

static ExitCode run(const Options *options, char **operands, GError **error)
{
    return deliver_job(options, RESULT_RUN, operands[0], check_measure_alone, error);
}

extern const Command run_command;
const Command run_command = {
    .name = "run",
    .operands = "[REV]",
    .summary = "Build and measure a commit, or the working tree",
    .max_operands = 1,
    .takes = TAKES_MEASURING | TAKES_STRICT | TAKES_SHARD | TAKES_HEAD_DIR,
    .run = run,
};
