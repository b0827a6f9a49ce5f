/* A snapshot, with some files of another laid over it, written out as a private checkout. */
#pragma once

#include "gate/repo/snapshot.h"

typedef struct Checkout Checkout;

/* Where `sources` match, the files are those of `overlay`, and those that it lacks are gone. Both
 * may be NULL. The snapshots must outlive the result. Nothing is written yet. */
Checkout *checkout_plan(const Snapshot *snapshot, const Snapshot *overlay, const GPtrArray *sources,
                        GError **error);
void checkout_free(Checkout *checkout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Checkout, checkout_free)

/* Whether the overlay changes anything. */
bool checkout_is_overlaid(const Checkout *checkout);

/* Adds to `digest` all that decides its files, and what `git describe` says of them. */
void checkout_identify(const Checkout *checkout, GChecksum *digest);

/* `folder` is absent or empty. It gets a repository of its own, as does each submodule. */
bool checkout_write(const Checkout *checkout, const char *folder, double deadline_s,
                    GError **error);
