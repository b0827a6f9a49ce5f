#include "gate/base/installation.h"

char *installation_path(const char *relative, GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    if (!program)
        return NULL;

    g_autofree char *path = g_build_filename(program, "..", "..", relative, NULL);
    return g_canonicalize_filename(path, NULL);
}
