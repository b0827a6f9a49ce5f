#pragma once

#include "frontier/frontier.h"

extern const Frontiers reference_frontiers;
