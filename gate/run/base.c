#include "gate/run/base.h"

#include "gate/github/event.h"
#include "gate/repo/history.h"

static char *first_parent(Repo *repo, const char *id, GError **error)
{
    g_autoptr(Commit) commit = repo_commit(repo, id, error);

    if (commit && !commit->parents[0])
        error_set(error, ERROR_MISSING, "%.12s is the first commit", id);
    return commit ? g_strdup(commit->parents[0]) : NULL;
}

/* Where the head left `tip`'s line. A head that lies on that line is compared with its parent. */
static char *branching_point(Session *session, const char *tip, bool dirty, GError **error)
{
    const char *head = session->head->commit;
    g_autofree char *common = g_str_equal(tip, head)
                                  ? g_strdup(head)
                                  : history_merge_base(session->repo, tip, head, error);

    if (common && g_str_equal(common, head) && !dirty)
        return first_parent(session->repo, head, error);
    return g_steal_pointer(&common);
}

static char *by_default_branch(Session *session, const Event *event, GError **error)
{
    /* In CI, whatever an earlier step left in the tree is not the change under test. */
    bool dirty = session->head->dirty && !event;
    g_autofree char *tip = event && event->base_branch
                               ? history_branch_tip(session->repo, event->base_branch, NULL)
                               : NULL;

    if (!tip)
        tip = history_default_tip(session->repo, NULL);
    if (!tip)
        result_note(session->result, "This clone has no origin/HEAD, main or master, so only the "
                                     "last change was compared. --base names another base.");
    return branching_point(session, tip ? tip : session->head->commit, dirty, error);
}

/* The payload's base can be hours older than the test merge's first parent, and comparing with it
 * would charge other people's commits to this pull request. */
static char *of_pull_request(Session *session, const Event *event, GError **error)
{
    g_autoptr(Commit) head = repo_commit(session->repo, session->head->commit, error);
    if (!head)
        return NULL;

    bool is_checkout = g_strcmp0(head->id, event->checked_out) == 0;
    if (g_strv_length(head->parents) == 2 &&
        (event->head ? g_str_equal(head->parents[1], event->head) : is_checkout))
        return g_strdup(head->parents[0]);
    if (is_checkout && g_str_equal(event->name, "pull_request_target")) {
        error_fail(error, "pull_request_target checks out the base branch, and not the pull "
                          "request; run perfgate on pull_request");
        return NULL;
    }

    g_autofree char *tip =
        event->base_branch ? history_branch_tip(session->repo, event->base_branch, NULL) : NULL;
    if (!tip && !event->base)
        return by_default_branch(session, event, error);
    return branching_point(session, tip ? tip : event->base, false, error);
}

/* After a forced push, `before` is no ancestor and may be gone. */
static char *of_push(Session *session, const Event *event, GError **error)
{
    char *base = event->base ? branching_point(session, event->base, false, NULL) : NULL;
    return base ? base : by_default_branch(session, event, error);
}

static bool has_commit(Repo *repo, const char *id)
{
    g_autoptr(Commit) commit = id ? repo_commit(repo, id, NULL) : NULL;
    return commit != NULL;
}

static char *implied_base(Session *session, GError **error)
{
    const Event *event = event_current();

    /* A job may also gate a repository other than the event's. */
    if (event->kind == EVENT_NONE ||
        !(has_commit(session->repo, event->checked_out) || has_commit(session->repo, event->head)))
        return by_default_branch(session, NULL, error);
    if (event->kind == EVENT_PULL_REQUEST)
        return of_pull_request(session, event, error);
    if (event->kind == EVENT_MERGE_GROUP && event->base)
        return g_strdup(event->base);
    if (event->kind == EVENT_PUSH)
        return of_push(session, event, error);
    return by_default_branch(session, event, error);
}

/* A CI checkout has no other branch, so one that --base names is fetched. */
static char *named_base(Session *session, const char *name, GError **error)
{
    g_autoptr(GError) failure = NULL;
    char *id = repo_resolve(session->repo, name, &failure);

    if (!id && event_commit_or_null(name) && history_fetch(session->repo, name, 1, NULL))
        id = g_strdup(name);
    if (!id && event_current()->kind != EVENT_NONE)
        id = history_branch_tip(session->repo,
                                g_str_has_prefix(name, "origin/") ? name + strlen("origin/") : name,
                                NULL);
    if (!id)
        error_fail(error, "--base: %s", failure->message);
    return id;
}

Snapshot *base_choose(Session *session, GError **error)
{
    const char *name = session->options->base;

    if (!session->repo || (!name && !session->head->commit)) {
        error_set(error, name ? ERROR_FAILED : ERROR_MISSING,
                  "the head is no commit of a repository; give --base-dir");
        return NULL;
    }

    g_autofree char *id = name ? named_base(session, name, error) : implied_base(session, error);
    if (!id || !history_fetch(session->repo, id, 1, error))
        return NULL;
    return snapshot_take(session->repo, id, error);
}
