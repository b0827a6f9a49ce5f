#include "gate/repo/borrower.h"

#include "gate/base/disposable.h"
#include "gate/base/file.h"
#include "gate/base/janitor.h"

#include <math.h>
#include <unistd.h>

/* Globs of names, ended by NULL. */
static const char *const CONTENT_SETTINGS[] = {"filter.*", "core.autocrlf", "core.eol",
                                               "core.abbrev", NULL};
static const char *const CREDENTIAL_SETTINGS[] = {"http.*",     "credential.*",    "url.*",
                                                  "protocol.*", "core.sshcommand", NULL};
static const char *const REMOTE_SETTINGS[] = {"remote.*", "submodule.*.*",   "lfs.url",
                                              "lfs.*.*",  "lfs.fetch*clude", NULL};

#define ACCESS_LINK "access"

/* These outrank the user's global settings. libgit2 has to be able to read the index. */
static const char CONFIG[] = "[core]\n"
                             "repositoryformatversion = 0\n"
                             "hooksPath = /dev/null\n"
                             "fsmonitor =\n"
                             "sparseCheckout = true\n"
                             "sparseCheckoutCone = false\n"
                             "splitIndex = false\n"
                             "[index]\nskipHash = false\nsparse = false\n"
                             "[checkout]\nworkers = 0\n"
                             "[submodule]\nrecurse = false\n"
                             "[gc]\nauto = 0\n"
                             "[maintenance]\nauto = false\n"
                             "[include]\npath = " ACCESS_LINK "\n";

static const char *const BORROWED_FILES[] = {"shallow", "info/attributes"};

typedef struct {
    GString *text;
    const char *const *names;
    git_config_level_t lowest;
} SettingsWriter;

static void append_quoted(GString *text, const char *start, const char *end)
{
    g_string_append_c(text, '"');
    for (; start < end; start++) {
        if (strchr("\"\\\n", *start))
            g_string_append_c(text, '\\');
        g_string_append_c(text, *start == '\n' ? 'n' : *start);
    }
    g_string_append_c(text, '"');
}

static void append_setting(GString *text, const char *name, const char *value)
{
    const char *first = strchr(name, '.');
    const char *last = strrchr(name, '.');

    g_string_append_printf(text, "[%.*s", (int)(first - name), name);
    if (first != last)
        append_quoted(g_string_append_c(text, ' '), first + 1, last);
    g_string_append_printf(text, "]\n%s = ", last + 1);
    append_quoted(text, value, value + strlen(value));
    g_string_append_c(text, '\n');
}

static int append_entry(const git_config_entry *entry, void *data)
{
    const SettingsWriter *writer = data;

    for (const char *const *name = writer->names; *name; name++)
        if (entry->level >= writer->lowest && g_pattern_match_simple(*name, entry->name))
            append_setting(writer->text, entry->name, entry->value ? entry->value : "true");
    return 0;
}

static void append_settings(GString *text, Repo *repo, const char *const *names,
                            git_config_level_t lowest)
{
    g_autoptr(git_config) config = NULL;
    SettingsWriter writer = {text, names, lowest};

    if (repo && git_repository_config_snapshot(&config, repo_git(repo)) == 0)
        git_config_foreach(config, append_entry, &writer);
}

static int append_tag(const char *name, git_oid *id, void *text)
{
    g_string_append_printf(text, "%s %s\n", git_oid_tostr_s(id), name);
    return 0;
}

/* In the form of packed-refs. */
static char *list_tags(Repo *repo)
{
    GString *text = g_string_new(NULL);
    git_tag_foreach(repo_git(repo), append_tag, text);
    return g_string_free(text, FALSE);
}

static char *read_git_file(Repo *repo, const char *name)
{
    g_autofree char *path = g_build_filename(git_repository_commondir(repo_git(repo)), name, NULL);
    return file_read(path, G_MAXINT, NULL, NULL);
}

static bool write_git_file(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, ".git", name, NULL);
    return !text || disposable_write(path, text, -1, 0666, error);
}

static bool borrow(Repo *lender, const char *folder, GError **error)
{
    g_autofree char *objects =
        g_strconcat(git_repository_commondir(repo_git(lender)), "objects\n", NULL);
    g_autofree char *tags = list_tags(lender);

    for (size_t i = 0; i < G_N_ELEMENTS(BORROWED_FILES); i++) {
        g_autofree char *text = read_git_file(lender, BORROWED_FILES[i]);
        if (!write_git_file(folder, BORROWED_FILES[i], text, error))
            return false;
    }
    return write_git_file(folder, "objects/info/alternates", objects, error) &&
           write_git_file(folder, "packed-refs", tags, error);
}

/* CI systems upload the cache, so no credential may ever lie in it. */
static bool grant_access(const BorrowerSpec *spec, const char *folder, GError **error)
{
    g_autofree char *scratch = janitor_scratch_folder(error);
    if (!scratch)
        return false;

    g_autoptr(GString) text = g_string_new(NULL);
    append_settings(text, spec->access, CREDENTIAL_SETTINGS, GIT_CONFIG_LEVEL_LOCAL);
    if (spec->origin)
        append_setting(text, "remote.origin.url", spec->origin);
    else
        append_settings(text, spec->access, REMOTE_SETTINGS, GIT_CONFIG_LEVEL_LOCAL);

    g_autofree char *file = g_build_filename(scratch, "config", NULL);
    g_autofree char *link = g_build_filename(folder, ".git", ACCESS_LINK, NULL);
    return disposable_write(file, text->str, -1, 0666, error) &&
           (symlink(file, link) == 0 || file_fail(error, "create", link));
}

bool borrower_create(const BorrowerSpec *spec, const char *folder, GError **error)
{
    g_autofree char *refs = g_build_filename(folder, ".git", "refs", NULL);
    g_autofree char *objects = g_build_filename(folder, ".git", "objects", "pack", NULL);
    g_autofree char *head =
        g_strconcat(spec->head ? spec->head : "ref: refs/heads/main", "\n", NULL);
    g_autoptr(GString) config = g_string_new(CONFIG);

    append_settings(config, spec->lender, CONTENT_SETTINGS, GIT_CONFIG_LEVEL_LOCAL);
    return file_make_folder(refs, error) && file_make_folder(objects, error) &&
           write_git_file(folder, "info/sparse-checkout", "*\n!*" REPO_RECORD_SUFFIX "\n", error) &&
           write_git_file(folder, "HEAD", head, error) &&
           write_git_file(folder, "config", config->str, error) &&
           (!spec->lender || borrow(spec->lender, folder, error)) &&
           grant_access(spec, folder, error);
}

bool borrower_seal(const char *folder, GError **error)
{
    g_autofree char *link = g_build_filename(folder, ".git", ACCESS_LINK, NULL);
    return file_remove_tree(link, error);
}

void borrower_identify(Repo *lender, GChecksum *digest)
{
    g_autofree char *tags = list_tags(lender);
    g_autofree char *attributes = read_git_file(lender, "info/attributes");
    /* The depth of a clone shows only in the distance to a tag. */
    g_autofree char *shallow = *tags ? read_git_file(lender, "shallow") : NULL;
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text, "%s\n%s\n%s\n", tags, attributes ? attributes : "",
                    shallow ? shallow : "");
    append_settings(text, lender, CONTENT_SETTINGS, GIT_CONFIG_LEVEL_PROGRAMDATA);
    g_checksum_update(digest, (const guchar *)text->str, (gssize)text->len + 1);
}

bool borrower_supply(Repo *repo, const git_oid *id, GError **error)
{
    g_autoptr(git_odb) objects = NULL;
    int code = git_repository_odb(&objects, repo_git(repo));
    if (code < 0)
        return repo_fail(error, code, "cannot read the objects of %s", repo_root(repo));
    if (git_odb_exists(objects, id))
        return true;

    g_autofree char *folder = janitor_scratch_folder(error);
    if (!folder || !borrower_create(&(BorrowerSpec){.lender = repo, .access = repo}, folder, error))
        return false;

    g_autofree char *name = g_strdup(git_oid_tostr_s(id));
    const char *arguments[] = {"cat-file", "-t", name, NULL};
    g_autoptr(Process) git = repo_run_git_in(folder, arguments, INFINITY, error);
    if (!git) {
        g_prefix_error(error, "this clone lacks the object %s, and cannot fetch it: ", name);
        return false;
    }
    g_autofree char *fetched = g_build_filename(folder, ".git", "objects", NULL);
    code = git_odb_add_disk_alternate(objects, fetched);
    return code == 0 || repo_fail(error, code, "cannot read %s", fetched);
}
