/* The records that came before a commit, newest first. Nothing is fetched, and history is walked
 * only as far as records are asked for.
 *
 * Records of the commit's ancestors come in the order of the history. Where history cannot tell,
 * dates do: for imported commits that the clone lacks, beyond the edge of a shallow clone, and for
 * commits that a rewrite dropped, as far as they are older than every record of an ancestor. */
#pragma once

#include "gate/baseline/record.h"
#include "gate/repo/repo.h"

typedef struct Lineage Lineage;

/* `names` holds RecordName. Without a repository or a tip, all of them come, by date. After
 * `walk_limit` commits, unless that is 0, the clone is taken for a shallow one. */
Lineage *lineage_new(Repo *repo, const char *tip, const GPtrArray *names, unsigned walk_limit);
void lineage_free(Lineage *lineage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lineage, lineage_free)

/* NULL after the last. `presumed` is set for a record that only its date places. */
const RecordName *lineage_next(Lineage *lineage, bool *presumed);
