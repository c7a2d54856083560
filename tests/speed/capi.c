/* The rows of tests/src/bin/api_speed.rs through CPython's C API, with interned names.
 * compare.py builds this as an extension module. Each function returns the seconds that its loop took. */

#include <Python.h>
#include <time.h>

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

/* Defines NAME(count, a, b, c), which evaluates OPERATION to a new reference `count` times. */
#define LOOP(NAME, OPERATION)                                            \
    static PyObject *NAME(PyObject *module, PyObject *arguments)         \
    {                                                                    \
        Py_ssize_t count;                                                \
        PyObject *a, *b = NULL, *c = NULL;                               \
        if (!PyArg_ParseTuple(arguments, "nO|OO", &count, &a, &b, &c))   \
            return NULL;                                                 \
        double start = now();                                            \
        while (count--) {                                                \
            PyObject *result = OPERATION;                                \
            if (!result)                                                 \
                return NULL;                                             \
            Py_DECREF(result);                                           \
        }                                                                \
        return PyFloat_FromDouble(now() - start);                        \
    }

LOOP(get, PyObject_GetAttr(a, b))
LOOP(set, PyObject_SetAttr(a, b, c) ? NULL : Py_None)
LOOP(call, PyObject_Vectorcall(a, &PyTuple_GET_ITEM(b, 0), PyTuple_GET_SIZE(b), NULL))
LOOP(call_method, PyObject_CallMethodNoArgs(a, b))
LOOP(multiply, PyNumber_Multiply(a, b))

static PyObject *poke(PyObject *self, PyObject *unused)
{
    Py_RETURN_NONE;
}

static PyMethodDef device_methods[] = {{"poke", poke, METH_NOARGS}, {NULL}};
static PyType_Slot device_slots[] = {{Py_tp_methods, device_methods}, {0}};
static PyType_Spec device = {"capi.Device", sizeof(PyObject), 0, Py_TPFLAGS_DEFAULT, device_slots};

#define FUNCTION(NAME) {#NAME, NAME, METH_VARARGS}
static PyMethodDef functions[] = {
    FUNCTION(get), FUNCTION(set), FUNCTION(call), FUNCTION(call_method), FUNCTION(multiply), {NULL},
};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "capi", NULL, -1, functions};

PyMODINIT_FUNC PyInit_capi(void)
{
    PyObject *module = PyModule_Create(&definition);
    return module && PyModule_Add(module, "Device", PyType_FromSpec(&device)) == 0 ? module : NULL;
}
