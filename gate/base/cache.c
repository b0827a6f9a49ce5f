#include "gate/base/cache.h"

#include "gate/base/file.h"
#include "gate/base/text.h"

char *cache_folder(const char *name, GError **error)
{
    const char *chosen = text_from_environment("PERFGATE_CACHE");
    g_autofree char *path = chosen
                                ? g_build_filename(chosen, name, NULL)
                                : g_build_filename(g_get_user_cache_dir(), "perfgate", name, NULL);

    if (!file_make_folder(path, error)) {
        g_prefix_error(error, "set PERFGATE_CACHE to a folder that you can write: ");
        return NULL;
    }

    /* Some CI systems keep only folders that lie within the checkout. */
    g_autofree char *ignore = g_build_filename(path, ".gitignore", NULL);
    if (!g_file_test(ignore, G_FILE_TEST_EXISTS) && !file_write(ignore, "*\n", -1, error))
        return NULL;
    return g_canonicalize_filename(path, NULL);
}
