find_package(benchmark REQUIRED)
find_package(embree REQUIRED)

add_executable(rays_bench rays_bench.cc)
target_link_libraries(rays_bench PRIVATE splatlight_core splatlight_loading benchmark::benchmark embree)
