/* A repository of perfgate's own that borrows the objects, tags and settings of the user's.
 *
 * The git program works in it as it would in the user's: it runs filters such as LFS, fetches what
 * a partial clone lacks, and describes a commit. All that it writes stays in the borrower. */
#pragma once

#include "gate/repo/private.h"

typedef struct {
    Repo *lender;       /* NULL: start empty */
    Repo *access;       /* whose remotes and credentials it may use; may be NULL */
    const char *origin; /* in place of that one's remotes; may be NULL */
    const char *head;   /* a commit; NULL for none */
} BorrowerSpec;

/* Creates `folder`/.git. The credentials stay outside it, in a scratch file. */
bool borrower_create(const BorrowerSpec *spec, const char *folder, GError **error);

/* Takes the remotes and credentials away again. */
bool borrower_seal(const char *folder, GError **error);

/* Adds to `digest` what a borrower takes from `lender` that can change a file or a description. */
void borrower_identify(Repo *lender, GChecksum *digest);

/* Makes an object that a partial clone lacks readable through `repo`, until that is freed. */
bool borrower_supply(Repo *repo, const git_oid *id, GError **error);
