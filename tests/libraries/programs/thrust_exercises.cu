// Small exercises of the kind that a course sets, written as students write them.
// nvcc: --extended-lambda
#include <iomanip>
#include <iostream>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/functional.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/remove.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>

using namespace std;
using namespace thrust::placeholders;

typedef thrust::device_vector<float> Floats;
typedef Floats::iterator FloatIterator;
typedef thrust::tuple<float, float, float> Point;
typedef thrust::zip_iterator<thrust::tuple<FloatIterator, FloatIterator, FloatIterator>> PointIterator;

template <class Vector> void print(const string &name, const Vector &v) {
    cout << name << ":";
    for (size_t i = 0; i < v.size(); i++)
        cout << setw(4) << v[i];
    cout << endl;
}

struct Rotate {
    __host__ __device__ Point operator()(const Point &p) {
        float x, y, z;
        thrust::tie(x, y, z) = p;
        return thrust::make_tuple(y, -x, z + 1);
    }
};

struct IsFar {
    template <typename Tuple> __host__ __device__ bool operator()(const Tuple &p) const {
        return fabsf(thrust::get<0>(p)) + fabsf(thrust::get<1>(p)) > 6;
    }
};

void points() {
    Floats x(6), y(6, 2), z(6);
    thrust::sequence(x.begin(), x.end(), 1.0f);
    PointIterator first = thrust::make_zip_iterator(thrust::make_tuple(x.begin(), y.begin(), z.begin()));
    thrust::transform(first, first + 6, first, Rotate());
    PointIterator last = thrust::remove_if(first, first + 6, IsFar());
    y.resize(thrust::get<1>(last.get_iterator_tuple()) - y.begin());
    print("near", y);
}

template <typename T> struct Extent : thrust::pair<T, T> {
    __host__ __device__ Extent(T low = 0, T high = 0) : thrust::pair<T, T>(low, high) {
    }
};

void statistics() {
    int marks[] = {71, 45, 90, 45, 62, 88, 90, 13};
    thrust::device_vector<int> d(marks, marks + 8);
    using Best = thrust::pair<int, int>;
    const int *raw = thrust::raw_pointer_cast(d.data());
    Best best = thrust::transform_reduce(
        thrust::make_counting_iterator(0), thrust::make_counting_iterator(8),
        [=] __host__ __device__(int i) { return thrust::make_pair(raw[i], -i); }, Best(0, 0), thrust::maximum<Best>());
    Extent<int> extent = thrust::transform_reduce(
        d.begin(), d.end(), [] __device__(int mark) -> Extent<int> { return {mark, mark}; }, Extent<int>(100, 0),
        [] __host__ __device__(Extent<int> a, Extent<int> b) {
            return Extent<int>(min(a.first, b.first), max(a.second, b.second));
        });
    cout << best.first << " at " << -best.second << ", from " << extent.first << " to " << extent.second << endl;
    cout << thrust::count_if(d.begin(), d.end(), _1 >= 50 && _1 < 90) << " passed" << endl;
    thrust::for_each(d.begin(), d.end(), _1 += 5);
    print("curved", d);
    thrust::device_vector<int>::iterator top = thrust::max_element(d.begin(), d.end());
    cout << *top << " at " << top - d.begin() << endl;
}

struct Student {
    int id;
    float mark;
};

__host__ __device__ bool operator<(const Student &a, const Student &b) {
    return a.mark < b.mark || (a.mark == b.mark && a.id < b.id);
}

ostream &operator<<(ostream &out, const Student &s) {
    return out << s.id << "=" << s.mark;
}

void records() {
    thrust::host_vector<Student> h;
    for (int i = 0; i < 5; i++)
        h.push_back({i, float(i * 7 % 5)});
    thrust::device_vector<Student> d = h;
    thrust::sort(d.begin(), d.end());
    print("by mark", d);
    for (auto student : d)
        cout << static_cast<Student>(student).id;
    cout << endl;
}

// A class that owns its vectors, and hands a kernel their pointers.
class Rod {
    Floats now, next;

  public:
    explicit Rod(size_t length) : now(length, 0.0f), next(length) {
        now[length / 2] = 64;
    }
    void step() {
        const float *in = now.data().get();
        int length = now.size();
        thrust::counting_iterator<int> cells(0);
        thrust::transform(thrust::device, cells, cells + length, next.begin(), [in, length] __device__(int i) {
            return i == 0 || i == length - 1 ? 0 : (in[i - 1] + 2 * in[i] + in[i + 1]) / 4;
        });
        now.swap(next);
    }
    const Floats &cells() const {
        return now;
    }
};

template <class Iterator> __global__ void add_index(Iterator items) {
    items[threadIdx.x] += threadIdx.x;
}

__global__ void negate_all(FloatIterator first, thrust::device_ptr<float> last) {
    for (; first != FloatIterator(last); ++first)
        *first = -*first;
}

void with_kernels() {
    Rod rod(7);
    rod.step();
    rod.step();
    Floats cells = rod.cells();
    add_index<<<1, 7>>>(cells.begin());
    negate_all<<<1, 1>>>(cells.begin(), cells.data() + 3);
    print("rod", cells);
}

int main() {
    points();
    statistics();
    records();
    with_kernels();
}
