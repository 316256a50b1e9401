int store_version(void) { return 1; }
