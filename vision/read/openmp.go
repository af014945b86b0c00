package read

/*
#cgo linux LDFLAGS: -ldl
#define _GNU_SOURCE
#include <dlfcn.h>

// Looked up by name, because Tesseract is also built without OpenMP.
static void without_openmp(void) {
	void (*set_levels)(int) = dlsym(RTLD_DEFAULT, "omp_set_max_active_levels");
	if (set_levels) set_levels(0);
}
*/
import "C"

import "runtime"

// singleThreaded runs work with OpenMP turned off. Tesseract asks it for four
// threads at each step of a line, which is many times slower than one.
// OMP_THREAD_LIMIT is read before main starts, and omp_set_num_threads is
// overruled; allowing no parallel level works, for the calling thread only.
func singleThreaded(work func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	C.without_openmp()
	work()
}
