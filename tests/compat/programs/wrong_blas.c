/* Routines that compute nothing and check nothing, for the testers to catch. */
double ddot_(void) { return 1; }
double cblas_ddot(void) { return 1; }
void dsymm_(void) {}
void cblas_dsymm(void) {}
