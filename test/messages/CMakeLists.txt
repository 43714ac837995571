# Message packages that have no wheel, for the tests and the demo. tools/setup.sh copies this file, package.xml and one of
# the folders beside it together, and names the package. Two unrelated ones are named audio_common_msgs: ros_drivers has the
# fields of ros-drivers/audio_common, and typed_arrays those of mgonzs13/audio_common.
cmake_minimum_required(VERSION 3.16)
project(@PACKAGE@)

set(dependencies std_msgs geometry_msgs trajectory_msgs)
foreach(package ament_cmake rosidl_default_generators ${dependencies})
  find_package(${package} REQUIRED)
endforeach()

file(GLOB interfaces RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" msg/*.msg action/*.action)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES ${dependencies})
ament_package()
