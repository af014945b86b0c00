package probe

/*
#include <stdatomic.h>
#include <stdint.h>
#include <time.h>

static _Atomic int64_t offset_s;

static int shifted_clock(clockid_t clock, struct timespec *now) {
	int failed = clock_gettime(clock, now);
	if (clock == CLOCK_REALTIME) {
		now->tv_sec += offset_s;
	}
	return failed;
}

static uintptr_t shifted_clock_address(void) { return (uintptr_t)shifted_clock; }

static void set_offset(int64_t seconds) { offset_s = seconds; }
*/
import "C"

import (
	"time"
	_ "unsafe" // for linkname
)

// The runtime reads both of its clocks through this pointer, on a C stack. So
// replacing it moves the wall clock of all Go code in this process, libraries
// included, and leaves the monotonic clock and the machine alone.
//
//go:linkname clockGettime runtime.vdsoClockgettimeSym
var clockGettime uintptr

func interceptClock() { clockGettime = uintptr(C.shifted_clock_address()) }

func setClock(offset time.Duration) { C.set_offset(C.int64_t(offset.Seconds())) }
