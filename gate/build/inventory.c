#include "gate/build/inventory.h"

#include "gate/base/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>

enum { BLOCK_BYTES = 512, STAMP_BYTES = 64 };

static void format_stamp(char stamp[STAMP_BYTES], const struct stat *status)
{
    if (S_ISDIR(status->st_mode))
        g_strlcpy(stamp, "folder", STAMP_BYTES);
    else
        snprintf(stamp, STAMP_BYTES, "%o %jd %jd.%ld", status->st_mode & (S_IFMT | S_IXUSR),
                 (intmax_t)status->st_size, (intmax_t)status->st_mtim.tv_sec,
                 status->st_mtim.tv_nsec);
}

char *inventory_stamp(const struct stat *status)
{
    char stamp[STAMP_BYTES];

    format_stamp(stamp, status);
    return g_strdup(stamp);
}

char *inventory_stamp_path(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? inventory_stamp(&status) : g_strdup("absent");
}

static void walk(int parent, const char *name, GString *path, InventoryVisitor visit, void *data)
{
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *folder = fd < 0 ? NULL : fdopendir(fd);
    if (!folder)
        return;

    size_t length = path->len;
    for (struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        struct stat status;
        if (g_str_equal(entry->d_name, ".") || g_str_equal(entry->d_name, "..") ||
            fstatat(fd, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        g_string_append(g_string_truncate(path, length), entry->d_name);
        if (visit(path->str, &status, data) && S_ISDIR(status.st_mode))
            walk(fd, entry->d_name, g_string_append_c(path, '/'), visit, data);
    }
    closedir(folder);
}

void inventory_walk(const char *folder, InventoryVisitor visit, void *data)
{
    g_autoptr(GString) path = g_string_new(NULL);
    walk(AT_FDCWD, folder, path, visit, data);
}

/* A benchmark that only asks git a question may still make it rewrite its index. */
static bool is_gits(const char *path)
{
    return g_str_equal(path, ".git") || g_str_has_suffix(path, "/.git");
}

/* A listing is paths and stamps in turn, each ended by a NUL. */
static bool list_file(const char *path, const struct stat *status, void *listing)
{
    char stamp[STAMP_BYTES];

    format_stamp(stamp, status);
    g_string_append_len(listing, path, (gssize)strlen(path) + 1);
    g_string_append_len(listing, stamp, (gssize)strlen(stamp) + 1);
    return !is_gits(path);
}

GString *inventory_take(const char *folder)
{
    GString *listing = g_string_new(NULL);

    inventory_walk(folder, list_file, listing);
    return listing;
}

typedef struct {
    const char *folder;
    GHashTable *stamps;
    bool prune;
    bool stuck; /* something new could not be removed */
    guint unchanged;
} Verification;

static bool verify_file(const char *path, const struct stat *status, void *data)
{
    Verification *verification = data;
    const char *expected = g_hash_table_lookup(verification->stamps, path);
    char stamp[STAMP_BYTES];

    if (!expected && verification->prune) {
        g_autofree char *full = g_build_filename(verification->folder, path, NULL);
        verification->stuck |= !file_remove_tree(full, NULL);
    }
    format_stamp(stamp, status);
    verification->unchanged += expected && g_str_equal(stamp, expected);
    return expected && !is_gits(path);
}

bool inventory_verify(const char *folder, const char *listing, size_t length, bool prune)
{
    g_autoptr(GHashTable) stamps = g_hash_table_new(g_str_hash, g_str_equal);

    for (const char *path = listing; path < listing + length;) {
        const char *stamp = path + strlen(path) + 1;
        if (stamp >= listing + length)
            return false;
        g_hash_table_insert(stamps, (char *)path, (char *)stamp);
        path = stamp + strlen(stamp) + 1;
    }

    Verification verification = {.folder = folder, .stamps = stamps, .prune = prune};
    inventory_walk(folder, verify_file, &verification);
    return !verification.stuck && verification.unchanged == g_hash_table_size(stamps);
}

static bool add_size(G_GNUC_UNUSED const char *path, const struct stat *status, void *total)
{
    *(guint64 *)total += (guint64)status->st_blocks * BLOCK_BYTES;
    return true;
}

guint64 inventory_size(const char *folder)
{
    guint64 total = 0;

    inventory_walk(folder, add_size, &total);
    return total;
}
