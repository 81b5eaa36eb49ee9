/* WEFT_FOR on a CPU. */
#ifndef WEFT_DETAIL_CPU_FOR_H
#define WEFT_DETAIL_CPU_FOR_H

#define WEFT_FOR(block, i, count)                                                                        \
    WEFT_DETAIL_INDEPENDENT                                                                              \
    for (weft_index weft_count_##i = (count), i = weft_detail_share_of(block, weft_count_##i, 16).first, \
                    weft_end_##i = weft_detail_share_of(block, weft_count_##i, 16).end;                  \
         i < weft_end_##i; i++)

#endif
