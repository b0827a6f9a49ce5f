/* libFuzzer's target for the readers, and for the comparison of what they read. */
#include "gate/formats/formats.h"
#include "gate/base/list.h"
#include "gate/run/compare_case.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Reading) reading = formats_read_text((const char *)data, size, &error);

    g_assert(!reading != !error);
    if (!reading)
        return 0;
    FOR_EACH (const Entry, entry, reading->entries) {
        const Entry *sides[SIDE_COUNT] = {entry, entry};
        g_autoptr(Case) c = compare_case_new(sides, true);
        if (c->verdict != VERDICT_NONE)
            continue;

        c->threshold = 0;
        c->primary.gated = true;
        compare_case_judge(c, sides, &(UnpairedTest){.error_rate = 0.01});
        g_assert(c->verdict == VERDICT_UNCHANGED || c->verdict == VERDICT_INCONCLUSIVE);
    }
    return 0;
}
