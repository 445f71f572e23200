/* A host for the tests: host MODE FILE OPTIONS... builds the file once with each set of options. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_context context;
static cl_device_id device;
static char text[1 << 16];

static cl_program from_source(const char *preamble, const char *source)
{
    const char *strings[] = {preamble, source};
    return clCreateProgramWithSource(context, 2, strings, NULL, NULL);
}

static void CL_CALLBACK notify(cl_program program, void *data)
{
    printf("notified\n");
}

static void *build(void *options)
{
    cl_program program = from_source("typedef float real;\n", text);
    printf("built: %d\n", clBuildProgram(program, 0, NULL, options, NULL, NULL));
    return program;
}

int main(int count, char **words)
{
    cl_platform_id platform;
    pthread_t threads[16];
    const char *mode = words[1];
    fread(text, 1, sizeof text - 1, fopen(words[2], "rb"));
    if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return 77;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    setvbuf(stdout, NULL, _IONBF, 0);

    if (!strcmp(mode, "threads")) {
        for (int at = 3; at < count; at++)
            pthread_create(&threads[at], NULL, build, words[at]);
        for (int at = 3; at < count; at++)
            pthread_join(threads[at], NULL);
    } else if (!strcmp(mode, "compile")) {
        cl_program header = from_source("typedef ", "int real;\n");
        const char *name = "made.h";
        cl_program program = from_source("#include \"made.h\"\n", text);
        printf("compiled: %d\n", clCompileProgram(program, 1, &device, words[3], 1, &header, &name, notify, NULL));
        printf("no program: %d\n", clBuildProgram(NULL, 0, NULL, NULL, NULL, NULL));
    } else {
        for (int at = 3; at < count; at++)
            build(words[at]);
    }
    if (!strcmp(mode, "crash"))
        raise(SIGKILL);
    return 0;
}
