splatlight_test(client_test
  SOURCES files_test.cc pictures_test.cc views_test.cc
  LIBRARIES splatlight_cli)
