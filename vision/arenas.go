package vision

/*
#include <malloc.h>

// glibc gives each thread an arena of its own, and goroutines wander over all
// threads, so each arena would come to hold 15 MB of freed pictures. This runs
// before Go starts any thread.
__attribute__((constructor)) static void share_one_arena(void) {
#ifdef M_ARENA_MAX
	mallopt(M_ARENA_MAX, 1);
#endif
}
*/
import "C"
