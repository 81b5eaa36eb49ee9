/*
 * The files that a compilation read, as a list of words: for each, the digest of its content in 16
 * hexadecimal digits, and then its path. The list also has the places where a header was looked for in vain,
 * since one that appears there would be taken in place of the one that was read.
 */
#ifndef WEFT_MODULE_DEPENDENCIES_H
#define WEFT_MODULE_DEPENDENCIES_H

#include "module/source.h"

#include <time.h>

/*
 * Makes the list from the rule that the compiler's -MD wrote, without the files below `work_folder`.
 * `is_reliable` becomes false if a file cannot be read, or has changed since the compiler was `started`.
 */
weft_status weft_dependencies_list(const weft_source *source, const char *rule, const char *work_folder,
                                   struct timespec started, weft_buffer *list, bool *is_reliable);

/* `changed` gets the path of the first file that is no longer as the list has it, or NULL. */
weft_status weft_dependencies_check(const weft_buffer *list, const char **changed);

#endif
