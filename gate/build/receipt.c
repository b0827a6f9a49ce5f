/* The file is a heading, a flag, the outside files, their digest, and the copy's inventory with its
 * length before it. A NUL ends each. */
#include "gate/build/receipt.h"

#include "gate/base/disposable.h"
#include "gate/base/file.h"
#include "gate/build/inventory.h"
#include "gate/build/outside.h"

enum { HEADING, ALIGNED, OUTSIDE, OUTSIDE_DIGEST, INVENTORY_LENGTH, FIELD_COUNT };

/* Programs hold the copy's path, to find their libraries, so a build does not survive a move. */
static char *heading_of(const Receipt *receipt)
{
    return g_strconcat("perfgate build 1 ", receipt->key, " ", receipt->copy, NULL);
}

bool receipt_write(const Receipt *receipt, bool aligned, const char *outside, gint64 started_us,
                   GError **error)
{
    OutsideState state = outside_examine(outside);
    g_autofree char *digest = state.digest;
    if (state.newest_us > started_us)
        return true;

    g_autoptr(GString) inventory = inventory_take(receipt->copy);
    g_autofree char *heading = heading_of(receipt);
    g_autofree char *length = g_strdup_printf("%zu", inventory->len);
    const char *fields[FIELD_COUNT] = {heading, aligned ? "aligned" : "", outside, digest, length};
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        g_string_append_len(text, fields[i], (gssize)strlen(fields[i]) + 1);
    g_string_append_len(text, inventory->str, (gssize)inventory->len);
    return disposable_write(receipt->path, text->str, (gssize)text->len, 0666, error);
}

bool receipt_holds(const Receipt *receipt, bool prune, bool *aligned)
{
    size_t length = 0;
    g_autofree char *text = file_read(receipt->path, G_MAXINT, &length, NULL);
    const char *fields[FIELD_COUNT];
    size_t at = 0;
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        if (!text || at >= length)
            return false;
        fields[i] = text + at;
        at += strlen(fields[i]) + 1;
    }

    g_autofree char *heading = heading_of(receipt);
    if (!g_str_equal(fields[HEADING], heading) ||
        at + g_ascii_strtoull(fields[INVENTORY_LENGTH], NULL, 10) != length)
        return false;

    g_autofree char *digest = outside_examine(fields[OUTSIDE]).digest;
    *aligned = *fields[ALIGNED] != '\0';
    return g_str_equal(digest, fields[OUTSIDE_DIGEST]) &&
           inventory_verify(receipt->copy, text + at, length - at, prune);
}
