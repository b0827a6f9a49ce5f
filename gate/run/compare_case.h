/* One case of `compare`: from the entries of two readings to a verdict. */
#pragma once

#include "gate/formats/reading.h"
#include "gate/stats/unpaired.h"

/* Either entry may be NULL. The case has its figures, and a verdict only where it failed, was
 * skipped, or the sides cannot be compared. */
Case *compare_case_new(const Entry *const entries[SIDE_COUNT], bool has_base);

/* Whether both sides ran the case in several processes. */
bool compare_case_has_runs(const Case *c);

/* After policy_apply(), for a case without a verdict. */
void compare_case_judge(Case *c, const Entry *const entries[SIDE_COUNT], UnpairedTest *test);
