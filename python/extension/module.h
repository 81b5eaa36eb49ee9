#ifndef PYWEFT_MODULE_H
#define PYWEFT_MODULE_H

#include "extension.h"

/* Its Kernels and Schemas keep it alive, and queued work keeps those. */
typedef struct module_object {
    PyObject ob_base;
    weft_module *module;
} module_object;

#endif
