tests_lab_unit_SOURCES += 
