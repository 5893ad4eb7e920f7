# The server, its importer and the denoiser.
set(private_libraries lib/splatlight)
set_target_properties(splatlightd PROPERTIES INSTALL_RPATH $ORIGIN/../${private_libraries})
install(TARGETS splatlightd splatlight-import RUNTIME DESTINATION bin)

get_directory_property(importer_targets DIRECTORY ../importer BUILDSYSTEM_TARGETS)
foreach(target IN LISTS importer_targets)
  get_target_property(module_folder ${target} LIBRARY_OUTPUT_DIRECTORY)
  if(module_folder)
    file(RELATIVE_PATH module_folder ${PROJECT_BINARY_DIR} ${module_folder})
    install(TARGETS ${target} LIBRARY DESTINATION ${module_folder})
  endif()
endforeach()

install(FILES completion.sh DESTINATION share/bash-completion/completions RENAME splatlightd)
install(FILES splatlightd.service DESTINATION lib/systemd/system)

# Its core loads the CPU device from its own folder, so all of its libraries go together.
find_package(OpenImageDenoise QUIET)
if(OpenImageDenoise_FOUND)
  get_target_property(denoiser OpenImageDenoise LOCATION)
  cmake_path(GET denoiser PARENT_PATH denoiser_folder)
  file(GLOB denoiser_files ${denoiser_folder}/libOpenImageDenoise.so.*
    ${denoiser_folder}/libOpenImageDenoise_core.so.*
    ${denoiser_folder}/libOpenImageDenoise_device_cpu.so.*)
  install(FILES ${denoiser_files} DESTINATION ${private_libraries})
  file(GLOB denoiser_licences ${denoiser_folder}/../share/doc/OpenImageDenoise/*.txt
    ${denoiser_folder}/../doc/*.txt)
  install(FILES ${denoiser_licences} DESTINATION ${documents}/OpenImageDenoise)
endif()
