# These need no files, codecs or GL, so they also run as wasm and on other processors.
glpick_add_tests()
