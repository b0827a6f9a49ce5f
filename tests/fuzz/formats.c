/* libFuzzer's target for the readers, and for the comparison of what they read. */
#include "gate/formats/formats.h"
#include "gate/base/list.h"
#include "gate/run/compare_case.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
const char *__wrap_g_intern_string(const char *text);
const char *__wrap_g_intern_static_string(const char *text);

/* Each time that thousands more units are interned, GLib abandons its old table on purpose, which
 * looks like a leak. So the linker sends them here. */
const char *__wrap_g_intern_string(const char *text)
{
    static GStringChunk *interned;

    if (!interned)
        interned = g_string_chunk_new(4096);
    return g_string_chunk_insert_const(interned, text);
}

const char *__wrap_g_intern_static_string(const char *text)
{
    return __wrap_g_intern_string(text);
}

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
