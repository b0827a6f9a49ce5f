/* The globs of `sources` and `paths`. */
#include "gate/repo/snapshot.h"

#include "gate/base/list.h"

#include <fnmatch.h>

static bool matches(const char *glob, const char *path)
{
    while (*glob == '/' || g_str_has_prefix(glob, "./"))
        glob++;
    if (!*glob || g_str_equal(glob, ".") || g_str_equal(path, "/"))
        return true;
    path += *path == '/';
    if (!*path)
        return false;

    const char *glob_rest = strchrnul(glob, '/');
    const char *path_rest = strchrnul(path, '/');
    g_autofree char *pattern = g_strndup(glob, (size_t)(glob_rest - glob));
    g_autofree char *name = g_strndup(path, (size_t)(path_rest - path));

    if (g_str_equal(pattern, "**"))
        return matches(glob_rest, path) || matches(glob, path_rest);
    if (fnmatch(pattern, name, 0) == 0 && matches(glob_rest, path_rest))
        return true;

    /* Within a name, as in `lib**.c`, two stars may also stand for `*`, any folders, and `*`. */
    const char *stars = strstr(pattern, "**");
    if (!stars)
        return false;
    size_t before = (size_t)(stars - pattern);
    pattern[before + 1] = '\0';
    return fnmatch(pattern, name, 0) == 0 && matches(glob + before, path_rest);
}

bool snapshot_path_matches(const GPtrArray *globs, const char *path)
{
    FOR_EACH (const char, glob, globs)
        if (matches(glob, path))
            return true;
    return false;
}
