#include "gate/run/check.h"

#include "gate/base/list.h"
#include "gate/base/units.h"
#include "gate/run/acceptance.h"
#include "gate/run/base.h"
#include "gate/run/baseline.h"
#include "gate/run/comparison.h"
#include "gate/run/publish.h"

#include <math.h>

static void add_word(GString *command, const char *option, const char *value)
{
    if (!value)
        return;

    bool plain =
        *value && value[strspn(value, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "%+,-./=_")] == '\0';
    g_autofree char *word = plain ? g_strdup(value) : g_shell_quote(value);
    g_string_append_printf(command, "%s%s %s", *option ? " " : "", option, word);
}

/* What decides the verdict, and nothing about where it goes. */
static char *reproduction(const Session *session, const char *verb, const Snapshot *base)
{
    const Options *options = session->options;
    const Snapshot *head = session->head;
    GString *command = g_string_new("perfgate");

    add_word(command, "", verb);
    if (!head->dirty)
        add_word(command, head->folder ? "--head-dir" : "",
                 head->folder ? head->folder : head->commit);
    if (base)
        add_word(command, base->folder ? "--base-dir" : "--base",
                 base->folder ? base->folder : base->commit);
    for (char **variable = options->base_variables; variable && *variable; variable++)
        add_word(command, "--base-env", *variable);
    add_word(command, "--against", options->against_baseline ? "baseline" : NULL);
    add_word(command, "--config", options->config_path);
    add_word(command, "", options->all ? "--all" : NULL);
    FOR_EACH (const char, filter, options->filters)
        add_word(command, "--filter", filter);

    g_autofree char *threshold = units_format_percent(options->threshold);
    g_autofree char *budget = units_format_duration(options->budget_s);
    add_word(command, "--threshold", isnan(options->threshold) ? NULL : threshold);
    add_word(command, "--budget", options->budget_s > 0 ? budget : NULL);
    return g_string_free(command, FALSE);
}

static bool measure(Session *session, const Snapshot *base, GError **error)
{
    Result *result = session->result;
    g_autoptr(GPtrArray) cases =
        comparison_run(session, &(Comparison){.sides = {base, session->head}}, error);
    if (!cases)
        return false;

    result_take_cases(result, cases);
    /* Whether the other shards measured anything shows when they are merged. */
    if (result->shard.count < 2)
        result_require_measurement(result);
    return true;
}

bool check_measure_alone(Session *session, GError **error)
{
    session->result->command = reproduction(session, "run", NULL);
    return measure(session, NULL, error);
}

static Snapshot *find_base(Session *session, GError **error)
{
    const Options *options = session->options;
    g_autoptr(GError) problem = NULL;

    if (options->folders[SIDE_BASE]) {
        Snapshot *base = snapshot_of_folder(options->folders[SIDE_BASE], &problem);
        if (!base)
            error_fail(error, "--base-dir: %s", problem->message);
        return base;
    }
    if (!session->repo) {
        error_fail(error, "outside a repository, --head-dir needs --base-dir");
        return NULL;
    }
    /* Two toolchains are compared on the same code, unless a base is named. */
    if (options->base_variables && !options->base && !session->head->folder)
        return snapshot_take(session->repo, session->head->dirty ? NULL : session->head->commit,
                             error);
    return base_choose(session, error);
}

bool check_run(Session *session, GError **error)
{
    Result *result = session->result;
    bool paired = !session->options->against_baseline;
    g_autoptr(GError) absence = NULL;

    result->pull_request = publish_pull_request();
    g_autoptr(Snapshot) base = find_base(session, &absence);
    if (!base && !error_is(absence, ERROR_MISSING)) {
        g_propagate_error(error, g_steal_pointer(&absence));
        return false;
    }
    if (base)
        session_describe(session, SIDE_BASE, base);
    result->command = reproduction(session, "check", base);

    if (!measure(session, paired ? base : NULL, error))
        return false;
    if (paired && !base) {
        result_warn(result, "There is no base to compare with: %s", absence->message);
        FOR_EACH (Case, c, result->cases)
            if (c->verdict == VERDICT_NONE)
                case_conclude(c, VERDICT_INCONCLUSIVE, "no base to compare with");
    }
    baseline_attach(session, base);
    acceptance_apply(session, base);
    return true;
}
