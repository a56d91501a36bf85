# What pip builds: our interfaces, the stand-ins and the launch files. colcon ignores this folder.
cmake_minimum_required(VERSION 3.21)
project(disco_wheel C CXX)

# ROS's CMake files live in pip's isolated build environment, which only Python can locate.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
execute_process(
  COMMAND ${Python3_EXECUTABLE} -c
    "import ament_package, pathlib; print(pathlib.Path(ament_package.__file__).parents[4], end='')"
  OUTPUT_VARIABLE ros_prefix
  COMMAND_ERROR_IS_FATAL ANY)
list(PREPEND CMAKE_PREFIX_PATH ${ros_prefix})
set(ENV{AMENT_PREFIX_PATH} ${ros_prefix})

set(BUILD_TESTING OFF)
set(PYTHON_INSTALL_DIR ${SKBUILD_PLATLIB_DIR})
set(CMAKE_PROJECT_INCLUDE ${CMAKE_CURRENT_LIST_DIR}/fix_wheels.cmake)

add_subdirectory(../src/disco_interfaces disco_interfaces)
add_subdirectory(standins/control_msgs)
add_subdirectory(standins/nav2_msgs)
add_subdirectory(standins/tf2_msgs)
add_subdirectory(../src/disco disco)
