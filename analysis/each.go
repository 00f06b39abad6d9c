package analysis

import "hcl-ls/internal/parallel"

// Each is [parallel.Each].
func Each[T any](items []T, work func(i int, item T) error) error { return parallel.Each(items, work) }
