find_package(embree REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(hwy REQUIRED)
find_package(nanoflann REQUIRED)
find_package(TBB REQUIRED GLOBAL)
find_package(OpenImageDenoise 2.3 QUIET GLOBAL)

add_library(splatlight_core STATIC
  math/direction_table.cc
  base/parallel.cc
  math/sampler.cc
  scene/camera.cc
  scene/embree.cc
  scene/guide.cc
  scene/lights/environment.cc
  scene/lights/lamps.cc
  scene/lights/light_tree.cc
  scene/lights/panel.cc
  scene/materials/bsdf.cc
  scene/materials/coating.cc
  scene/materials/microfacet.cc
  scene/materials/surface.cc
  scene/materials/texture.cc
  scene/model.cc
  scene/scene.cc
  scene/shadow.cc
  scene/wavefront.cc
  splats/adjust.cc
  splats/cast.cc
  splats/consistency.cc
  splats/coverage.cc
  splats/export.cc
  splats/fit.cc
  splats/gather.cc
  splats/light.cc
  splats/locate.cc
  splats/probe.cc
  splats/simplify.cc
  splats/splat.cc
  splats/splat_light.cc
  splats/splat_tree.cc
  splats/survey.cc
  splats/trace.cc
  render/exposure.cc
  render/film.cc
  render/layers.cc
  render/need.cc
  render/picture.cc
  render/pilot.cc
  render/plan.cc
  render/render.cc
  render/sharing.cc
  render/splat_paths.cc
  render/tile.cc)
target_include_directories(splatlight_core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(splatlight_core
  PUBLIC glm::glm TBB::tbb
  PRIVATE embree fmt::fmt hwy::hwy nanoflann::nanoflann)
# Splat nodes are eight lanes wide, so these instruction sets would add nothing but build time.
target_compile_definitions(splatlight_core PRIVATE GLM_FORCE_INLINE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
# GCC's pairing of scalar operations stalls on three-float vectors.
target_compile_options(splatlight_core
  PUBLIC -fopenmp-simd PRIVATE -fno-math-errno -fno-trapping-math -fno-tree-slp-vectorize)
if(NOT SPLATLIGHT_SANITIZE)
  target_compile_options(splatlight_core PRIVATE $<$<CONFIG:Release>:-O2>)
endif()

if(OpenImageDenoise_FOUND)
  target_sources(splatlight_core PRIVATE render/denoiser.cc)
  target_link_libraries(splatlight_core PRIVATE OpenImageDenoise)
else()
  target_sources(splatlight_core PRIVATE render/no_denoiser.cc)
  if(NOT SPLATLIGHT_DENOISER_ADVISED)
    message(NOTICE "Building without Open Image Denoise, so clean pictures take 8 times the samples. "
      "To get it, install micromamba and use ./run again, or set OpenImageDenoise_ROOT.")
    set(SPLATLIGHT_DENOISER_ADVISED ON CACHE INTERNAL "")
  endif()
endif()
