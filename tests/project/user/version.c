#include <minicu.h>
#include <stdio.h>

int main(void) {
    MinicuContext *context = minicu_create();
    MinicuDevice *device;
    if (minicu_device_open(context, MINICU_DEVICE_CPU, 0, &device) != MINICU_OK)
        return 1;
    printf("%s on %s\n", minicu_version(), minicu_device_info(device)->id);
    minicu_destroy(context);
    return 0;
}
