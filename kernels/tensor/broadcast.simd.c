#include "tensor/broadcast.h"

#include "base/loops.h"

/* Dimensions, innermost first, after neighbours that repeat the same inputs have been joined. */
typedef struct {
    size_t size[TENSOR_RANK], a_stride[TENSOR_RANK], b_stride[TENSOR_RANK];
} Walk;

static bool plan_walk(Walk *walk, const Tensor *out, const Tensor *a, const Tensor *b)
{
    size_t rank = 0, a_elements = 1, b_elements = 1;

    *walk = (Walk){.size = {1, 1, 1, 1}};
    for (size_t axis = TENSOR_RANK; axis-- > 0;) {
        size_t size = out->size[axis];
        bool a_moves = a->size[axis] != 1, b_moves = b->size[axis] != 1;

        if ((a_moves && a->size[axis] != size) || (b_moves && b->size[axis] != size))
            return false;
        if (size == 1)
            continue;
        if (rank == 0 || a_moves != (walk->a_stride[rank - 1] > 0) ||
            b_moves != (walk->b_stride[rank - 1] > 0)) {
            walk->a_stride[rank] = a_moves ? a_elements : 0;
            walk->b_stride[rank] = b_moves ? b_elements : 0;
            rank++;
        }
        walk->size[rank - 1] *= size;
        a_elements *= a->size[axis];
        b_elements *= b->size[axis];
    }
    return true;
}

typedef enum { ADD, MULTIPLY } Operation;

SIMD_INLINE Floats apply(Operation operation, Floats a, Floats b)
{
    return operation == ADD ? a + b : a * b;
}

SIMD_INLINE void apply_to_row(Operation operation, const Walk *walk, size_t total, float *out,
                              const float *a, const float *b)
{
    const size_t n = walk->size[0];

    if (walk->a_stride[0] && walk->b_stride[0]) {
        MAP_PART(out, n, total, apply(operation, get(a, at), get(b, at)));
    } else if (walk->a_stride[0] || walk->b_stride[0]) {
        /* Both operations commute. */
        const float *moving = walk->a_stride[0] ? a : b;
        const Floats repeated = splat(walk->a_stride[0] ? *b : *a);

        MAP_PART(out, n, total, apply(operation, get(moving, at), repeated));
    } else {
        FOR_SPANS(n, put(out, at, apply(operation, splat(*a), splat(*b))));
    }
}

SIMD_INLINE bool combine(Operation operation, const Tensor *out, const Tensor *a, const Tensor *b)
{
    const size_t total = tensor_elements(out);
    float *row = out->data;
    Walk walk;

    if (!plan_walk(&walk, out, a, b))
        return false;
    for (size_t i = 0; i < walk.size[3] && total > 0; i++) {
        for (size_t j = 0; j < walk.size[2]; j++) {
            const float *x = a->data + i * walk.a_stride[3] + j * walk.a_stride[2];
            const float *y = b->data + i * walk.b_stride[3] + j * walk.b_stride[2];

            for (size_t k = 0; k < walk.size[1]; k++, row += walk.size[0])
                apply_to_row(operation, &walk, total, row, x + k * walk.a_stride[1],
                             y + k * walk.b_stride[1]);
        }
    }
    end_output(total);
    return true;
}

static bool add(const Tensor *out, const Tensor *a, const Tensor *b)
{
    return combine(ADD, out, a, b);
}

static bool multiply(const Tensor *out, const Tensor *a, const Tensor *b)
{
    return combine(MULTIPLY, out, a, b);
}

const Broadcast SIMD_TABLE(broadcast) = {add, multiply};
