/* Each case's speed against its flops per byte, under the machine's ceilings. */
#include "gate/base/list.h"
#include "reporters/charts.h"
#include "reporters/figures.h"
#include "reporters/phrase.h"
#include "reporters/plot.h"
#include "reporters/rating.h"

#include <math.h>

enum { MOST_POINTS = 1000, MOST_GROUPS = 8, NAME_WIDTH = 40 };

/* Points are coloured by benchmark and implementation. */
static char *group_of(const Case *c)
{
    const char *end = g_strrstr_len(c->name, (gssize)strcspn(c->name, "="), "/");
    int length = c->axes->len > 0 && end ? (int)(end - c->name) : (int)strlen(c->name);

    FOR_EACH (const Axis, axis, c->axes)
        if (g_str_equal(axis->name, IMPLEMENTATION_AXIS))
            return g_strdup_printf("%.*s, %s", length, c->name, axis->value);
    return g_strndup(c->name, (size_t)length);
}

static unsigned enter_group(GPtrArray *groups, const Case *c)
{
    g_autofree char *name = group_of(c);
    unsigned index = 0;

    if (g_ptr_array_find_with_equal_func(groups, name, g_str_equal, &index))
        return index;
    if (groups->len < MOST_GROUPS)
        g_ptr_array_add(groups, groups->len + 1 < MOST_GROUPS ? g_steal_pointer(&name)
                                                              : g_strdup("others"));
    return groups->len - 1;
}

bool chart_roofline(GString *script, const Result *result)
{
    const Ceilings *ceilings = result->machine.ceilings;
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) points = g_string_new(NULL);
    Extent x = {0.1, 30};
    Extent y = EXTENT_EMPTY;
    unsigned count = 0;

    FOR_EACH (const Case, c, result->cases) {
        double intensity = c->flops / c->bytes;
        double rate = figure_throughput(c).value;
        if (!plot_can_show(intensity) || !plot_can_show(rate) ||
            isnan(rating_of(c, &result->machine).share) || ++count > MOST_POINTS)
            continue;
        g_string_append_printf(points, "%.9g %.9g %u\n", intensity, rate, enter_group(groups, c));
        extent_add(&x, intensity);
        extent_add(&y, rate);
    }
    if (count == 0 || !plot_can_show(ceilings->flops))
        return false;

    plot_begin(
        script, "roofline", 540,
        phrase_format("Roofline of one core, with a peak of {v}", ceilings->flops, "FLOP/s"));
    plot_log_axis(script, 'x', x.low, x.high, "");
    plot_log_axis(script, 'y', fmin(y.low, ceilings->flops / 30), fmax(y.high, ceilings->flops),
                  "FLOP/s");
    g_string_append_printf(
        script,
        "$points << END\n%sEND\nset samples 300\nset key below height 1 Left reverse\n"
        "set xlabel 'flops per byte' textcolor " PLOT_INK "\n"
        "roof(x) = x < %.9e ? x : %.9e\nplot ",
        points->str, ceilings->flops, ceilings->flops);
    for (unsigned level = 0; level < LEVEL_COUNT; level++)
        if (plot_can_show(ceilings->bytes[level]))
            g_string_append_printf(script, "roof(%.9e * x) lc " PLOT_INK " dt %u title '%s', ",
                                   ceilings->bytes[level], LEVEL_COUNT - level, level_names[level]);
    /* The last group may be "others", which must not cover the rest. */
    for (unsigned i = groups->len; i-- > 0;) {
        g_string_append_printf(script,
                               "%s$points using 1:($3 == %u ? $2 : NaN) pt 7 ps 0.7 lc %s title ",
                               i + 1 < groups->len ? ", " : "", i, plot_series_colour(i));
        plot_quote(script, groups->pdata[i], NAME_WIDTH);
    }
    g_string_append_c(script, '\n');
    return true;
}
