extern "C" int ours_version() { return 7; }
