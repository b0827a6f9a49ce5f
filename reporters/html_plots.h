/* The small plots under a case's row. A page may hold thousands, so they are written as compact
 * SVG that takes its colours from the page and stretches to any width. Their labels are HTML. */
#pragma once

#include "gate/model/result.h"

void html_append_rounds(GString *out, const Metric *metric);
void html_append_history(GString *out, const Result *result, const Case *c);
