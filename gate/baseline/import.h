#pragma once

#include "gate/baseline/archive.h"
#include "gate/baseline/store.h"

/* Adds the data that the store lacks, a record for each commit and date, and counts them in *added.
 * An import that was cut short, or of a file that has grown, can so be repeated. `machine` may be
 * NULL. */
bool import_archive(Store *store, Repo *repo, const Archive *archive, const Machine *machine,
                    unsigned *added, GError **error);
