/* An OpenCL layer that logs each clBuildProgram and clCompileProgram. log.py reads what it writes.
 *
 * CL_LINT_RECORD names a folder. Each distinct source becomes a file there, named by its hash, and each
 * build appends one entry for each of its devices to the file `log`:
 *
 *     RS verdict NUL device NUL directory NUL options NUL source NUL {header's name NUL source NUL} LF
 *
 * An entry is one write() to a file that is opened for it alone. So threads and processes need no lock,
 * and a crash loses only the build in hand. Whatever fails here, the driver's answer goes back unchanged.
 */
#define _XOPEN_SOURCE 700

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The little that is needed of the OpenCL headers. */
typedef void *object;
typedef void (*function)(void);
typedef int32_t (*get_info)(object, uint32_t, size_t, void *, size_t *);
typedef int32_t (*get_build_info)(object, object, uint32_t, size_t, void *, size_t *);
typedef int32_t (*count_reference)(object);
typedef int32_t (*build_program)(object, uint32_t, const object *, const char *, function, void *);
typedef int32_t (*compile_program)(object, uint32_t, const object *, const char *, uint32_t, const object *,
                                   const char **, function, void *);

enum { /* places in the dispatch table */
    GET_DEVICE_INFO = 3,
    RETAIN_PROGRAM = 28,
    RELEASE_PROGRAM = 29,
    BUILD_PROGRAM = 30,
    GET_PROGRAM_INFO = 32,
    GET_PROGRAM_BUILD_INFO = 33,
    COMPILE_PROGRAM = 98,
    ENTRIES = 99
};

enum {
    CL_SUCCESS = 0,
    CL_BUILD_ERROR = -2,
    CL_BUILD_PROGRAM_FAILURE = -11,
    CL_COMPILE_PROGRAM_FAILURE = -15,
    CL_INVALID_VALUE = -30,
    CL_DEVICE_NAME = 0x102B,
    CL_PROGRAM_DEVICES = 0x1163,
    CL_PROGRAM_SOURCE = 0x1164,
    CL_PROGRAM_BUILD_STATUS = 0x1181,
    CL_LAYER_API_VERSION = 0x4240
};

enum { PATH_SIZE = 4096 };

struct call {
    object program;
    uint32_t device_count;
    const object *devices;
    const char *options;
    uint32_t header_count;
    const object *headers;
    const char **header_names;
};

static const function *next;
static function table[ENTRIES];
static char folder[PATH_SIZE - 64];

/* A property of an object, with a NUL after it, or NULL. The caller frees it. */
static void *property(int getter, object of, uint32_t name, size_t *size)
{
    get_info get = (get_info)next[getter];
    char *value = NULL;
    if (get(of, name, 0, NULL, size) == CL_SUCCESS)
        value = calloc(*size + 1, 1);
    if (value && *size && get(of, name, *size, value, NULL) != CL_SUCCESS) {
        free(value);
        return NULL;
    }
    return value;
}

static int write_file(const char *path, int flags, const char *data, size_t size)
{
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0600);
    if (file < 0)
        return 0;
    ssize_t written = write(file, data, size);
    close(file);
    return written == (ssize_t)size;
}

static void append_to_log(const char *entry, size_t size)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/log", folder);
    write_file(path, O_APPEND, entry, size);
}

static void put_field(FILE *entry, const char *text)
{
    fputs(text ? text : "", entry);
    fputc(0, entry);
}

/* Save a program's source, and put its file's name in the entry. A program from a binary has none. */
static void put_source(FILE *entry, object program)
{
    size_t size;
    char name[48] = "";
    char *source = property(GET_PROGRAM_INFO, program, CL_PROGRAM_SOURCE, &size);
    if (source && *source) {
        char path[PATH_SIZE], draft[PATH_SIZE];
        unsigned long long hash = 14695981039346656037ULL; /* FNV-1a */
        for (size = 0; source[size]; size++)
            hash = (hash ^ (unsigned char)source[size]) * 1099511628211ULL;
        snprintf(name, sizeof name, "%016llx-%zu", hash, size);
        snprintf(path, sizeof path, "%s/%s", folder, name);
        /* The address of a local variable tells this thread from the others. */
        snprintf(draft, sizeof draft, "%s/draft-%ld-%p", folder, (long)getpid(), (void *)&hash);
        if (access(path, F_OK) != 0 && write_file(draft, O_TRUNC, source, size))
            rename(draft, path);
    }
    put_field(entry, name);
    free(source);
}

static const char *verdict(object program, object device)
{
    int32_t status;
    get_build_info get = (get_build_info)next[GET_PROGRAM_BUILD_INFO];
    if (get(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL) != CL_SUCCESS)
        return "unknown";
    if (status == CL_SUCCESS)
        return "built";
    return status == CL_BUILD_ERROR ? "failed" : "unknown"; /* with a callback, it may still be at work */
}

static void log_build(const struct call *call, object device)
{
    char directory[PATH_SIZE], *text = NULL;
    size_t size, name_size;
    FILE *entry = open_memstream(&text, &size);
    if (!entry)
        return;
    char *name = property(GET_DEVICE_INFO, device, CL_DEVICE_NAME, &name_size);
    fputc('\036', entry);
    put_field(entry, verdict(call->program, device));
    put_field(entry, name);
    put_field(entry, getcwd(directory, sizeof directory));
    put_field(entry, call->options);
    put_source(entry, call->program);
    for (uint32_t at = 0; at < call->header_count; at++) {
        put_field(entry, call->header_names[at]);
        put_source(entry, call->headers[at]);
    }
    fputc('\n', entry);
    if (fclose(entry) == 0)
        append_to_log(text, size);
    free(text);
    free(name);
}

/* Any other result means that the call itself was wrong, and that nothing was compiled. */
static int has_compiled(int32_t result)
{
    return result == CL_SUCCESS || result == CL_BUILD_PROGRAM_FAILURE || result == CL_COMPILE_PROGRAM_FAILURE;
}

static void log_call(const struct call *call)
{
    int saved_errno = errno;
    size_t size = 0;
    object *all = NULL;
    if (!call->devices)
        all = property(GET_PROGRAM_INFO, call->program, CL_PROGRAM_DEVICES, &size);
    const object *devices = call->devices ? call->devices : all;
    size_t count = call->devices ? call->device_count : size / sizeof *all;
    for (size_t at = 0; devices && at < count; at++)
        log_build(call, devices[at]);
    free(all);
    errno = saved_errno;
}

/* A callback may release the program, which must outlive the questions about it. */
static int hold(object program, function callback)
{
    return callback && ((count_reference)next[RETAIN_PROGRAM])(program) == CL_SUCCESS;
}

static int32_t finish(const struct call *call, int32_t result, int is_held)
{
    if (has_compiled(result))
        log_call(call);
    if (is_held)
        ((count_reference)next[RELEASE_PROGRAM])(call->program);
    return result;
}

static int32_t build(object program, uint32_t device_count, const object *devices, const char *options,
                     function callback, void *data)
{
    struct call call = {program, device_count, devices, options, 0, NULL, NULL};
    int is_held = hold(program, callback);
    build_program real = (build_program)next[BUILD_PROGRAM];
    return finish(&call, real(program, device_count, devices, options, callback, data), is_held);
}

static int32_t compile(object program, uint32_t device_count, const object *devices, const char *options,
                       uint32_t header_count, const object *headers, const char **names, function callback,
                       void *data)
{
    struct call call = {program, device_count, devices, options, header_count, headers, names};
    int is_held = hold(program, callback);
    compile_program real = (compile_program)next[COMPILE_PROGRAM];
    int32_t result = real(program, device_count, devices, options, header_count, headers, names, callback, data);
    return finish(&call, result, is_held);
}

int32_t clGetLayerInfo(uint32_t name, size_t size, void *value, size_t *needed)
{
    const uint32_t version = 100;
    if (name != CL_LAYER_API_VERSION || (value && size < sizeof version))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, &version, sizeof version);
    if (needed)
        *needed = sizeof version;
    return CL_SUCCESS;
}

/* The loader passes over a null entry of the table, and over those past its end. */
int32_t clInitLayer(uint32_t count, const function *target, uint32_t *own_count, const function **own)
{
    const char *wanted = getenv("CL_LINT_RECORD");
    if (count < ENTRIES || !target || !own_count || !own || !wanted || strlen(wanted) >= sizeof folder)
        return CL_INVALID_VALUE;
    int saved_errno = errno;
    strcpy(folder, wanted);
    next = target;
    table[BUILD_PROGRAM] = (function)build;
    table[COMPILE_PROGRAM] = (function)compile;
    *own_count = ENTRIES;
    *own = table;
    append_to_log("", 0); /* an empty log tells that the loader has layers */
    errno = saved_errno;
    return CL_SUCCESS;
}

/* Some loaders reject a layer that lacks these two. */
int32_t clInitLayerWithProperties(uint32_t count, const function *target, uint32_t *own_count,
                                  const function **own, const void *properties)
{
    (void)properties;
    return clInitLayer(count, target, own_count, own);
}

int32_t clDeinitLayer(void)
{
    return CL_SUCCESS;
}
