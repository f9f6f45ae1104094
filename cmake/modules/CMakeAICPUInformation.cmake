include("${CMAKE_CURRENT_LIST_DIR}/PyaclRules.cmake")
pyacl_set_rules(AICPU)
pyacl_set_compile_rule(AICPU "-x aicpu")
