/* Acceptances in a refresh. Each moves a case's reference to the accepted commit, so it covers that
 * slowdown and no later one. */
#pragma once

#include "gate/run/vigil.h"

/* Before the head is measured: applies what `baseline accept` recorded. */
void waiving_apply_recorded(Vigil *vigil);

/* Afterwards: applies the commit messages and labels that cover a case which has slowed down, and
 * measures it again. */
void waiving_apply_committed(Vigil *vigil);
