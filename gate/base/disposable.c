#include "gate/base/disposable.h"

#include "gate/base/file.h"

bool disposable_write(const char *path, const char *bytes, gssize length, int mode, GError **error)
{
    GFileSetContentsFlags flags =
        G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING;
    g_autofree char *folder = g_path_get_dirname(path);

    return file_make_folder(folder, error) &&
           g_file_set_contents_full(path, bytes, length, flags, mode, error);
}
