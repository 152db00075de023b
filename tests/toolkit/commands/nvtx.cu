// A program's marks for NVIDIA's profilers build, and their arguments are evaluated.
// program:
// expect-stdout: 2 names, 48 bytes
#include <nvtx3/nvToolsExtCudaRt.h>
#include <nvtx3/nvtx3.hpp>
#include <stdio.h>

int names;
const char *name() { return names++ ? "later" : "first"; }

int main() {
    NVTX3_FUNC_RANGE();
    nvtx3::scoped_range whole{name(), nvtx3::rgb{0, 127, 255}};
    nvtxEventAttributes_t event = {};
    event.version = NVTX_VERSION;
    event.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
    event.colorType = NVTX_COLOR_ARGB;
    event.message.ascii = "coloured";
    nvtxRangePushEx(&event);
    event.payload = nvtxEventAttributes_t::payload_t{7};
    event.message = nvtxMessageValue_t{"in a domain"};
    nvtxDomainMarkEx(nvtxDomainCreateW(L"wide"), &event);
    nvtxNameCudaStreamA(cudaStreamPerThread, name());
    nvtxRangePop();
    printf("%d names, %d bytes\n", names, event.size);
}
