/* Where an interrupted `perfgate bisect` goes on: a file in the cache, named after all that its
 * answers depend on. */
#pragma once

#include "gate/bisect/journal.h"
#include "gate/run/session.h"

typedef struct {
    char *path;
    GPtrArray *ends; /* Case: BAD against GOOD; empty until that is measured */
    Journal *journal;
} Bookmark;

/* A file that cannot be read is reported, and the search starts again. */
Bookmark *bookmark_open(Session *session, const char *good, const Snapshot *bad, GError **error);
void bookmark_free(Bookmark *bookmark);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bookmark, bookmark_free)

/* `bookmark` is a Bookmark. */
bool bookmark_save(void *bookmark, GError **error);
