/** Statuses and error messages. */
#ifndef WEFT_STATUS_H
#define WEFT_STATUS_H

#ifdef __cplusplus
#define WEFT_API extern "C" __attribute__((visibility("default")))
#else
#define WEFT_API extern __attribute__((visibility("default")))
#endif

/**
 * What every call that can fail returns. A call refused for its arguments or for lack of memory has changed
 * nothing. Later versions may add values.
 */
typedef enum weft_status {
    WEFT_OK = 0,
    WEFT_ERROR_ARGUMENT = 1,    /**< NULL, a senseless value, or objects that do not belong together */
    WEFT_ERROR_RANGE = 2,       /**< a size or an index that does not fit */
    WEFT_ERROR_MEMORY = 3,      /**< out of memory, or past a limit */
    WEFT_ERROR_UNAVAILABLE = 4, /**< the device or feature is not on this machine or in this build */
    WEFT_ERROR_STATE = 5,       /**< the object cannot do this now */
    WEFT_ERROR_DEVICE = 6,      /**< the driver or a kernel failed */
    WEFT_ERROR_TIMEOUT = 7,     /**< the time allowed for a wait ran out */
    WEFT_ERROR_OVERFLOW = 8,    /**< a table was asked to hold more than its capacity */
    WEFT_ERROR_SYSTEM = 9,      /**< the operating system refused something */
    WEFT_ERROR_COMPILE = 10,    /**< the text of a module has a mistake */
} weft_status;

/** The cause of the calling thread's latest failure. Never NULL; valid until that thread's next failure. */
WEFT_API const char *weft_error_message(void);

/**
 * For libraries built on Weft: sets the calling thread's message as printf would, and returns `status`. The
 * arguments may include weft_error_message(). A long message is cut short.
 */
WEFT_API weft_status weft_error_report(weft_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/** The status as it is spelled above, such as "WEFT_ERROR_RANGE". Never NULL. */
WEFT_API const char *weft_status_name(weft_status status);

/** Evaluates `call`, and returns its status from the enclosing function unless it is WEFT_OK. */
#define WEFT_TRY(call)                    \
    do {                                  \
        weft_status weft_tried_ = (call); \
        if (weft_tried_ != WEFT_OK)       \
            return weft_tried_;           \
    } while (0)

#endif
