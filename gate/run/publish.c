#include "gate/run/publish.h"

#include "gate/base/log.h"
#include "gate/github/comment.h"
#include "gate/github/status.h"
#include "gate/run/publish_chart.h"
#include "gate/run/publish_fork.h"
#include "gate/run/publish_issues.h"
#include "reporters/reporters.h"

typedef struct {
    Api *api;
    const Options *options;
    const Event *event;
    Pull pull;          /* that gets the comment, if any */
    const char *commit; /* that gets the status, if any */
    char *run_url;
} Target;

static void target_clear(Target *target)
{
    g_clear_pointer(&target->api, api_free);
    g_free(target->run_url);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Target, target_clear)

unsigned publish_pull_request(void)
{
    const Event *event = event_current();
    return event->kind == EVENT_PULL_REQUEST ? event->pull.number : 0;
}

static bool aim(Target *target, const Result *result, GError **error)
{
    const Event *event = target->event;

    target->api = api_open(error);
    if (!target->api)
        return false;
    if (event->run.id != 0)
        target->run_url = event_page("actions/runs/%" G_GUINT64_FORMAT, event->run.id);
    target->commit = event->head;

    if (fork_may_have_measured(event))
        return fork_vouch(target->api, event, result, &target->pull, error);
    if (event->kind == EVENT_PULL_REQUEST) {
        target->pull = event->pull;
        if (result->pull_request != 0 && result->pull_request != event->pull.number)
            return error_fail(error, "the result is for pull request %u, but this run is for %u",
                              result->pull_request, event->pull.number);
        return target->pull.number != 0 || error_fail(error, "the event names no pull request");
    }
    if (result->pull_request != 0) {
        /* The result's own commit is the test merge, on which a status would hide all others. */
        target->pull.number = result->pull_request;
        target->commit = NULL;
    } else if (event->kind != EVENT_MERGE_GROUP) {
        target->commit = event_commit_or_null(result->sides[SIDE_HEAD].commit);
    }
    return true;
}

static CommentFate post_comment(const Target *target, const Result *result, GError **error)
{
    /* Nothing that a fork made goes on the baseline branch. */
    bool trusted = !target->event->read_only && !fork_may_have_measured(target->event);
    g_autofree char *chart_url = trusted ? publish_chart(result, target->options) : NULL;
    MarkdownOptions layout = {.byte_limit = COMMENT_TEXT_LIMIT,
                              .chart_url = chart_url,
                              .run_url = target->run_url,
                              .brief = true,
                              .from_fork = target->pull.from_fork};
    g_autofree char *markdown = report_markdown(result, &layout);
    Comment comment = {.pull_request = target->pull.number,
                       .key = target->options->key,
                       .head = target->commit,
                       .run = target->event->run,
                       .markdown = markdown};

    CommentFate fate = comment_publish(target->api, &comment, error);
    if (fate == COMMENT_WRITTEN)
        log_info("Commented on pull request %u.", comment.pull_request);
    else if (fate != COMMENT_FAILED)
        log_info("A later run has commented on pull request %u already.", comment.pull_request);
    return fate;
}

static bool post_status(const Target *target, const Result *result, GError **error)
{
    static const char *const STATES[] = {[EXIT_PASS] = "success",
                                         [EXIT_REGRESSED] = "failure",
                                         [EXIT_TROUBLE] = "error",
                                         [EXIT_UNDECIDED] = "failure"};
    const char *key = target->options->key;
    /* A push is compared with another base, so it must not replace a pull request's status. */
    bool gates_merge = target->pull.number != 0 || target->event->kind == EVENT_MERGE_GROUP;
    g_autofree char *context = g_strconcat("perfgate", key ? "/" : "", key ? key : "",
                                           gates_merge ? "" : " (branch)", NULL);
    g_autofree char *headline = report_headline(result);
    Status status = {.commit = target->commit,
                     .context = context,
                     .state = STATES[result_exit_code(result, target->options->strict)],
                     .description = headline,
                     .url = target->run_url};

    return status_publish(target->api, &status, error);
}

static bool post_verdict(const Target *target, const Result *result, GError **error)
{
    if (target->pull.number == 0 && !target->commit)
        return error_fail(error,
                          "neither the event nor the result names a pull request or a commit");

    CommentFate fate = target->pull.number ? post_comment(target, result, error) : COMMENT_WRITTEN;
    if (!target->commit || fate == COMMENT_REPLACED)
        return fate != COMMENT_FAILED;

    /* Either can be had without the other. The first failure is the one to report. */
    return post_status(target, result, fate == COMMENT_FAILED ? NULL : error) &&
           fate != COMMENT_FAILED;
}

static bool post(const Target *target, const Result *result, GError **error)
{
    if (result->kind == RESULT_BISECT || result->kind == RESULT_REFRESH)
        return publish_issues(target->api, result, target->options, target->run_url, error);
    return post_verdict(target, result, error);
}

static bool conclude(const Target *target, GError *failure, GError **error)
{
    if (failure && !(target->event->read_only && error_is(failure, ERROR_DENIED))) {
        g_propagate_prefixed_error(error, failure, "cannot post: ");
        return false;
    }
    if (failure)
        log_problem("not posted, since the token of this pull request is read-only. The job's "
                    "summary has the report, and `perfgate post` can publish it from a "
                    "workflow_run job.");
    g_clear_error(&failure);
    return true;
}

bool publish(const Result *result, const Options *options, GError **error)
{
    g_auto(Target) target = {.options = options, .event = event_current()};
    GError *failure = NULL;

    if (result->shard.count > 1) {
        log_info("One shard has no verdict to post. Give all shards to `perfgate report --post`.");
        return true;
    }
    if (aim(&target, result, &failure))
        post(&target, result, &failure);
    return conclude(&target, failure, error);
}

bool publish_stored(Result *result, const Options *options, GError **error)
{
    g_auto(Target) target = {.options = options, .event = event_current()};
    GError *failure = NULL;

    if (aim(&target, result, &failure)) {
        if (fork_may_have_measured(target.event))
            fork_correct(result, &target.pull);
        post(&target, result, &failure);
    }
    return conclude(&target, failure, error);
}
