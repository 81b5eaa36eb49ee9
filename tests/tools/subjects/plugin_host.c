/* plugin_subject PLUGIN: on a thread that outlives it, loads, runs and unloads the plug-in three times. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

static void *run_plugin(void *path) {
    for (int round = 0; round < 3; round++) {
        void *plugin = dlopen(path, RTLD_NOW);
        bool (*launch_once)(void) = NULL;
        if (plugin)
            *(void **)&launch_once = dlsym(plugin, "launch_once");
        if (!launch_once || !launch_once())
            exit(EXIT_FAILURE);
        dlclose(plugin);
    }
    return NULL;
}

int main(int argc, char **argv) {
    pthread_t thread;
    return argc != 2 || pthread_create(&thread, NULL, run_plugin, argv[1]) != 0 ||
           pthread_join(thread, NULL) != 0;
}
