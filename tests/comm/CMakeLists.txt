add_subdirectory(core)
add_subdirectory(transport)
add_subdirectory(schedule)
add_subdirectory(window)
