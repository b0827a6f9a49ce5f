#include "gate/repo/submodule.h"

Repo *submodule_find_clone(const Submodule *submodule, Repo *parent)
{
    if (!parent)
        return NULL;

    g_autofree char *top = g_build_filename(repo_root(parent), submodule->path, NULL);
    g_autofree char *stored = g_build_filename(git_repository_commondir(repo_git(parent)),
                                               "modules", submodule->name, NULL);
    Repo *clone = repo_open_exactly(top, false);
    return clone ? clone : repo_open_exactly(stored, true);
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

typedef struct {
    git_config *settings; /* the user's, which outrank .gitmodules */
    git_config *listed;
    git_index *index;
    const char *origin;
    GPtrArray *submodules;
} Listing;

static const char *text_or(git_config *config, const char *name, const char *fallback)
{
    const char *value = NULL;
    return git_config_get_string(&value, config, name) == 0 ? value : fallback;
}

static const char *setting(const Listing *listing, const char *name, const char *key)
{
    g_autofree char *full = g_strdup_printf("submodule.%s.%s", name, key);
    return text_or(listing->settings, full, text_or(listing->listed, full, ""));
}

static int add_submodule(const git_config_entry *entry, void *data)
{
    const Listing *listing = data;
    if (!entry->value || !g_pattern_match_simple("submodule.*.path", entry->name))
        return 0;

    const char *name = entry->name + strlen("submodule.");
    Submodule *submodule = g_new0(Submodule, 1);
    submodule->name = g_strndup(name, strlen(name) - strlen(".path"));
    submodule->path = g_strdup(entry->value);

    const char *url = setting(listing, submodule->name, "url");
    const git_index_entry *indexed = git_index_get_bypath(listing->index, submodule->path, 0);
    submodule->url = *url == '.' ? resolve_url(listing->origin, url) : g_strdup(url);
    submodule->switched_off = g_str_equal(setting(listing, submodule->name, "update"), "none");
    if (indexed && indexed->mode == GIT_FILEMODE_COMMIT)
        submodule->id = indexed->id;
    g_ptr_array_add(listing->submodules, submodule);
    return 0;
}

static void submodule_free(void *data)
{
    Submodule *submodule = data;

    g_free(submodule->name);
    g_free(submodule->path);
    g_free(submodule->url);
    g_free(submodule);
}

GPtrArray *submodule_list(const char *copy, Repo *parent, GError **error)
{
    g_autoptr(GPtrArray) submodules = g_ptr_array_new_with_free_func(submodule_free);
    g_autofree char *path = g_build_filename(copy, ".gitmodules", NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&submodules);
    g_autoptr(Repo) repo = repo_open(copy, error);
    if (!repo)
        return NULL;

    g_autoptr(git_config) file = NULL;
    Listing listing = {.origin = parent ? repo_root(parent) : "", .submodules = submodules};
    bool readable = git_config_open_ondisk(&file, path) == 0 &&
                    git_config_snapshot(&listing.listed, file) == 0 &&
                    git_repository_config_snapshot(&listing.settings, repo_git(repo)) == 0 &&
                    git_repository_index(&listing.index, repo_git(repo)) == 0;
    if (readable) {
        listing.origin = text_or(listing.settings, "remote.origin.url", listing.origin);
        git_config_foreach(listing.listed, add_submodule, &listing);
    } else {
        repo_fail(error, GIT_ERROR, "cannot read .gitmodules");
    }
    git_config_free(listing.listed);
    git_config_free(listing.settings);
    git_index_free(listing.index);
    return readable ? g_steal_pointer(&submodules) : NULL;
}
