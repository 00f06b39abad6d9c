package compute

import (
	"slices"

	"hcl-ls/analysis/addrs"
)

// Move is a moved block, with full addresses.
type Move struct{ From, To addrs.Address }

// Moves are the moved blocks that bear on a module instance.
type Moves []Move

// maxMoves bounds a chain of moved blocks, which may be a circle.
const maxMoves = 64

// Earlier returns an address, and then all that the instance may have been moved from. Of those, the plan takes the first that exists.
func (moves Moves) Earlier(address addrs.Address) []addrs.Address {
	all := []addrs.Address{address}
	for i := 0; i < len(all) && i < maxMoves; i++ {
		for _, move := range moves {
			if earlier, ok := all[i].Moved(move.To, move.From); ok {
				all = append(all, earlier)
			}
		}
	}
	if len(address) == 0 || address.Last().IsCall() || moves.mention(address) {
		return all
	}
	// Terraform itself moves x to x[0] and back, when count comes or goes. It does so before any other move.
	switch address.Last().Key {
	case addrs.Key{}:
		return slices.Insert(all, 1, address.WithKey(addrs.IntKey(0)))
	case addrs.IntKey(0):
		return slices.Insert(all, 1, address.WithKey(addrs.Key{}))
	}
	return all
}

// mention reports whether a move names the resource of an instance.
func (moves Moves) mention(instance addrs.Address) bool {
	block := instance.WithKey(addrs.Key{})
	return slices.ContainsFunc(moves, func(move Move) bool {
		return slices.Equal(move.From.WithKey(addrs.Key{}), block) || slices.Equal(move.To.WithKey(addrs.Key{}), block)
	})
}

// Later returns where the moves take an instance that exists, if nothing is in their way.
func (moves Moves) Later(address addrs.Address) addrs.Address {
	for range maxMoves {
		i := slices.IndexFunc(moves, func(move Move) bool {
			_, applies := address.Moved(move.From, move.To)
			return applies
		})
		if i < 0 {
			break
		}
		address, _ = address.Moved(moves[i].From, moves[i].To)
	}
	return address
}
