#include "gate/github/api.h"

#include "gate/base/clock.h"
#include "gate/base/log.h"
#include "gate/base/text.h"
#include "gate/base/units.h"
#include "gate/github/http.h"
#include "gate/github/retry.h"

#include <math.h>

enum { REDIRECT_LIMIT = 5, PAGE_LIMIT = 300, SHOWN_MESSAGE_LENGTH = 300 };

struct Api {
    Http *http;
    GUri *root;       /* GITHUB_API_URL and a slash */
    GUri *repository; /* under it */
    char *token;
    char *login;
    Retry retry;
};

static const char *setting(const char *name, const char *otherwise)
{
    const char *value = text_from_environment(name);
    return value ? value : otherwise;
}

static bool locate(Api *api, GError **error)
{
    const char *url = text_from_environment("GITHUB_API_URL");
    const char *repository = text_from_environment("GITHUB_REPOSITORY");
    if (!url || !repository)
        return error_set(error, ERROR_MISSING,
                         "%s is not set. GitHub Actions sets it; elsewhere, set GITHUB_API_URL, "
                         "GITHUB_REPOSITORY and GITHUB_TOKEN yourself",
                         url ? "GITHUB_REPOSITORY" : "GITHUB_API_URL");
    if (!g_regex_match_simple("\\A[\\w.-]+/[\\w.-]+\\z", repository, G_REGEX_RAW, 0))
        return error_fail(error, "GITHUB_REPOSITORY must have the form OWNER/NAME");

    g_autofree char *root = g_build_path("/", url, "/", NULL);
    g_autofree char *path = g_strdup_printf("repos/%s/", repository);
    if (g_regex_match_simple("\\Ahttps?://[^/]", root, G_REGEX_RAW, 0))
        api->root = g_uri_parse(root, G_URI_FLAGS_ENCODED | G_URI_FLAGS_SCHEME_NORMALIZE, NULL);
    if (!api->root)
        return error_fail(error, "GITHUB_API_URL is not an http:// or https:// address");
    api->repository = g_uri_parse_relative(api->root, path, G_URI_FLAGS_ENCODED, error);
    return api->repository != NULL;
}

static bool take_token(Api *api, GError **error)
{
    api->token = g_strstrip(g_strdup(setting("GITHUB_TOKEN", "")));
    if (!*api->token)
        return error_set(error, ERROR_DENIED,
                         "GITHUB_TOKEN is not set. In a workflow, give the step "
                         "`env: {GITHUB_TOKEN: \"${{ github.token }}\"}`");
    return !strpbrk(api->token, "\r\n") || error_fail(error, "GITHUB_TOKEN has several lines");
}

Api *api_open(GError **error)
{
    g_autoptr(Api) api = g_new0(Api, 1);
    double patience_s = 0;

    if (!locate(api, error) || !take_token(api, error))
        return NULL;
    if (!units_parse_duration(setting("PERFGATE_GITHUB_PATIENCE", "3m"), &patience_s, error)) {
        g_prefix_error(error, "PERFGATE_GITHUB_PATIENCE: ");
        return NULL;
    }
    api->retry = retry_new(patience_s);
    api->login = g_strdup(text_from_environment("PERFGATE_GITHUB_LOGIN"));
    api->http = http_new(api->token, setting("PERFGATE_GITHUB_API_VERSION", "2022-11-28"),
                         retry_timeout_s(&api->retry));
    return g_steal_pointer(&api);
}

void api_free(Api *api)
{
    g_clear_pointer(&api->http, http_free);
    g_clear_pointer(&api->root, g_uri_unref);
    g_clear_pointer(&api->repository, g_uri_unref);
    g_free(api->token);
    g_free(api->login);
    g_free(api);
}

/* Every address passes through here, so that no link or redirect leads the token elsewhere. */
static GUri *resolve(const Api *api, GUri *from, const char *target, GError **error)
{
    g_autoptr(GUri) uri = g_uri_parse_relative(
        from, target, G_URI_FLAGS_ENCODED | G_URI_FLAGS_SCHEME_NORMALIZE, NULL);

    if (uri && g_str_equal(g_uri_get_scheme(uri), g_uri_get_scheme(api->root)) &&
        g_uri_get_host(uri) && !g_uri_get_userinfo(uri) &&
        g_ascii_strcasecmp(g_uri_get_host(uri), g_uri_get_host(api->root)) == 0 &&
        g_uri_get_port(uri) == g_uri_get_port(api->root))
        return g_steal_pointer(&uri);
    error_fail(error, "GitHub pointed outside GITHUB_API_URL, where the token must not go");
    return NULL;
}

static Reply *follow(Api *api, const char *method, GUri *start, const char *body, GError **error)
{
    g_autoptr(GUri) uri = g_uri_ref(start);

    for (int hops = 0; uri && hops <= REDIRECT_LIMIT; hops++) {
        g_autofree char *url = g_uri_to_string(uri);
        double started_s = clock_now_s();
        g_autoptr(Reply) reply = http_send(api->http, method, url, body, error);

        retry_observe(&api->retry, reply, clock_now_s() - started_s);
        if (!reply || reply->status / 100 != 3 || !reply_header(reply, "location"))
            return g_steal_pointer(&reply);

        g_autoptr(GUri) previous = uri;
        uri = resolve(api, previous, reply_header(reply, "location"), error);
    }
    if (uri)
        error_fail(error, "too many redirects");
    return NULL;
}

static void explain_refusal(const Api *api, const Reply *reply, const cJSON *json, GError **error)
{
    const char *message = json_text(json, "message");
    const char *detail = json_text(cJSON_GetArrayItem(json_at(json, "errors"), 0), "message");
    const char *needed = reply_header(reply, "x-accepted-github-permissions");
    bool denied = (reply->status == 401 || reply->status == 403) && !retry_may_help(&api->retry);
    g_autoptr(GString) text = g_string_new(message ? message : "no explanation");

    if (detail)
        g_string_append_printf(text, ": %s", detail);
    if (denied && needed)
        g_string_append_printf(text, "; the job's `permissions` need %s", needed);
    g_string_replace(text, api->token, "***", 0);

    g_autofree char *line = text_one_line(g_string_truncate(text, SHOWN_MESSAGE_LENGTH)->str);
    error_set(error,
              denied                 ? ERROR_DENIED
              : reply->status == 404 ? ERROR_MISSING
                                     : ERROR_FAILED,
              "status %ld (%s)", reply->status, line);
}

static cJSON *read_reply(Api *api, const Reply *reply, GError **error)
{
    g_autoptr(cJSON) json =
        reply->status == 204 ? cJSON_CreateNull() : json_parse(reply->body->str, NULL);

    if (reply->status / 100 != 2) {
        explain_refusal(api, reply, json, error);
        return NULL;
    }
    if (!json) {
        retry_observe(&api->retry, NULL, 0);
        error_fail(error, "the answer is not JSON");
    }
    return g_steal_pointer(&json);
}

typedef struct {
    const char *method;
    GUri *from;
    const char *target;
    const cJSON *body;
    cJSON *answer;
    char **next_link; /* optional */
} Request;

static bool send_once(Api *api, void *data, GError **error)
{
    Request *request = data;
    g_autoptr(GUri) uri = resolve(api, request->from, request->target, error);
    if (!uri)
        return false;

    g_autofree char *body = request->body ? json_print(request->body) : NULL;
    g_autoptr(Reply) reply = follow(api, request->method, uri, body, error);
    request->answer = reply ? read_reply(api, reply, error) : NULL;
    if (!request->answer)
        g_prefix_error(error, "%s %s: ", request->method, g_uri_get_path(uri));
    else if (request->next_link)
        *request->next_link = reply_next_link(reply);
    return request->answer != NULL;
}

bool api_persist(Api *api, ApiStep *step, void *data, GError **error)
{
    for (unsigned failures = 1;; failures++) {
        g_autoptr(GError) failure = NULL;
        if (step(api, data, &failure))
            return true;

        double wait_s = retry_next_wait_s(&api->retry, failures);
        if (isnan(wait_s)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return false;
        }
        log_info("Asking GitHub again in %.1f s, after %s", wait_s, failure->message);
        g_usleep((gulong)(wait_s * G_USEC_PER_SEC));
    }
}

static cJSON *get(Api *api, GUri *from, const char *target, char **next_link, GError **error)
{
    Request request = {.method = "GET", .from = from, .target = target, .next_link = next_link};
    return api_persist(api, send_once, &request, error) ? request.answer : NULL;
}

cJSON *api_get(Api *api, const char *path, GError **error)
{
    return get(api, api->repository, path, NULL, error);
}

cJSON *api_list(Api *api, const char *path, GError **error)
{
    g_autoptr(cJSON) items = cJSON_CreateArray();
    g_autofree char *next = g_strdup(path);

    for (int pages = 0; next; pages++) {
        g_autofree char *target = g_steal_pointer(&next);
        g_autoptr(cJSON) page = get(api, api->repository, target, &next, error);
        if (!page)
            return NULL;
        if (!cJSON_IsArray(page) || pages == PAGE_LIMIT) {
            error_fail(error, "GET %s: not a list of at most %d pages", path, PAGE_LIMIT);
            return NULL;
        }
        while (page->child)
            cJSON_AddItemToArray(items, cJSON_DetachItemViaPointer(page, page->child));
    }
    return g_steal_pointer(&items);
}

static cJSON *send_write(Api *api, const char *method, const char *path, const cJSON *body,
                         GError **error)
{
    Request request = {.method = method, .from = api->repository, .target = path, .body = body};
    return send_once(api, &request, error) ? request.answer : NULL;
}

bool api_write(Api *api, const char *method, const char *path, const cJSON *body, GError **error)
{
    g_autoptr(cJSON) answer = send_write(api, method, path, body, error);
    return answer != NULL;
}

cJSON *api_create(Api *api, const char *path, const cJSON *body, GError **error)
{
    cJSON *created = send_write(api, "POST", path, body, error);
    const char *author = json_text(created, "user.login");

    if (author && api->login && g_ascii_strcasecmp(author, api->login) != 0) {
        log_problem("this token writes as %s; set PERFGATE_GITHUB_LOGIN to that, so that later "
                    "runs find what it wrote",
                    author);
        g_free(api->login);
        api->login = g_strdup(author);
    }
    return created;
}

const char *api_login(Api *api, GError **error)
{
    if (api->login)
        return api->login;

    g_autoptr(GError) failure = NULL;
    g_autoptr(cJSON) user = get(api, api->root, "user", NULL, &failure);
    const char *login = json_text(user, "login");
    /* An App's token, which a workflow's is, may not ask who it is. */
    if (failure && !error_is(failure, ERROR_DENIED) && !error_is(failure, ERROR_MISSING))
        g_propagate_error(error, g_steal_pointer(&failure));
    else
        api->login = g_strdup(login ? login : "github-actions[bot]");
    return api->login;
}

const char *api_own_text(const Api *api, const cJSON *item, const char *marker)
{
    const char *author = json_text(item, "user.login");
    const char *body = json_text(item, "body");
    bool own = author && body && g_ascii_strcasecmp(author, api->login) == 0;

    return own && g_str_has_prefix(body, marker) ? body : NULL;
}

guint64 api_id(const cJSON *json, const char *path)
{
    double id = json_number(json, path);
    return id > 0 && id < 0x1p63 ? (guint64)id : 0;
}
