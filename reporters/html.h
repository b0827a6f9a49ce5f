#pragma once

#include "gate/model/result.h"

/* One page that needs no other file. It is written in two steps, so that gnuplot can draw the
 * charts meanwhile. */
typedef struct Page Page;

Page *page_start(const Result *result);

/* `charts` is from charts_finish(). Frees the page. */
char *page_finish(Page *page, GHashTable *charts);
