#include "gate/repo/changes.h"

#include "gate/base/disposable.h"
#include "gate/base/file.h"
#include "gate/base/janitor.h"

#include <fcntl.h>
#include <math.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

/* The fields of an ordinary and of an unmerged line of `git status --porcelain=v2`. */
enum { ORDINARY_FIELDS = 9, FIELD_HEAD_MODE = 3, FIELD_DISK_MODE = 5 };
enum { FIELD_INDEX_ID = 7, UNMERGED_FIELDS = 11, FIELD_UNMERGED_DISK_MODE = 6 };
enum { COPY_PIECE = 1 << 30 };

static const char NOT_RECORDS[] = ":(exclude,glob)**/*" REPO_RECORD_SUFFIX;

static void change_free(void *data)
{
    Change *change = data;

    if (change->nested) {
        Repo *repo = change->nested->repo;
        snapshot_free(change->nested);
        repo_free(repo);
    }
    g_free(change->saved);
    g_free(change);
}

static int compare_paths(const void *a, const void *b, G_GNUC_UNUSED void *unused)
{
    return strcmp(a, b);
}

GTree *changes_new(void)
{
    return g_tree_new_full(compare_paths, NULL, g_free, change_free);
}

static bool copy_file(const char *from, const char *to, mode_t mode, GError **error)
{
    int source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return file_fail(error, "read", from);

    int target = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    ssize_t count = target < 0 ? -1 : 1;
    while (count > 0)
        count = sendfile(target, source, NULL, COPY_PIECE);
    if (count < 0)
        file_fail(error, "write", to);
    close(source);
    if (target >= 0)
        close(target);
    return count == 0;
}

static bool save_bytes(Change *change, const char *path, GError **error)
{
    if (change->mode == GIT_FILEMODE_LINK) {
        g_autofree char *target = g_file_read_link(path, error);
        if (!target || !disposable_write(change->saved, target, -1, 0666, error))
            return false;
    } else if (!copy_file(path, change->saved, 0600, error)) {
        return false;
    }
    int code = git_odb_hashfile(&change->id, change->saved, GIT_OBJECT_BLOB);
    return code == 0 || repo_fail(error, code, "cannot read %s", path);
}

/* A submodule that is not checked out keeps the commit that the index gives it. */
static bool save_repository(Change *change, const char *path, GError **error)
{
    g_autoptr(Repo) repo = repo_open_exactly(path, false);
    if (!repo)
        return true;

    change->nested = snapshot_take(repo, NULL, error);
    if (!change->nested)
        return false;
    repo = NULL;
    if (change->nested->commit)
        git_oid_fromstr(&change->id, change->nested->commit);
    return true;
}

static git_filemode_t mode_on_disk(const char *path)
{
    struct stat status;

    if (lstat(path, &status) != 0)
        return GIT_FILEMODE_UNREADABLE;
    if (S_ISLNK(status.st_mode))
        return GIT_FILEMODE_LINK;
    if (S_ISDIR(status.st_mode))
        return GIT_FILEMODE_COMMIT;
    return status.st_mode & S_IXUSR ? GIT_FILEMODE_BLOB_EXECUTABLE : GIT_FILEMODE_BLOB;
}

static git_filemode_t parse_mode(const char *text)
{
    return (git_filemode_t)g_ascii_strtoull(text, NULL, 8);
}

static bool capture_line(GTree *changes, Repo *repo, const char *line, const char *saved,
                         GError **error)
{
    guint count = *line == '1' ? ORDINARY_FIELDS : *line == 'u' ? UNMERGED_FIELDS : 2;
    g_auto(GStrv) fields = g_strsplit(line, " ", (int)count);
    if (!strchr("1u?", *line) || g_strv_length(fields) != count)
        return true;

    char *name = fields[count - 1];
    if (g_str_has_suffix(name, "/"))
        name[strlen(name) - 1] = '\0';
    g_autofree char *path = g_build_filename(repo_root(repo), name, NULL);
    Change *change = g_new0(Change, 1);
    g_tree_replace(changes, g_strdup(name), change);

    if (*line == '1') {
        change->mode = parse_mode(fields[FIELD_DISK_MODE]);
        change->added = !parse_mode(fields[FIELD_HEAD_MODE]);
        git_oid_fromstr(&change->id, fields[FIELD_INDEX_ID]);
    } else {
        change->mode =
            *line == 'u' ? parse_mode(fields[FIELD_UNMERGED_DISK_MODE]) : mode_on_disk(path);
    }

    if (change->mode == GIT_FILEMODE_COMMIT)
        return save_repository(change, path, error);
    change->id = (git_oid){0};
    if (!change->mode)
        return true;
    change->saved = g_strdup(saved);
    return save_bytes(change, path, error);
}

/* libgit2's status knows no sparse checkout, filter program or newer index, so git is asked. */
bool changes_capture(GTree *changes, Repo *repo, GError **error)
{
    g_autofree char *scratch = janitor_scratch_folder(error);
    if (!scratch)
        return false;

    /* To compare a file, git-lfs stores it. */
    g_autofree char *lfs_storage = g_strdup_printf("lfs.storage=%s/lfs", scratch);
    const char *arguments[] = {"--no-literal-pathspecs",
                               "-c",
                               lfs_storage,
                               "-c",
                               "core.hooksPath=/dev/null",
                               "status",
                               "--porcelain=v2",
                               "-z",
                               "--no-renames",
                               "--untracked-files=all",
                               "--ignore-submodules=none",
                               "--",
                               NOT_RECORDS,
                               NULL};
    g_autoptr(Process) git = repo_run_git_in(repo_root(repo), arguments, INFINITY, error);
    if (!git)
        return false;

    for (size_t at = 0; at < git->output->len; at += strlen(git->output->str + at) + 1) {
        g_autofree char *saved = g_strdup_printf("%s/%zu", scratch, at);
        if (!capture_line(changes, repo, git->output->str + at, saved, error))
            return false;
    }
    return true;
}

bool change_apply(const Change *change, const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);

    if (!file_remove_tree(path, error))
        return false;
    if (!change->mode)
        return true;
    if (!file_make_folder(folder, error))
        return false;
    if (change->mode != GIT_FILEMODE_LINK)
        return copy_file(change->saved, path, change->mode == GIT_FILEMODE_BLOB ? 0666 : 0777,
                         error);

    g_autofree char *target = file_read(change->saved, PATH_MAX, NULL, error);
    return target && (symlink(target, path) == 0 || file_fail(error, "create", path));
}
