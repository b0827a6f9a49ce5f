#pragma once

#include "gate/repo/repo.h"

/* Where origin's pages presumably are, as "https://HOST/OWNER/NAME". NULL for a folder. */
char *origin_web_address(Repo *repo);
