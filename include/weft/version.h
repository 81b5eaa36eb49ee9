/** The version, as a number that grows: a million times the major, a thousand times the minor, and the patch.
 */
#ifndef WEFT_VERSION_H
#define WEFT_VERSION_H

#include "status.h"

#include <stdint.h>

/** That of these headers. */
#define WEFT_VERSION 2000

/** That of the library in use, which may be later. */
WEFT_API uint32_t weft_version(void);

#endif
