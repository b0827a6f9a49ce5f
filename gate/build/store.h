/* The folders of the build cache: who may use one, and which go when there are too many.
 *
 * Locks are the kernel's, so they end with their process, however that ends. */
#pragma once

#include "gate/base/error.h"

typedef struct Slot {
    char *folder;   /* all have paths of one length; it need not exist */
    bool exclusive; /* nobody else holds it, so it may be changed */
    int lock;
} Slot;

/* Holds the folder for `key`: exclusively if possible, or else beside others who only use it.
 * Waits while another holds it exclusively. */
Slot *store_hold(const char *key, double deadline_s, GError **error);

/* Lets others use the folder too, and counts it as just used. */
void slot_share(Slot *slot);

void slot_free(Slot *slot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Slot, slot_free)

/* The bound on the cache's size, from PERFGATE_CACHE_MB. */
bool store_limit(guint64 *bytes, GError **error);

/* Removes the folders that were used longest ago, but none that is held. */
void store_trim(guint64 limit_bytes);
