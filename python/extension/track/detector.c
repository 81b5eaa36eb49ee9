/* Detectors, and the modules of hits. */
#include "capsules.h"

DEFINE_DESTRUCTOR(detector, weft_track_detector_destroy)

/* track_read_detector(path) */
static PyObject *read_detector(PyObject *module, PyObject *arguments) {
    (void)module;
    const char *path = NULL;
    if (!PyArg_ParseTuple(arguments, "y", &path))
        return NULL;
    weft_track_detector *detector = NULL;
    weft_status status = WEFT_OK;
    WITHOUT_GIL(status, weft_track_detector_read(path, &detector));
    return ENCLOSE(status, detector, NULL);
}

static PyObject *make_detector(PyObject *arguments,
                               weft_status (*make)(const weft_table *, weft_track_detector **)) {
    const weft_table *table = NULL;
    if (!PyArg_ParseTuple(arguments, "O&", read_table, &table))
        return NULL;
    weft_track_detector *detector = NULL;
    weft_status status = WEFT_OK;
    WITHOUT_GIL(status, make(table, &detector));
    return ENCLOSE(status, detector, NULL);
}

/* track_create_detector(modules) */
static PyObject *create_detector(PyObject *module, PyObject *arguments) {
    (void)module;
    return make_detector(arguments, weft_track_detector_create);
}

/* track_detector_from_hits(hits) */
static PyObject *detector_from_hits(PyObject *module, PyObject *arguments) {
    (void)module;
    return make_detector(arguments, weft_track_detector_from_hits);
}

/* track_digitise(detector, path) */
static PyObject *digitise(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *capsule = NULL;
    const char *path = NULL;
    weft_track_detector *detector =
        PyArg_ParseTuple(arguments, "Oy", &capsule, &path) ? PyCapsule_GetPointer(capsule, "detector") : NULL;
    return none_if(detector && succeeded(weft_track_detector_digitise(detector, path)));
}

/* The number of columns tells the three ways of naming a module apart. */
enum { BY_GEOMETRY_ID = 1, BY_THREE_IDS = 3, BY_LAYER_AND_POSITION = 5 };

/* Rows come in runs on one module, and a run takes one search. */
static weft_status find_by_ids(const weft_track_detector *detector, const Py_buffer *columns,
                               uint32_t *modules, size_t count) {
    const uint32_t *volumes = columns[0].buf, *layers = columns[1].buf, *ids = columns[2].buf;
    for (size_t i = 0; i < count; i++) {
        if (i && ids[i] == ids[i - 1] && layers[i] == layers[i - 1] && volumes[i] == volumes[i - 1])
            modules[i] = modules[i - 1];
        else
            WEFT_TRY(weft_track_detector_find_module(detector, volumes[i], layers[i], ids[i], &modules[i]));
    }
    return WEFT_OK;
}

static weft_status find_by_geometry_id(const weft_track_detector *detector, const Py_buffer *columns,
                                       uint32_t *modules, size_t count) {
    const uint64_t *ids = columns[0].buf;
    for (size_t i = 0; i < count; i++)
        WEFT_TRY(weft_track_detector_find_geometry_id(detector, ids[i], &modules[i]));
    return WEFT_OK;
}

static weft_status find_by_position(const weft_track_detector *detector, const Py_buffer *columns,
                                    uint32_t *modules, size_t count) {
    const uint32_t *volumes = columns[0].buf, *layers = columns[1].buf;
    const float *x = columns[2].buf, *y = columns[3].buf, *z = columns[4].buf;
    for (size_t i = 0; i < count; i++) {
        const weft_track_layer_hits_row hit = {volumes[i], layers[i], x[i], y[i], z[i]};
        WEFT_TRY(weft_track_detector_locate(detector, &hit, &modules[i]));
    }
    return WEFT_OK;
}

static bool find_all(const weft_track_detector *detector, const Py_buffer *columns, Py_ssize_t way,
                     const Py_buffer *modules) {
    const size_t count = (size_t)modules->len / sizeof(uint32_t);
    const size_t item_bytes = way == BY_GEOMETRY_ID ? sizeof(uint64_t) : sizeof(uint32_t);
    for (Py_ssize_t i = 0; i < way; i++)
        if ((size_t)columns[i].len != count * item_bytes)
            return refuse(PyExc_ValueError, "the columns that name the modules differ in length");
    weft_status status = WEFT_OK;
    WITHOUT_GIL(status,
                (way == BY_LAYER_AND_POSITION ? find_by_position
                 : way == BY_THREE_IDS        ? find_by_ids
                                              : find_by_geometry_id)(detector, columns, modules->buf, count));
    return succeeded(status);
}

/* track_find_modules(detector, modules, *columns) fills `modules`, an array of uint32. */
static PyObject *find_modules(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *capsule = NULL;
    Py_buffer modules, columns[BY_LAYER_AND_POSITION];
    if (!PyArg_ParseTuple(arguments, "Ow*y*|y*y*y*y*", &capsule, &modules, &columns[0], &columns[1],
                          &columns[2], &columns[3], &columns[4]))
        return NULL;
    const Py_ssize_t way = PyTuple_Size(arguments) - 2;
    const weft_track_detector *detector = PyCapsule_GetPointer(capsule, "detector");
    const bool is_done = detector && find_all(detector, columns, way, &modules);
    for (Py_ssize_t i = 0; i < way; i++)
        PyBuffer_Release(&columns[i]);
    PyBuffer_Release(&modules);
    return none_if(is_done);
}

PyMethodDef detector_functions[] = {{"track_read_detector", read_detector, METH_VARARGS, NULL},
                                    {"track_create_detector", create_detector, METH_VARARGS, NULL},
                                    {"track_detector_from_hits", detector_from_hits, METH_VARARGS, NULL},
                                    {"track_digitise", digitise, METH_VARARGS, NULL},
                                    {"track_find_modules", find_modules, METH_VARARGS, NULL},
                                    {0}};
