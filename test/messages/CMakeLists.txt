# Two unrelated ROS packages are named audio_common_msgs. This declares the fields of either, for the tests and the demo:
# -DFLAVOUR=ros_drivers (ros-drivers/audio_common) or -DFLAVOUR=typed_arrays (mgonzs13/audio_common).
cmake_minimum_required(VERSION 3.16)
project(audio_common_msgs)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(std_msgs REQUIRED)

set(root "${CMAKE_CURRENT_SOURCE_DIR}/${FLAVOUR}")
file(GLOB messages RELATIVE "${root}" "${root}/msg/*.msg")
list(TRANSFORM messages PREPEND "${root}:")
rosidl_generate_interfaces(${PROJECT_NAME} ${messages} DEPENDENCIES std_msgs)
ament_package()
