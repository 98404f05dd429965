add_subdirectory(../common common)
