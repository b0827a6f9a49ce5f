/* From two profiles to the functions that took the extra time. */
#pragma once

#include "gate/explain/profile.h"
#include "gate/model/explanation.h"

/* Adds the few functions whose gain stands out of the sampling noise, under their names in the
 * profile. The profiles give only shares: `change`, from the verdict, gives the size. */
void suspects_find(Explanation *explanation, Profile *const profiles[SIDE_COUNT], double change);
