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
    return g_canonicalize_filename(path, NULL);
}
