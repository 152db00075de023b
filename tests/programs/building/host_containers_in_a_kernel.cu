// A class may hold a container of the host's, and device code may do nothing with it.
// command: not minicuc $FILE -c
// expect-stderr: :15:
// expect-stderr: 'std::vector' is not supported in device code
// expect-stderr: :16:
// expect-stderr: 'std::string' is not supported in device code
#include <string>
#include <vector>

struct Mesh {
    std::vector<float> points;
};

__global__ void first(Mesh *mesh, float *out) {
    *out = mesh->points[0];
    std::string name = "mesh";
}
