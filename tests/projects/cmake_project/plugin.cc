#error "only CANN can compile a plugin"
