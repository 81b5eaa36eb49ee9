/* Says which argument, column and row of a launch an address belongs to. */
#ifndef WEFT_BACKENDS_CHECK_WATCH_PLACES_H
#define WEFT_BACKENDS_CHECK_WATCH_PLACES_H

#include "../memory.h"
#include "../work.h"

enum { WEFT_PLACE_BYTES = 192 };

/* Gives words such as "element 12 of argument 'x'", for an address in or near the region. */
void weft_place_describe(const weft_check_work *work, const weft_check_region *region, const void *address,
                         char text[WEFT_PLACE_BYTES]);

/* Whether the address lies in a column of one of the launch's views, and then in which row. */
bool weft_place_find_row(const weft_check_work *work, const void *address, uint64_t *row);

#endif
