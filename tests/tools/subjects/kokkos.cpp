// An ordinary Kokkos program, which knows nothing of Weft.
#include <Kokkos_Core.hpp>

int main(int argc, char **argv) {
    const int count = 1 << 18;
    Kokkos::ScopeGuard kokkos(argc, argv);
    Kokkos::View<double *> values("values", count), copy("copy", count);
    double sum = 0;
    Kokkos::Profiling::pushRegion("solve");
    for (int round = 0; round < 3; round++)
        Kokkos::parallel_for(
            "fill", count, KOKKOS_LAMBDA(int i) { values(i) = 1; });
    Kokkos::deep_copy(copy, values);
    Kokkos::parallel_reduce(
        "sum", count, KOKKOS_LAMBDA(int i, double &part) { part += copy(i); }, sum);
    Kokkos::Profiling::popRegion();
    return sum == count ? 0 : 1;
}
