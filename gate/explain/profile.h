/* Where a case spends its time, by samples. */
#pragma once

#include "gate/explain/unwinder.h"
#include "gate/explain/workload.h"

typedef struct {
    Place place;   /* of several functions with this name, the one that has most samples */
    unsigned lead; /* by how many samples, in a running majority vote */
    unsigned samples;
    GHashTable *calls; /* how many of them were in each library call, by its interned name */
} Hotspot;

typedef struct {
    /* Hotspot, by the function's name less the suffixes that compilers give to its copies. Code
     * without a name goes by its file's, in brackets. */
    GHashTable *hotspots;
    unsigned samples;
} Profile;

Profile *profile_new(void);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

void profile_add(Profile *profile, Place place);

Profile *profile_take(const Workload *workload, GError **error);
