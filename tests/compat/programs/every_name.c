/* Calls each function that follows the library's path, in a child, and prints how that ended. */
#define _POSIX_C_SOURCE 200809L
#include <dlfcn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

typedef void Function(void *, void *, void *, void *, void *, void *, void *, void *, void *,
                      void *, void *, void *, void *, void *);

int main(int argc, char **argv) {
    void *library = dlopen(argv[1], RTLD_NOW);
    static double z[8];
    for (int i = 2; i < argc; i++) {
        Function *function;
        *(void **)&function = dlsym(library, argv[i]);
        if (fork() == 0) function(z, z, z, z, z, z, z, z, z, z, z, z, z, z), _exit(0);
        int status;
        wait(&status);
        dprintf(STDOUT_FILENO, "%s %d\n", argv[i], WIFEXITED(status) ? WEXITSTATUS(status) : -1);
    }
}
