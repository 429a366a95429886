portolan_add_test(schedule check_test.cpp generate_test.cpp MAIN plain LINK portolan::schedule)
