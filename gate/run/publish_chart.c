#include "gate/run/publish_chart.h"

#include "gate/base/file.h"
#include "gate/base/log.h"
#include "gate/github/event.h"
#include "gate/model/config.h"
#include "gate/repo/data_branch.h"

enum { CHART_LIMIT = 1 << 20 };

static Config *read_config(const Repo *repo, const Options *options)
{
    g_autofree char *path = options->config_path
                                ? g_strdup(options->config_path)
                                : g_build_filename(repo_root(repo), CONFIG_FILE_NAME, NULL);
    return config_read(path, NULL);
}

char *publish_chart(const Result *result, const Options *options)
{
    if (result->verdict == OUTCOME_PASS && result_count(result, VERDICT_ACCEPTED) == 0)
        return NULL;

    g_autofree char *path = g_build_filename(options->out, "chart.svg", NULL);
    size_t length = 0;
    g_autofree char *svg = file_read(path, CHART_LIMIT, &length, NULL);
    g_autoptr(Repo) repo = svg ? repo_open(".", NULL) : NULL;
    g_autoptr(Config) config = repo ? read_config(repo, options) : NULL;
    if (!config || !config->baseline.branch)
        return NULL;

    /* The address names the commit, so one file serves all charts and the branch's tree stays
     * small. */
    DataFile file = {.path = "charts/latest.svg", .bytes = svg, .length = length};
    g_autoptr(GError) error = NULL;
    g_autoptr(DataBranch) branch = data_branch_open(repo, config->baseline.branch, &error);
    g_autofree char *commit =
        branch ? data_branch_push(branch, &file, 1, "Keep a comment's chart", &error) : NULL;
    if (!commit) {
        log_info("The comment has no chart: %s", error->message);
        return NULL;
    }
    return event_page("blob/%s/%s?raw=true", commit, file.path);
}
