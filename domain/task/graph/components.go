package graph

import "slices"

// components numbers the nodes so that two share a number exactly when each can reach the other.
// It is Kosaraju's algorithm.
func components(nodes int, arcs []arc) []int {
	forward, backward := make([][]node, nodes), make([][]node, nodes)
	for _, a := range arcs {
		forward[a.from] = append(forward[a.from], a.to)
		backward[a.to] = append(backward[a.to], a.from)
	}

	var finished []node
	seen := make([]bool, nodes)
	for n := range nodes {
		visit(forward, seen, n, func(done node) { finished = append(finished, done) })
	}

	component := make([]int, nodes)
	clear(seen)
	for _, root := range slices.Backward(finished) {
		visit(backward, seen, root, func(member node) { component[member] = root })
	}
	return component
}

// visit calls done for each unseen node that n reaches, after the nodes that it reaches in turn.
func visit(neighbours [][]node, seen []bool, n node, done func(node)) {
	if seen[n] {
		return
	}
	seen[n] = true
	for _, next := range neighbours[n] {
		visit(neighbours, seen, next, done)
	}
	done(n)
}
