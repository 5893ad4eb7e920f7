cmake_minimum_required(VERSION 3.25)
project(RenderExample LANGUAGES CXX)

find_package(Splatlight REQUIRED)

add_executable(render render.cc)
target_link_libraries(render PRIVATE Splatlight::client)
