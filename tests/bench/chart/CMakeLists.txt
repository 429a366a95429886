portolan_add_test(chart chart_test.cpp MAIN plain LINK portolan::chart)
