#include "gate/build/harness.h"

#include "gate/base/disposable.h"
#include "gate/base/file.h"
#include "gate/base/installation.h"
#include "gate/base/list.h"
#include "gate/build/digest.h"
#include "gate/build/environment.h"

enum { FILE_LIMIT = 256 << 20 };

static const struct {
    const char *folder, *glob;
} PARTS[] = {{"include", "perfgate.h"},
             {"include/perfgate", "*"},
             {"lib", "libperfgate*.a"},
             {"lib/pkgconfig", "perfgate*.pc"},
             {"lib/cmake/perfgate", "*"}};

static const struct {
    const char *variable, *folder;
} SEARCH_PATHS[] = {{"CPATH", "include"},
                    {"LIBRARY_PATH", "lib"},
                    {"PKG_CONFIG_PATH", "lib/pkgconfig"},
                    {"CMAKE_PREFIX_PATH", ""}};

/* Held in memory, so that installing a new perfgate meanwhile cannot give the two sides two. */
struct Harness {
    GPtrArray *paths;    /* from the prefix */
    GPtrArray *contents; /* GBytes */
    char *identity;
};

static void list_part(GPtrArray *paths, const char *folder, const char *glob)
{
    g_autofree char *installed = installation_path(folder, NULL);
    g_autoptr(GDir) listing = installed ? g_dir_open(installed, 0, NULL) : NULL;

    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));)
        if (g_pattern_match_simple(glob, name))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
}

Harness *harness_load(GError **error)
{
    Harness *harness = g_new0(Harness, 1);
    harness->paths = g_ptr_array_new_with_free_func(g_free);
    harness->contents = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++)
        list_part(harness->paths, PARTS[i].folder, PARTS[i].glob);
    g_ptr_array_sort(harness->paths, texts_compare);

    g_autoptr(GChecksum) digest = digest_new();
    FOR_EACH (const char, path, harness->paths) {
        size_t length = 0;
        g_autofree char *installed = installation_path(path, error);
        char *bytes = installed ? file_read(installed, FILE_LIMIT, &length, error) : NULL;
        if (!bytes) {
            harness_free(harness);
            return NULL;
        }
        digest_add(digest, path);
        g_checksum_update(digest, (const guchar *)bytes, (gssize)length);
        g_ptr_array_add(harness->contents, g_bytes_new_take(bytes, length));
    }
    harness->identity = g_strdup(g_checksum_get_string(digest));
    return harness;
}

void harness_free(Harness *harness)
{
    g_ptr_array_unref(harness->paths);
    g_ptr_array_unref(harness->contents);
    g_free(harness->identity);
    g_free(harness);
}

const char *harness_identity(const Harness *harness)
{
    return harness->identity;
}

bool harness_write(const Harness *harness, const char *prefix, GError **error)
{
    for (guint i = 0; i < harness->paths->len; i++) {
        size_t length = 0;
        const char *data = g_bytes_get_data(harness->contents->pdata[i], &length);
        g_autoptr(GString) bytes = g_string_new_len(data, (gssize)length);
        g_autofree char *path = g_build_filename(prefix, harness->paths->pdata[i], NULL);

        /* The search paths of harness_announce() name the same folders, and need no quotes. */
        if (g_str_has_suffix(path, ".pc") && !environment_is_plain(prefix)) {
            g_string_replace(bytes, "-I${prefix}/include", "", 0);
            g_string_replace(bytes, "-L${prefix}/lib", "", 0);
        }
        if (!disposable_write(path, bytes->str, (gssize)bytes->len, 0666, error))
            return false;
    }
    return true;
}

void harness_announce(const char *prefix, GStrv *environment)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SEARCH_PATHS); i++) {
        g_autofree char *folder = g_build_filename(prefix, SEARCH_PATHS[i].folder, NULL);
        environment_prepend(environment, SEARCH_PATHS[i].variable, folder);
    }
}
