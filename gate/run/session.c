#include "gate/run/session.h"

#include "gate/base/clock.h"

static Config *read_config(const Snapshot *snapshot, GError **error)
{
    size_t length = 0;
    g_autofree char *text =
        snapshot_read(snapshot, CONFIG_FILE_NAME, CONFIG_FILE_LIMIT, &length, error);
    return text ? config_parse(text, length, CONFIG_FILE_NAME, error) : NULL;
}

static Config *read_head_config(const Session *session, GError **error)
{
    if (session->options->config_path)
        return config_read(session->options->config_path, error);

    /* A commit from before perfgate.yml is measured by today's. */
    g_autoptr(GError) problem = NULL;
    g_autofree char *today = g_build_filename(session->root, CONFIG_FILE_NAME, NULL);
    Config *config = read_config(session->head, &problem);
    if (config)
        return config;
    if (!error_is(problem, ERROR_MISSING))
        g_propagate_error(error, g_steal_pointer(&problem));
    else if (g_file_test(today, G_FILE_TEST_EXISTS))
        return config_read(today, error);
    else
        error_fail(error, "there is no %s; `perfgate init` writes one", today);
    return NULL;
}

static bool find_head(Session *session, const char *revision, GError **error)
{
    const char *folder = session->options->folders[SIDE_HEAD];
    if (folder && revision)
        return error_fail(error, "give a revision or --head-dir, but not both");

    session->repo = repo_open(".", folder ? NULL : error);
    if (folder)
        session->head = snapshot_of_folder(folder, error);
    else if (session->repo)
        session->head = snapshot_take(session->repo, revision, error);
    if (!session->head)
        return false;
    session->root = g_strdup(session->repo ? repo_root(session->repo) : session->head->folder);
    return true;
}

Session *session_open(const Options *options, ResultKind kind, const char *revision, GError **error)
{
    g_autoptr(Session) session = g_new0(Session, 1);

    session->options = options;
    session->started_s = clock_now_s();
    session->result = result_new(kind);
    session->configs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!find_head(session, revision, error))
        return NULL;
    session->config = read_head_config(session, error);
    session->builder = session->config ? builder_new(error) : NULL;
    if (!session->builder)
        return NULL;

    Result *result = session->result;
    machine_detect(&result->machine);
    result->machine.toolchain = g_strdup(builder_toolchain(session->builder));
    result->ungated = !session->config->gate;
    result->shard = options->shard;
    result->measured_s = 0;
    session_describe(session, SIDE_HEAD, session->head);
    return g_steal_pointer(&session);
}

static void free_config(G_GNUC_UNUSED void *key, void *config, G_GNUC_UNUSED void *unused)
{
    g_clear_pointer(&config, config_free);
}

void session_free(Session *session)
{
    g_hash_table_foreach(session->configs, free_config, NULL);
    g_hash_table_unref(session->configs);
    g_clear_pointer(&session->builder, builder_free);
    g_clear_pointer(&session->config, config_free);
    g_clear_pointer(&session->head, snapshot_free);
    g_clear_pointer(&session->repo, repo_free);
    result_free(session->result);
    g_free(session->root);
    g_free(session);
}

void session_describe(Session *session, Side side, const Snapshot *snapshot)
{
    Revision *revision = &session->result->sides[side];

    g_free(revision->commit);
    g_free(revision->subject);
    g_free(revision->label);
    revision->commit = g_strdup(snapshot->commit);
    revision->subject = g_strdup(snapshot->subject);
    revision->label = g_strdup(snapshot->dirty ? "working tree" : snapshot->folder);
}

char *session_name_of(const Snapshot *snapshot)
{
    if (snapshot->folder || snapshot->dirty)
        return g_strdup(snapshot->folder ? snapshot->folder : "the working tree");
    return g_strdup_printf("%.10s", snapshot->commit);
}

const Config *session_config_of(Session *session, const Snapshot *snapshot)
{
    if (snapshot == session->head || session->options->config_path)
        return session->config;

    g_autofree char *name = session_name_of(snapshot);
    void *config = NULL;
    if (!g_hash_table_lookup_extended(session->configs, name, NULL, &config)) {
        g_autoptr(GError) error = NULL;
        config = read_config(snapshot, &error);
        if (!config && !error_is(error, ERROR_MISSING))
            result_warn(session->result,
                        "%s is built by the head's " CONFIG_FILE_NAME
                        ", since its own is faulty: %s",
                        name, error->message);
        g_hash_table_insert(session->configs, g_steal_pointer(&name), config);
    }
    return config ? config : session->config;
}

double session_budget_s(const Session *session)
{
    return session->options->budget_s > 0 ? session->options->budget_s : session->config->budget_s;
}

Policy session_policy(const Session *session)
{
    return (Policy){session->config, session->options->threshold};
}

void session_add_span(Session *session, const char *category, const char *name, double start_s)
{
    result_add_span(session->result, category, name, start_s - session->started_s,
                    clock_now_s() - start_s);
}
