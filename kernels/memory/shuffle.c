#include "base/sequence.h"
#include "memory/transfer.h"

void draw_crops(Crop *crops, size_t count, size_t side, const Dataset *dataset, uint32_t *order,
                uint64_t *random)
{
    for (size_t i = 0; i < count; i++) {
        size_t pick = i + random_below(random, dataset->count - i);

        crops[i].image = order[pick];
        crops[i].top = random_below(random, dataset->side - side + 1);
        crops[i].left = random_below(random, dataset->side - side + 1);
        order[pick] = order[i];
        order[i] = crops[i].image;
    }
}
