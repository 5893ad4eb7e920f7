# find_package(Splatlight) gives the target Splatlight::client.
include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(ICU COMPONENTS uc)
find_dependency(OpenSSL)
find_dependency(PkgConfig)
find_dependency(Protobuf)
pkg_check_modules(GRPC REQUIRED IMPORTED_TARGET grpc++)

include(${CMAKE_CURRENT_LIST_DIR}/SplatlightTargets.cmake)
