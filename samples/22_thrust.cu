// The sum, the scan and the histogram of earlier samples, with no kernel of our own: Thrust has them ready.
//
//     minicuc --extended-lambda samples/22_thrust.cu -o dice && ./dice
//
// Each algorithm takes a range as two iterators, whose type says whether it runs on the host or on the device.
#include <stdio.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

int main() {
    // Every way in which four dice can fall, as a number in base 6. The vector allocates, and frees at the end.
    const int dice = 4, throws = 6 * 6 * 6 * 6;
    thrust::device_vector<int> scores(throws);
    thrust::sequence(scores.begin(), scores.end());

    // The lambda becomes part of a kernel, with a thread for each throw.
    thrust::transform(scores.begin(), scores.end(), scores.begin(), [=] __device__(int digits) {
        int score = 0;
        for (int die = 0; die < dice; die++, digits /= 6)
            score += digits % 6 + 1;
        return score;
    });
    printf("the mean score is %g\n", thrust::reduce(scores.begin(), scores.end()) / double(throws));

    // A histogram with no atomics: bring equal scores together, and add a 1 for each. Those 1s take no memory.
    thrust::sort(scores.begin(), scores.end());
    thrust::device_vector<int> kinds(throws), counts(throws);
    auto ends = thrust::reduce_by_key(scores.begin(), scores.end(), thrust::constant_iterator<int>(1), kinds.begin(),
                                      counts.begin());
    thrust::inclusive_scan(counts.begin(), ends.second, counts.begin());

    // To read counts[i] here would be a copy from the device each time, so copy them all at once.
    thrust::host_vector<int> score(kinds.begin(), ends.first), at_most(counts.begin(), ends.second);
    for (size_t i = 0; i < score.size(); i += 5)
        printf("%4d throws score at most %d\n", at_most[i], score[i]);
}
