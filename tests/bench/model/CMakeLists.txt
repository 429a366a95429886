portolan_add_test(model model_test.cpp MAIN plain LINK portolan::model)
target_compile_options(model_test PRIVATE -O0)
