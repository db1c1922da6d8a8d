// A library for the tests to load. With NEEDS_OTHER it depends on a build without.
#ifdef NEEDS_OTHER
int answer(void);
int relay(void) { return answer(); }
#else
int answer(void) { return 42; }
#endif
