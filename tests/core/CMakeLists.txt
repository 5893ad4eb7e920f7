find_package(hwy REQUIRED)

splatlight_test(core_test
  SOURCES guarantee_test.cc leaks_test.cc lights_test.cc materials_test.cc render_test.cc stage.cc
  LIBRARIES splatlight_core hwy::hwy)

# These know core only by scene descriptions and the pictures that come of them.
splatlight_test(pictures_test
  SOURCES accuracy_test.cc cameras_test.cc normal_maps_test.cc pictures.cc stage.cc textures_test.cc
  LIBRARIES splatlight_core)
