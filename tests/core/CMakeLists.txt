find_package(hwy REQUIRED)

splatlight_test(core_test
  SOURCES guarantee_test.cc leaks_test.cc lights_test.cc materials_test.cc render_test.cc stage.cc
  LIBRARIES splatlight_core hwy::hwy)
