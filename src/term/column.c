#include "term/column.h"

#include "term/compute.h"

static uint64_t *words_at(Column column, uint32_t point)
{
    return (uint64_t *)column.data + ((size_t)point * bits_words(column.width));
}

Bits column_get(Column column, uint32_t point, uint64_t *word)
{
    switch (lane_bits(column.width)) {
    case 1:
        *word = (((uint64_t *)column.data)[point / 64] >> (point % 64)) & 1;
        break;
    case 8:
        *word = ((uint8_t *)column.data)[point];
        break;
    case 16:
        *word = ((uint16_t *)column.data)[point];
        break;
    case 32:
        *word = ((uint32_t *)column.data)[point];
        break;
    default:
        return (Bits){column.width, words_at(column, point)};
    }
    return (Bits){column.width, word};
}

void column_set(Column column, uint32_t point, const uint64_t *words)
{
    uint64_t *group = (uint64_t *)column.data + (point / 64);
    switch (lane_bits(column.width)) {
    case 1:
        *group = (*group & ~(1ULL << (point % 64))) | (*words << (point % 64));
        break;
    case 8:
        ((uint8_t *)column.data)[point] = *words;
        break;
    case 16:
        ((uint16_t *)column.data)[point] = *words;
        break;
    case 32:
        ((uint32_t *)column.data)[point] = *words;
        break;
    case 64:
        ((uint64_t *)column.data)[point] = *words;
        break;
    default:
        memcpy(words_at(column, point), words, lane_bits(column.width) / 8);
    }
}

void column_fill(Column column, uint32_t groups, const uint64_t *words)
{
    for (uint32_t point = 0; point < groups * GROUP_POINTS; point++)
        column_set(column, point, words);
}

void column_compute(const Node *node, const Column *operands, Column result, uint32_t groups)
{
    for (uint32_t point = 0; point < groups * GROUP_POINTS; point++) {
        uint64_t words[3], word;
        Bits values[3] = {0};
        for (unsigned i = 0; i < node->arity; i++)
            values[i] = column_get(operands[i], point, &words[i]);
        compute(node, values, result.width > 32 ? words_at(result, point) : &word);
        if (result.width <= 32)
            column_set(result, point, &word);
    }
}
