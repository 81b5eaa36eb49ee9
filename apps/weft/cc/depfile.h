/* Lists of the files that an object depends on, in make's syntax. */
#ifndef WEFT_CC_DEPFILE_H
#define WEFT_CC_DEPFILE_H

#include "options.h"

/* Writes the depfile that the options name, as the union of `parts`. False, after saying why, if it cannot.
 */
bool depfile_merge(const cc_options *options, const word_list *parts);

#endif
