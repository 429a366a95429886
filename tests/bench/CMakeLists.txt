add_subdirectory(timing)
