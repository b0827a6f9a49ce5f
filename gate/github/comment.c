/* GitHub has no conditional write, so two runs can both create a comment. Each therefore looks
 * again after creating, and applies a rule that ends the same way in any order: the comment with
 * the lowest id stays, and gets the text of the latest run. */
#include "gate/github/comment.h"

#include "gate/base/list.h"
#include "gate/github/marker.h"

typedef struct {
    unsigned pull_request;
    const char *marker;
    const char *body;
    bool created;
    char *later_body; /* a later run's, where there was one */
} Upsert;

static guint64 marker_number(const char *body, const char *name)
{
    g_autofree char *value = marker_field(body, name);
    return g_ascii_strtoull(value, NULL, 10);
}

/* What was posted from outside Actions has no run, and so no place in the order. */
static bool is_later(const char *body, const char *other)
{
    guint64 run = marker_number(body, "run");
    guint64 other_run = marker_number(other, "run");

    if (run != other_run)
        return other_run != 0 && run > other_run;
    return marker_number(body, "attempt") > marker_number(other, "attempt");
}

static cJSON *body_json(const char *body)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "body", body);
    return json;
}

/* Writes `body` into a comment, or for NULL deletes the comment. */
static bool change(Api *api, const cJSON *comment, const char *body, GError **error)
{
    g_autofree char *path =
        g_strdup_printf("issues/comments/%" G_GUINT64_FORMAT, api_id(comment, "id"));
    g_autoptr(cJSON) json = body ? body_json(body) : NULL;

    return api_write(api, body ? "PATCH" : "DELETE", path, json, error);
}

static bool keep_first(Api *api, Upsert *upsert, const GPtrArray *own, GError **error)
{
    const cJSON *first = own->pdata[0];
    const char *latest = upsert->body;

    FOR_EACH (const cJSON, comment, own)
        if (is_later(json_text(comment, "body"), latest))
            latest = json_text(comment, "body");
    g_free(upsert->later_body);
    upsert->later_body = latest == upsert->body ? NULL : g_strdup(latest);

    if (!g_str_equal(json_text(first, "body"), latest) && !change(api, first, latest, error))
        return false;
    FOR_EACH (const cJSON, comment, own)
        if (comment != first && !change(api, comment, NULL, error))
            return false;
    return true;
}

static bool upsert_once(Api *api, void *data, GError **error)
{
    Upsert *upsert = data;
    g_autofree char *path = g_strdup_printf("issues/%u/comments", upsert->pull_request);
    g_autofree char *pages = g_strconcat(path, "?per_page=100", NULL);
    g_autoptr(cJSON) comments = api_list(api, pages, error);
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    cJSON *comment = NULL;

    if (!comments)
        return false;
    cJSON_ArrayForEach (comment, comments)
        if (api_own_text(api, comment, upsert->marker))
            g_ptr_array_add(own, comment);
    if (own->len > 0)
        return keep_first(api, upsert, own, error);
    if (upsert->created)
        return true; /* the list lags behind */

    g_autoptr(cJSON) json = body_json(upsert->body);
    g_autoptr(cJSON) created = api_create(api, path, json, error);
    upsert->created = created != NULL;
    return created && upsert_once(api, upsert, error);
}

/* A comment can be deleted between the list and the write, by a person or by the other run. */
static bool upsert_comment(Api *api, Upsert *upsert, GError **error)
{
    g_autoptr(GError) failure = NULL;

    if (api_persist(api, upsert_once, upsert, &failure))
        return true;
    if (error_is(failure, ERROR_MISSING))
        return api_persist(api, upsert_once, upsert, error);
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

CommentFate comment_publish(Api *api, const Comment *comment, GError **error)
{
    const char *head = comment->head ? comment->head : "";
    g_autofree char *marker = marker_start("comment", comment->key);
    g_autofree char *fields =
        g_strdup_printf("head=%s run=%" G_GUINT64_FORMAT " attempt=%" G_GUINT64_FORMAT, head,
                        comment->run.id, comment->run.attempt);
    g_autofree char *body = marker_prepend(marker, fields, comment->markdown);
    Upsert upsert = {.pull_request = comment->pull_request, .marker = marker, .body = body};

    bool done = api_login(api, error) && upsert_comment(api, &upsert, error);
    g_autofree char *later_body = upsert.later_body;
    if (!done)
        return COMMENT_FAILED;
    if (!later_body)
        return COMMENT_WRITTEN;

    g_autofree char *later_head = marker_field(later_body, "head");
    return g_str_equal(later_head, head) ? COMMENT_REPLACED : COMMENT_OVERTAKEN;
}
