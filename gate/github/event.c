#include "gate/github/event.h"

#include "gate/base/log.h"
#include "gate/base/text.h"

/* A branch's creation has all zeros for its `before`. */
const char *event_commit_or_null(const char *text)
{
    return text && g_regex_match_simple("\\A(?!0{40})[0-9a-f]{40}\\z", text, 0, 0) ? text : NULL;
}

static guint64 number_from_environment(const char *name)
{
    const char *text = text_from_environment(name);
    return text ? g_ascii_strtoull(text, NULL, 10) : 0;
}

static unsigned number_in_ref(const char *ref, const char *prefix)
{
    const char *found = ref ? g_strrstr(ref, prefix) : NULL;
    return found ? (unsigned)g_ascii_strtoull(found + strlen(prefix), NULL, 10) : 0;
}

static cJSON *read_payload(void)
{
    const char *path = text_from_environment("GITHUB_EVENT_PATH");
    g_autoptr(GError) error = NULL;
    cJSON *payload = path ? json_read_file(path, &error) : NULL;

    if (error)
        log_problem("GITHUB_EVENT_PATH: %s", error->message);
    return payload;
}

static void read_pull_request(Event *event)
{
    const cJSON *pull = json_at(event->payload, "pull_request");
    bool by_dependabot = g_strcmp0(g_getenv("GITHUB_ACTOR"), "dependabot[bot]") == 0;

    event->kind = EVENT_PULL_REQUEST;
    event->head = event_commit_or_null(json_text(pull, "head.sha"));
    event->base = event_commit_or_null(json_text(pull, "base.sha"));
    event->base_branch =
        pull ? json_text(pull, "base.ref") : text_from_environment("GITHUB_BASE_REF");
    event->pull = pull_from_json(pull);
    event->read_only = event->pull.from_fork || by_dependabot;
    if (event->pull.number == 0)
        event->pull.number = (unsigned)api_id(event->payload, "number");
    if (event->pull.number == 0)
        event->pull.number = number_in_ref(g_getenv("GITHUB_REF"), "refs/pull/");
}

static void read_event(Event *event)
{
    const cJSON *payload = event->payload;

    event->kind = EVENT_OTHER;
    event->base_branch = json_text(payload, "repository.default_branch");
    if (g_str_has_prefix(event->name, "pull_request")) {
        read_pull_request(event);
    } else if (g_str_equal(event->name, "merge_group")) {
        event->kind = EVENT_MERGE_GROUP;
        event->head = event_commit_or_null(json_text(payload, "merge_group.head_sha"));
        event->base = event_commit_or_null(json_text(payload, "merge_group.base_sha"));
        event->pull.number = number_in_ref(json_text(payload, "merge_group.head_ref"), "/pr-");
    } else if (g_str_equal(event->name, "push")) {
        event->kind = EVENT_PUSH;
        event->head = event_commit_or_null(json_text(payload, "after"));
        event->base = event_commit_or_null(json_text(payload, "before"));
    } else if (g_str_equal(event->name, "workflow_run")) {
        event->kind = EVENT_WORKFLOW_RUN;
        event->head = event_commit_or_null(json_text(payload, "workflow_run.head_sha"));
        event->run.id = api_id(payload, "workflow_run.id");
        event->run.attempt = api_id(payload, "workflow_run.run_attempt");
    }
}

const Event *event_current(void)
{
    static Event event;
    static bool known;

    if (known)
        return &event;
    known = true;
    event.name = text_from_environment("GITHUB_EVENT_NAME");
    event.checked_out = event_commit_or_null(g_getenv("GITHUB_SHA"));
    event.run.id = number_from_environment("GITHUB_RUN_ID");
    event.run.attempt = number_from_environment("GITHUB_RUN_ATTEMPT");
    if (event.name) {
        event.payload = read_payload();
        read_event(&event);
    }
    return &event;
}

char *event_page(const char *format, ...)
{
    const char *server = text_from_environment("GITHUB_SERVER_URL");
    const char *repository = text_from_environment("GITHUB_REPOSITORY");
    if (!server || !repository)
        return NULL;

    va_list arguments;
    va_start(arguments, format);
    g_autofree char *page = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_build_path("/", server, repository, page, NULL);
}
