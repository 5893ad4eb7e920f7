# The target `tidy` runs clang-tidy on each source whose object file changed since it last passed.
find_program(CLANG_TIDY NAMES clang-tidy-16)

function(splatlight_tidy_folder folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  get_directory_property(binary_dir DIRECTORY ${folder} BINARY_DIR)
  foreach(target IN LISTS targets)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "^[a-z].*\\.cc$")
    foreach(source IN LISTS sources)
      set(object ${binary_dir}/CMakeFiles/${target}.dir/${source}.o)
      file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${folder}/${source})
      add_custom_command(
        OUTPUT tidy/${name}
        COMMAND ${CLANG_TIDY} --quiet -p ${PROJECT_BINARY_DIR} ${folder}/${source}
        COMMAND ${CMAKE_COMMAND} -E touch tidy/${name}
        DEPENDS ${object} ${PROJECT_SOURCE_DIR}/.clang-tidy
        COMMENT "Tidying ${name}")
      set_property(GLOBAL APPEND PROPERTY tidy_stamps tidy/${name})
    endforeach()
  endforeach()
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    splatlight_tidy_folder(${child})
  endforeach()
endfunction()

if(CLANG_TIDY AND CMAKE_GENERATOR STREQUAL "Ninja")
  splatlight_tidy_folder(${PROJECT_SOURCE_DIR})
  get_property(stamps GLOBAL PROPERTY tidy_stamps)
  add_custom_target(tidy DEPENDS ${stamps})
endif()
