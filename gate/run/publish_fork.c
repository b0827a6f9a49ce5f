#include "gate/run/publish_fork.h"

#include "gate/base/list.h"

bool fork_may_have_measured(const Event *event)
{
    const cJSON *run = json_at(event->payload, "workflow_run");
    const char *cause = json_text(run, "event");

    return event->kind == EVENT_WORKFLOW_RUN &&
           (!cause || g_str_has_prefix(cause, "pull_request") ||
            api_id(run, "head_repository.id") != api_id(event->payload, "repository.id"));
}

bool fork_vouch(Api *api, const Event *event, const Result *result, Pull *pull, GError **error)
{
    if (result->kind != RESULT_CHECK || result->pull_request == 0)
        return error_fail(error, "the result is not from the check of a pull request, and under "
                                 "workflow_run nothing else is published");

    g_autoptr(cJSON) json = pull_fetch(api, result->pull_request, error);
    if (!json)
        return false;

    guint64 repository = api_id(event->payload, "workflow_run.head_repository.id");
    if (repository == 0 || repository != api_id(json, "head.repo.id"))
        return error_fail(error,
                          "the result names pull request %u, which comes from another repository "
                          "than the run that measured",
                          result->pull_request);
    if (!event->head || g_strcmp0(event->head, json_text(json, "head.sha")) != 0)
        return error_fail(error,
                          "the result names pull request %u, whose head is not, or is no longer, "
                          "the commit that was measured",
                          result->pull_request);
    *pull = pull_from_json(json);
    return true;
}

void fork_correct(Result *result, const Pull *pull)
{
    Outcome claimed = result->verdict;

    FOR_EACH (Case, c, result->cases)
        if (c->verdict == VERDICT_ACCEPTED && pull->from_fork && !pull->labelled)
            case_conclude(c, VERDICT_REGRESSED,
                          "only the " ACCEPT_LABEL " label accepts a fork's slowdown");
    result_settle(result);
    if (claimed != OUTCOME_PASS && result->verdict == OUTCOME_PASS)
        result->verdict = claimed;
}
