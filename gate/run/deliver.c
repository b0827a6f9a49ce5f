#include "gate/run/deliver.h"

#include "gate/base/log.h"
#include "gate/base/text.h"
#include "gate/run/publish.h"
#include "reporters/reporters.h"

#include <stdio.h>
#include <unistd.h>

bool deliver_prepare(const Options *options, GError **error)
{
    return reporters_prepare(options->out, error);
}

static bool wants_colour(void)
{
    return isatty(STDOUT_FILENO) && !text_from_environment("NO_COLOR") &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

ExitCode deliver(Result *result, const Options *options)
{
    g_autoptr(GError) write_error = NULL;
    g_autoptr(GError) post_error = NULL;

    /* The files come first: a reader that closes the table's pipe must not cost them. */
    result_settle(result);
    bool written = reporters_write(result, options->out, &write_error);
    g_autofree char *table = report_terminal(result, wants_colour());
    log_progress_end();
    fputs(table, stdout);
    fflush(stdout);

    if (result->trouble)
        log_problem("%s", result->trouble);
    if (written)
        log_info("The reports are in %s", options->out);
    else
        log_problem("%s", write_error->message);

    publish_locally(result, options);
    if (options->post && !publish(result, options, &post_error))
        log_problem("%s", post_error->message);

    ExitCode code = result_exit_code(result, options->strict);
    return code != EXIT_REGRESSED && (write_error || post_error) ? EXIT_TROUBLE : code;
}

ExitCode deliver_job(const Options *options, ResultKind kind, const char *revision, Job *job,
                     GError **error)
{
    if (!deliver_prepare(options, error))
        return EXIT_TROUBLE;

    g_autoptr(Session) session = session_open(options, kind, revision, error);
    g_autoptr(GError) problem = NULL;
    if (!session)
        return EXIT_TROUBLE;
    if (!job(session, &problem))
        result_add_trouble(session->result, problem->message);
    return deliver(session->result, options);
}
