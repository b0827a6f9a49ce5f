#include "gate/build/store.h"

#include "gate/base/cache.h"
#include "gate/base/clock.h"
#include "gate/base/disposable.h"
#include "gate/base/file.h"
#include "gate/base/list.h"
#include "gate/base/log.h"
#include "gate/base/text.h"
#include "gate/build/inventory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { NAME_LENGTH = 20, LOCK_DIGITS = 15, DEFAULT_LIMIT_MB = 5000, MEGABYTE = 1000000 };
enum { MAX_SLOTS = 500, RETRY_US = 20000 };

static char *store_folder(GError **error)
{
    g_autofree char *folder = cache_folder("builds", error);
    if (!folder)
        return NULL;

    /* Tools print and compare real paths. */
    char real[PATH_MAX];
    if (!realpath(folder, real))
        file_fail(error, "read", folder);
    else if (strchr(real, ':'))
        error_fail(error, "%s cannot be on PATH; set PERFGATE_CACHE to a path without a colon",
                   real);
    else
        return g_strdup(real);
    return NULL;
}

/* Each folder's lock is one byte of a single file. That file is never removed, so there is no race
 * between removing a lock and taking it. */
static bool try_lock(const Slot *slot, short type)
{
    g_autofree char *digits = g_strndup(strrchr(slot->folder, '/') + 1, LOCK_DIGITS);
    struct flock range = {.l_type = type,
                          .l_whence = SEEK_SET,
                          .l_start = g_ascii_strtoll(digits, NULL, 16),
                          .l_len = 1};

    return fcntl(slot->lock, F_OFD_SETLK, &range) == 0;
}

static Slot *slot_open(const char *store, const char *name, GError **error)
{
    g_autofree char *locks = g_build_filename(store, "locks", NULL);
    int lock = open(locks, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0) {
        file_fail(error, "write", locks);
        return NULL;
    }

    Slot *slot = g_new(Slot, 1);
    *slot = (Slot){.folder = g_strdup_printf("%s/%.*s", store, NAME_LENGTH, name), .lock = lock};
    slot->exclusive = try_lock(slot, F_WRLCK);
    return slot;
}

Slot *store_hold(const char *key, double deadline_s, GError **error)
{
    g_autofree char *store = store_folder(error);
    g_autoptr(Slot) slot = store ? slot_open(store, key, error) : NULL;

    while (slot && !slot->exclusive && !try_lock(slot, F_RDLCK)) {
        if (errno != EAGAIN && errno != EACCES) {
            file_fail(error, "lock", slot->folder);
            return NULL;
        }
        if (clock_now_s() >= deadline_s) {
            error_set(error, ERROR_DEADLINE,
                      "the deadline passed while another perfgate was building");
            return NULL;
        }
        log_progress("waiting for another perfgate, which is making the same build");
        g_usleep(RETRY_US);
        slot->exclusive = try_lock(slot, F_WRLCK);
    }
    return g_steal_pointer(&slot);
}

void slot_share(Slot *slot)
{
    /* Its size is taken anew, since a benchmark may add files. */
    g_autofree char *size = g_build_filename(slot->folder, "size", NULL);
    g_autofree char *used = g_build_filename(slot->folder, "used", NULL);

    unlink(size);
    unlink(used);
    disposable_write(used, "", 0, 0666, NULL);
    slot->exclusive = !try_lock(slot, F_RDLCK);
}

void slot_free(Slot *slot)
{
    if (!slot)
        return;
    close(slot->lock);
    g_free(slot->folder);
    g_free(slot);
}

bool store_limit(guint64 *bytes, GError **error)
{
    const char *text = text_from_environment("PERFGATE_CACHE_MB");
    guint64 megabytes = DEFAULT_LIMIT_MB;

    if (text && !g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT32, &megabytes, NULL))
        return error_fail(error, "PERFGATE_CACHE_MB is '%s', and not a whole number of megabytes",
                          text);
    *bytes = megabytes * MEGABYTE;
    return true;
}

typedef struct {
    double used_s; /* 0 for what an interrupted build left */
    char name[NAME_LENGTH + 1];
} Candidate;

static int newest_first(const void *a, const void *b)
{
    double difference = (*(Candidate *const *)b)->used_s - (*(Candidate *const *)a)->used_s;
    return (difference > 0) - (difference < 0);
}

static GPtrArray *list_candidates(const char *store)
{
    GPtrArray *candidates = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_dir_open(store, 0, NULL);

    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));) {
        if (strlen(name) != NAME_LENGTH || strspn(name, "0123456789abcdef") != NAME_LENGTH)
            continue;
        struct stat status;
        g_autofree char *used = g_build_filename(store, name, "used", NULL);
        Candidate *candidate = g_new0(Candidate, 1);
        g_strlcpy(candidate->name, name, sizeof candidate->name);
        if (stat(used, &status) == 0)
            candidate->used_s =
                (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec;
        g_ptr_array_add(candidates, candidate);
    }
    g_ptr_array_sort(candidates, newest_first);
    return candidates;
}

static guint64 slot_size(const Slot *slot)
{
    g_autofree char *path = g_build_filename(slot->folder, "size", NULL);
    g_autofree char *known = file_read(path, NAME_LENGTH, NULL, NULL);
    if (known && *known)
        return g_ascii_strtoull(known, NULL, 10);

    guint64 size = inventory_size(slot->folder);
    g_autofree char *text = g_strdup_printf("%" G_GUINT64_FORMAT, size);
    if (slot->exclusive)
        disposable_write(path, text, -1, 0666, NULL);
    return size;
}

void store_trim(guint64 limit_bytes)
{
    g_autofree char *store = store_folder(NULL);
    if (!store)
        return;

    g_autoptr(GPtrArray) candidates = list_candidates(store);
    guint64 total = 0;
    unsigned count = 0;
    FOR_EACH (const Candidate, candidate, candidates) {
        g_autoptr(Slot) slot = slot_open(store, candidate->name, NULL);
        if (!slot)
            return;
        if (candidate->used_s > 0 && total <= limit_bytes)
            total += slot_size(slot);
        if (slot->exclusive &&
            (candidate->used_s <= 0 || total > limit_bytes || ++count > MAX_SLOTS))
            file_remove_tree(slot->folder, NULL);
    }
}
