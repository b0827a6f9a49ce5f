#include "gate/github/issue.h"

#include "gate/base/list.h"
#include "gate/base/log.h"
#include "gate/base/text.h"
#include "gate/github/marker.h"

/* A marker names commits and cases by tags: so many hex digits of a digest. */
enum { TAG_LENGTH = 10, TAG_LIMIT = 1000, TITLE_LIMIT = 200 };

typedef struct {
    const IssueNews *news;
    const char *marker;
    GHashTable *cleared; /* tags */
    GHashTable *opened;  /* findings whose issue was created, though a list may not show it yet */
} Round;

static char *tag_of(const char *text)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return g_strndup(digest, TAG_LENGTH);
}

static void add_tag(GString *tags, const char *tag)
{
    if (tags->len < (size_t)TAG_LIMIT * (TAG_LENGTH + 1) && !strstr(tags->str, tag))
        g_string_append_printf(tags, "%s%s", tags->len ? "," : "", tag);
}

static GString *tags_of(const GPtrArray *texts)
{
    GString *tags = g_string_new(NULL);

    FOR_EACH (const char, text, texts) {
        g_autofree char *tag = tag_of(text);
        add_tag(tags, tag);
    }
    return tags;
}

static GStrv tags_in(const cJSON *issue, const char *field)
{
    g_autofree char *tags = marker_field(json_text(issue, "body"), field);
    return g_strsplit(tags, ",", -1);
}

/* Cases that this run did not measure stay on the list. */
static void add_uncleared(GString *tags, const Round *round, const cJSON *issue)
{
    g_auto(GStrv) before = tags_in(issue, "cases");

    for (char **tag = before; *tag; tag++)
        if (!g_hash_table_contains(round->cleared, *tag))
            add_tag(tags, *tag);
}

static bool is_open(const cJSON *issue)
{
    return g_strcmp0(json_text(issue, "state"), "open") == 0;
}

static bool is_about(const cJSON *issue, const GString *commit_tags)
{
    g_auto(GStrv) named = tags_in(issue, "commits");

    for (char **tag = named; *tag; tag++)
        if (strstr(commit_tags->str, *tag))
            return true;
    return false;
}

static cJSON *issue_json(const Round *round, const char *commits, const char *cases,
                         const char *text)
{
    g_autofree char *fields = g_strdup_printf("commits=%s cases=%s", commits, cases);
    g_autofree char *body = marker_prepend(round->marker, fields, text);
    cJSON *json = cJSON_CreateObject();

    cJSON_AddStringToObject(json, "body", body);
    return json;
}

static bool edit(Api *api, const cJSON *issue, cJSON *json, bool open, GError **error)
{
    guint64 number = api_id(issue, "number");
    g_autofree char *path = g_strdup_printf("issues/%" G_GUINT64_FORMAT, number);

    if (open == is_open(issue) && g_str_equal(json_text(issue, "body"), json_text(json, "body")))
        return true;
    cJSON_AddStringToObject(json, "state", open ? "open" : "closed");
    if (!api_write(api, "PATCH", path, json, error))
        return false;
    log_info("%s issue %" G_GUINT64_FORMAT ".", open ? "Updated" : "Closed", number);
    return true;
}

static bool open_issue(Api *api, Round *round, const Finding *finding, const cJSON *json,
                       GError **error)
{
    if (g_hash_table_contains(round->opened, finding))
        return true;

    g_autoptr(cJSON) created = api_create(api, "issues", json, error);
    if (!created)
        return false;
    g_hash_table_add(round->opened, (void *)finding);
    log_info("Opened issue %" G_GUINT64_FORMAT ".", api_id(created, "number"));
    return true;
}

/* Takes the finding's issue out of `own`. */
static bool report_finding(Api *api, Round *round, const Finding *finding, GPtrArray *own,
                           GError **error)
{
    g_autoptr(GString) commits = tags_of(finding->commits);
    g_autoptr(GString) cases = tags_of(finding->cases);
    const cJSON *issue = NULL;

    FOR_EACH (const cJSON, candidate, own)
        if (is_about(candidate, commits) && (!issue || is_open(candidate)))
            issue = candidate;
    if (issue) {
        g_auto(GStrv) still_slow = tags_in(issue, "cases");
        g_ptr_array_remove(own, (void *)issue);
        /* perfgate closes an issue only with an empty list. */
        if (!is_open(issue) && *still_slow)
            return true;
        add_uncleared(cases, round, issue);
    }

    g_autoptr(cJSON) json = issue_json(round, commits->str, cases->str, finding->markdown);
    g_autofree char *line = text_one_line(finding->title);
    g_autofree char *title = g_utf8_substring(line, 0, MIN(g_utf8_strlen(line, -1), TITLE_LIMIT));
    cJSON_AddStringToObject(json, "title", title);
    return issue ? edit(api, issue, json, true, error)
                 : open_issue(api, round, finding, json, error);
}

static bool strike_cleared(Api *api, const Round *round, const cJSON *issue, GError **error)
{
    const char *body = json_text(issue, "body");
    const char *text = strchr(body, '\n') ? strchr(body, '\n') + 1 : "";
    g_autofree char *commits = marker_field(body, "commits");
    g_autofree char *before = marker_field(body, "cases");
    g_autoptr(GString) cases = g_string_new(NULL);

    add_uncleared(cases, round, issue);
    if (g_str_equal(before, cases->str))
        return true;

    g_autofree char *closed = g_strconcat(round->news->closing_words, "\n\n", text, NULL);
    g_autoptr(cJSON) json = issue_json(round, commits, cases->str, cases->len ? text : closed);
    return edit(api, issue, json, cases->len > 0, error);
}

static cJSON *list_issues(Api *api, bool closed_too, GError **error)
{
    const char *login = api_login(api, error);
    if (!login)
        return NULL;

    g_autofree char *creator = g_uri_escape_string(login, NULL, FALSE);
    g_autofree char *path = g_strdup_printf("issues?state=%s&creator=%s&per_page=100",
                                            closed_too ? "all" : "open", creator);
    return api_list(api, path, error);
}

static bool publish_once(Api *api, void *data, GError **error)
{
    Round *round = data;
    g_autoptr(cJSON) issues = list_issues(api, round->news->findings->len > 0, error);
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    cJSON *listed = NULL;

    if (!issues)
        return false;
    cJSON_ArrayForEach (listed, issues)
        if (api_own_text(api, listed, round->marker) &&
            !cJSON_IsObject(json_at(listed, "pull_request")))
            g_ptr_array_add(own, listed);

    FOR_EACH (const Finding, finding, round->news->findings)
        if (!report_finding(api, round, finding, own, error))
            return false;
    FOR_EACH (const cJSON, issue, own)
        if (is_open(issue) && !strike_cleared(api, round, issue, error))
            return false;
    return true;
}

bool issues_publish(Api *api, const IssueNews *news, GError **error)
{
    g_autofree char *marker = marker_start("culprit", news->key);
    g_autoptr(GHashTable) cleared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) opened = g_hash_table_new(NULL, NULL);
    Round round = {.news = news, .marker = marker, .cleared = cleared, .opened = opened};

    FOR_EACH (const char, name, news->cleared)
        g_hash_table_add(cleared, tag_of(name));
    return api_persist(api, publish_once, &round, error);
}
