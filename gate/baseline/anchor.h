/* What a refresh measures a case against, and how that moves. All of it is restated in each record,
 * so that the newest one is enough to go on from.
 *
 * The accepted level rises only by an acceptance, and falls only with a lasting gain. The reference
 * commit may move for other reasons too: its own level moves with it, so the creep is kept. */
#pragma once

#include "gate/baseline/ledger.h"
#include "gate/model/case.h"

typedef struct {
    char *metric; /* NULL for the primary one */
    double reference, accepted, last;
    double gained; /* the accepted level from the next refresh on; 0 where that stays */
} Levels;

typedef struct {
    const Ledger *ledger;
    const Track *track; /* of the primary metric; NULL for a new case */
    const Point *last;  /* its last refresh, or NULL */
    char *reference;    /* NULL before the first refresh */
    GPtrArray *levels;  /* Levels */
} Anchor;

/* The ledger outlives the anchor. */
Anchor *anchor_new(const Ledger *ledger, const char *name);
void anchor_free(Anchor *anchor);

/* Whether the last refresh found the case beyond its threshold. */
bool anchor_is_crept(const Anchor *anchor);

/* The last commit at which the case was within its threshold, or else its reference. */
const char *anchor_last_cleared(const Anchor *anchor);

/* What `baseline accept` recorded for a track since its last refresh, or NULL. */
const Waiver *anchor_pending_waiver(const Track *track);

/* The change from the accepted speed to the reference's. A comparison with the reference carries
 * it, and so yields the creep. */
double anchor_carried(Anchor *anchor, const Case *c, const Metric *metric);

/* Makes a commit that a refresh has measured the reference. False if none has. */
bool anchor_move_to_recorded(Anchor *anchor, const char *commit);

/* Makes a commit the reference, given a comparison of it with the present one. Without that, its
 * levels are taken to be the last ones. `creep` may be NULL. */
void anchor_move(Anchor *anchor, const char *commit, const Case *creep);

/* Accepts the reference's speed. */
void anchor_accept_reference(Anchor *anchor);

/* Accepts one change and nothing else: its commit becomes the reference, and the creep before it is
 * kept. `before` compares its parent with the reference, and is NULL where they are the same;
 * `change` compares it with its parent, and carries nothing. */
void anchor_accept_change(Anchor *anchor, const char *commit, const Case *before,
                          const Case *change);

/* Lowers the accepted levels where the last few commits, and now `commit`, all had a gain. */
bool anchor_keep_gain(Anchor *anchor, const char *commit, const Case *c);

/* Adds the measured case's primary and gated metrics to a record. */
void anchor_record(Anchor *anchor, const Case *c, bool becomes_reference, Record *record);

/* How the reference's own cost moved since this machine last measured it, if that was with another
 * toolchain, which *old names. Otherwise NAN. */
double anchor_toolchain_change(const Anchor *anchor, const Case *c, const Machine *machine,
                               const char **old);
