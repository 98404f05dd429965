#include <glpick/base.h>

#define TEXT(number) #number
#define VERSION(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const char *gp_version(void)
{
    return VERSION(GP_VERSION_MAJOR, GP_VERSION_MINOR, GP_VERSION_PATCH);
}
