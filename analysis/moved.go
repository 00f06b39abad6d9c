package analysis

import (
	"fmt"
	"slices"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
)

// movedProblem compares a moved block with the other moves, and with what the instance still has.
func (in *Instance) movedProblem(n *config.Node) problem.Problem {
	from := addressIn(n, "from")
	to := addressIn(n, "to")
	if from == nil || to == nil || from.HasUnseenKey() || to.HasUnseenKey() {
		return problem.Problem{}
	}
	failure := func(argument, message string) problem.Problem {
		r := syntax.Argument(n.Block.Body, argument).Range()
		return problem.Problem{Code: problem.InvalidArgument, Severity: problem.Error, Range: r, Message: message}
	}
	move := compute.Move{From: in.Address.Join(from), To: in.Address.Join(to)}
	if slices.Equal(from, to) {
		return failure("to", "This moves "+from.String()+" to itself. Remove the block.")
	}
	for _, earlier := range in.allMoves() {
		sameFrom := slices.Equal(earlier.From, move.From)
		sameTo := slices.Equal(earlier.To, move.To)
		if sameFrom && sameTo {
			break
		}
		switch {
		case movesBlock(earlier) != movesBlock(move):
		case sameFrom:
			return failure("from", fmt.Sprintf("Another block moves %s to %s, and it can go to only one place.", earlier.From, earlier.To))
		case sameTo:
			const format = "Another block moves %s to %s, which can take only one object. If it had both names in turn, move the older to the newer."
			return failure("to", fmt.Sprintf(format, earlier.From, earlier.To))
		}
	}
	if leadsBack(move, in.allMoves()) {
		p := failure("to", "The moves from "+to.String()+" lead back to "+from.String()+". Remove the one that no longer applies.")
		p.Code = problem.Cycle
		return p
	}
	if in.stillHas(from, move) {
		return failure("from", from.String()+" is still declared, so it can't be moved.")
	}
	return problem.Problem{}
}

// stillHas reports whether the configuration certainly has what a move takes away. from is its address in this instance.
func (in *Instance) stillHas(from addrs.Address, move compute.Move) bool {
	instance := from
	if movesBlock(move) {
		if declared, _ := in.declarationAt(from); declared == nil {
			return false
		}
		// The block counts even with no instance, if its module has one.
		instance = from[:len(from)-1]
	}
	found, _ := in.presenceOf(instance)
	return found == present
}

// movesBlock reports whether a move takes all instances along. With a key on either side, it takes one:
//
//	from = aws_instance.web
//	to   = aws_instance.web[0]
func movesBlock(move compute.Move) bool {
	return move.From.Last().Key == addrs.Key{} && move.To.Last().Key == addrs.Key{}
}

// leadsBack reports whether a chain of moves, out of all, leads from first to itself.
func leadsBack(first compute.Move, all []compute.Move) bool {
	followed := make([]bool, len(all))
	for queue := []compute.Move{first}; len(queue) > 0; queue = queue[1:] {
		if continues(queue[0], first) {
			return true
		}
		for i, next := range all {
			if !followed[i] && continues(queue[0], next) {
				followed[i] = true
				queue = append(queue, next)
			}
		}
	}
	return false
}

// continues reports whether next takes an object from where move has put it.
func continues(move, next compute.Move) bool {
	last := len(move.To) - 1
	if len(next.From) != last+1 || next.From[last].Name != move.To[last].Name || !slices.Equal(next.From[:last], move.To[:last]) {
		return false
	}
	return movesBlock(move) || movesBlock(next) || next.From[last].Key == move.To[last].Key
}
