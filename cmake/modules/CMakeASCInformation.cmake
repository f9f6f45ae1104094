include("${CMAKE_CURRENT_LIST_DIR}/PyaclRules.cmake")
pyacl_set_rules(ASC)
pyacl_apply_settings()
