#include "gate/base/installation.h"

char *installation_path(const char *path, GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    if (!program)
        return NULL;

    g_autofree char *prefix = g_canonicalize_filename("../..", program);
    g_autofree char *found = g_build_filename(prefix, path, NULL);
    if (g_file_test(found, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&found);
    error_set(error, ERROR_MISSING, "%s is missing; install perfgate with `make install`", found);
    return NULL;
}
