find_package(benchmark REQUIRED)
find_package(embree REQUIRED)

add_executable(rays_bench rays_bench.cc)
target_link_libraries(rays_bench PRIVATE splatlight_core splatlight_loading benchmark::benchmark embree)

add_executable(library_batch library_batch.cc)
target_link_libraries(library_batch PRIVATE splatlight_views)
