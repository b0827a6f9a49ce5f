#include "gate/base/list.h"
#include "gate/base/text.h"
#include "gate/cli/command.h"
#include "gate/run/comparison.h"

#include <stdio.h>

static ExitCode run(const Options *options, char **operands, GError **error)
{
    g_autoptr(Session) session = session_open(options, RESULT_RUN, operands[0], error);
    if (!session)
        return EXIT_TROUBLE;

    g_autoptr(GPtrArray) cases =
        comparison_list(session, &(Comparison){.sides[SIDE_HEAD] = session->head}, error);
    if (!cases)
        return EXIT_TROUBLE;
    FOR_EACH (const Case, c, cases) {
        g_autofree char *name = text_for_log(c->name);
        puts(name);
    }
    return EXIT_PASS;
}

extern const Command list_command;
const Command list_command = {
    .name = "list",
    .operands = "[REV]",
    .summary = "Print the case names",
    .max_operands = 1,
    .takes = TAKES_CONFIG | TAKES_FILTER | TAKES_TIME | TAKES_SHARD | TAKES_HEAD_DIR,
    .run = run,
};
