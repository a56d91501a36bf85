cmake_minimum_required(VERSION 3.21)
project(disco NONE)

find_package(ament_cmake REQUIRED)
install(DIRECTORY ../../launch DESTINATION share/${PROJECT_NAME} PATTERN __pycache__ EXCLUDE)

if(NOT SKBUILD)  # pip installs the Python package and the command by itself
  find_package(ament_cmake_python REQUIRED)
  ament_python_install_package(${PROJECT_NAME})
  install(PROGRAMS scripts/disco DESTINATION bin)
endif()

ament_package()
