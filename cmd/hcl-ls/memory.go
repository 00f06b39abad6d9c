package main

import (
	"runtime/debug"
	"sync/atomic"
)

// ballast counts as a part of the heap, and takes no memory, since its pages are never touched.
var ballast atomic.Pointer[[]byte]

// limitGrowth lets the heap grow by percent between two collections, as if it had ballastBytes more.
// So collections are rare while the heap is small, and a large heap is not doubled. Only the first call counts.
func limitGrowth(percent, ballastBytes int) {
	if ballast.Load() == nil {
		ballast.Store(new(make([]byte, ballastBytes)))
		debug.SetGCPercent(percent)
	}
}
