#include "gate/cli/command.h"
#include "gate/run/deliver.h"
#include "gate/run/merge.h"

/* Earlier reports are not cleared first, since the file that was read may be one of them. */
static ExitCode run(const Options *options, char **operands, GError **error)
{
    g_autoptr(Result) result = merge_results(operands, result_read, error);
    return result ? deliver(result, options) : EXIT_TROUBLE;
}

extern const Command report_command;
const Command report_command = {
    .name = "report",
    .operands = "FILE...",
    .summary = "Render a result again, or merge the shards of one run",
    .min_operands = 1,
    .max_operands = G_MAXUINT,
    .takes = TAKES_OUT | TAKES_STRICT | TAKES_POST | TAKES_KEY,
    .run = run,
};
