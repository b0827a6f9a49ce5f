#include "gate/repo/submodule.h"

Repo *submodule_find_clone(git_submodule *submodule, Repo *parent)
{
    if (!parent)
        return NULL;

    g_autofree char *top = g_build_filename(repo_root(parent), git_submodule_path(submodule), NULL);
    g_autofree char *stored = g_build_filename(git_repository_commondir(repo_git(parent)),
                                               "modules", git_submodule_name(submodule), NULL);
    Repo *clone = repo_open_exactly(top, false);
    return clone ? clone : repo_open_exactly(stored, true);
}

static char *owner_setting(git_submodule *submodule, const char *name)
{
    g_autoptr(git_config) config = NULL;
    const char *value = NULL;

    if (git_repository_config_snapshot(&config, git_submodule_owner(submodule)) == 0)
        git_config_get_string(&value, config, name);
    return g_strdup(value);
}

/* The user's settings outrank .gitmodules, which is all that libgit2's submodules read. */
static char *own_setting(git_submodule *submodule, const char *key)
{
    g_autofree char *name = g_strdup_printf("submodule.%s.%s", git_submodule_name(submodule), key);
    return owner_setting(submodule, name);
}

/* libgit2's own function drops a folder from file:// addresses. */
static char *resolve_url(const char *base, const char *url)
{
    g_autoptr(GString) start = g_string_new(base);

    if (!g_str_has_suffix(base, "/"))
        g_string_append_c(start, '/');
    for (; g_str_has_prefix(url, "./") || g_str_has_prefix(url, "../");
         url = strchr(url, '/') + 1) {
        if (url[1] != '.')
            continue;
        do
            g_string_truncate(start, start->len - (start->len > 0));
        while (start->len > 0 && !strchr("/:", start->str[start->len - 1]));
    }
    return g_strconcat(start->str, url, NULL);
}

char *submodule_url(git_submodule *submodule, Repo *parent)
{
    char *chosen = own_setting(submodule, "url");
    const char *url = git_submodule_url(submodule);
    if (chosen || !url || *url != '.')
        return chosen ? chosen : g_strdup(url ? url : "");

    g_autofree char *origin = owner_setting(submodule, "remote.origin.url");
    return resolve_url(origin ? origin : parent ? repo_root(parent) : "", url);
}

bool submodule_is_switched_off(git_submodule *submodule)
{
    g_autofree char *update = own_setting(submodule, "update");
    return update ? g_str_equal(update, "none")
                  : git_submodule_update_strategy(submodule) == GIT_SUBMODULE_UPDATE_NONE;
}
