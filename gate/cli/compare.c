#include "gate/run/compare.h"
#include "gate/cli/command.h"
#include "gate/run/deliver.h"

static char **higher;
static gboolean across_machines;

static const GOptionEntry own_options[] = {
    {"higher-is-better", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &higher,
     "Higher is better for these cases (repeatable)", "GLOB"},
    {"across-machines", 0, 0, G_OPTION_ARG_NONE, &across_machines,
     "Judge even where the files name different processors", NULL},
    {0},
};

static ExitCode run(const Options *options, char **operands, GError **error)
{
    CompareRequest request = {{operands[0], operands[1]}, higher, across_machines};

    /* The operands are read first, since one may be an earlier result in --out. */
    g_autoptr(Result) result = compare_files(&request, options, error);
    return result && deliver_prepare(options, error) ? deliver(result, options) : EXIT_TROUBLE;
}

extern const Command compare_command;
const Command compare_command = {
    .name = "compare",
    .operands = "OLD NEW",
    .summary = "Judge two result files, or folders of them, of any supported harness",
    .min_operands = 2,
    .max_operands = 2,
    .takes = TAKES_CONFIG | TAKES_OUT | TAKES_FILTER | TAKES_VERDICT | TAKES_STRICT,
    .own_options = own_options,
    .run = run,
};
