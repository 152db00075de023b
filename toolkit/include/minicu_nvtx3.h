/* <nvtx3/nvtx3.hpp>: the ranges and marks of NVTX's C++ form. Like those of nvToolsExt.h, they do nothing. */
#ifndef MINICU_NVTX3_H
#define MINICU_NVTX3_H

#include "nvToolsExt.h"

#include <string>

namespace nvtx3 {

// Its user-provided constructor and destructor keep a variable of such a type from being called unused.
template <int Kind> struct ignored {
    template <class... Values> explicit ignored(const Values &...) {
    }
    ~ignored() {
    }
};

using rgb = ignored<0>;
using argb = ignored<1>;
using color = ignored<2>;
using category = ignored<3>;
using payload = ignored<4>;
using message = ignored<5>;
using event_attributes = ignored<6>;
using scoped_range = ignored<7>;
using unique_range = ignored<8>;
template <class Domain> using scoped_range_in = scoped_range;

template <class... Values> void mark(const Values &...) {
}

} // namespace nvtx3

#define NVTX3_FUNC_RANGE()
#define NVTX3_FUNC_RANGE_IN(Domain)

#endif
