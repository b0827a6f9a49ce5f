#include "gate/run/publish_chart.h"

#include "gate/base/log.h"
#include "gate/github/event.h"
#include "gate/model/config.h"
#include "gate/repo/data_branch.h"
#include "reporters/reporters.h"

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

    g_autoptr(Repo) repo = repo_open(".", NULL);
    g_autoptr(Config) config = repo ? read_config(repo, options) : NULL;
    g_autofree char *svg = config && config->baseline.branch ? report_chart(result, NULL) : NULL;
    if (!svg)
        return NULL;

    /* The address names the commit, so one file serves all charts and the branch's tree stays
     * small. */
    DataFile file = {.path = "charts/latest.svg", .bytes = svg, .length = strlen(svg)};
    g_autoptr(GError) error = NULL;
    g_autoptr(DataBranch) branch = data_branch_open(repo, config->baseline.branch, &error);
    g_autofree char *commit =
        branch ? data_branch_push(branch, &file, 1, "Keep a comment's chart", &error) : NULL;
    if (!commit) {
        log_info("This job cannot add the chart to the comment: %s", error->message);
        return NULL;
    }
    return event_page("blob/%s/%s?raw=true", commit, file.path);
}
