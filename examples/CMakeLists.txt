# The room that `./run demo` renders.
file(GLOB interior_sources CONFIGURE_DEPENDS interior/*.py)
add_custom_command(
  OUTPUT interior.glb
  COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/interior/room.py interior.glb
  DEPENDS ${interior_sources})
add_custom_target(example_interior DEPENDS interior.glb)
