/* <stddef.h> for OpenCL C, which has size_t, ptrdiff_t and NULL built in. */
#ifndef offsetof
#define offsetof(type, member) __builtin_offsetof(type, member)
#endif
