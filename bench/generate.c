/* Writes the workloads as files, for other programs to be measured on. */
#include "support.h"
#include "workloads.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

int main(int count, char **arguments)
{
    double scale = count == 3 ? strtod(arguments[2], NULL) : 1;
    if (count < 2 || count > 3 || *arguments[1] == '-' || !(scale > 0 && scale <= 50))
        bench_fail("usage: generate FOLDER [SCALE], with a scale above 0 and at most 50");
    mkdir(arguments[1], 0777);
    for (workload which = 0; which < WORKLOAD_COUNT; which++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s.glb", arguments[1], workload_name(which));
        gp_bytes file = workload_generate(which, scale);
        bench_write_file(path, file.data, file.size);
        file.release(file.user, file.data);
        puts(path);
    }
    return 0;
}
