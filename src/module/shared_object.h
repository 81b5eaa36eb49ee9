/* Loading shared objects, and listing what they export. Close a handle with dlclose. */
#ifndef WEFT_MODULE_SHARED_OBJECT_H
#define WEFT_MODULE_SHARED_OBJECT_H

#include "module/buffer.h"

/* Loads one from its bytes. `name` is for messages. */
weft_status weft_shared_object_load(const weft_buffer *bytes, const char *name, void **handle);

/* Loads a file as it is now, even if an earlier file of that name is still loaded. */
weft_status weft_shared_object_open(const char *path, void **handle);

/* Adds to `addresses` a pointer to each exported variable of at least `bytes` whose name ends in `suffix`. */
void weft_shared_object_list(void *handle, const char *suffix, size_t bytes, weft_buffer *addresses);

/* Whether `address` lies in the object. */
bool weft_shared_object_holds(void *handle, const void *address);

#endif
