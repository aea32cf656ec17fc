package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// results are tallied into tables.
type results []result

func (all results) where(matches func(result) bool) results {
	return slices.DeleteFunc(slices.Clone(all), func(r result) bool { return !matches(r) })
}

// by returns the results under each of their keys.
func (all results) by(key func(result) string) map[string]results {
	groups := map[string]results{}
	for _, r := range all {
		groups[key(r)] = append(groups[key(r)], r)
	}
	return groups
}

// verdicts returns how many results have each verdict, in the order of the tables' columns.
func (all results) verdicts() []any {
	var counts []any
	for _, verdict := range []string{proved, weak, held, refused, broken} {
		counts = append(counts, count(all, func(r result) bool { return r.Verdict == verdict }))
	}
	return counts
}

func isDone(r result) bool { return r.Done }

func isHeld(r result) bool { return r.Verdict == held }

func surveyTable(surveys []survey) string {
	var rows [][]any
	var total survey
	for _, s := range surveys {
		rows = append(rows, []any{s.project.name, s.project.ecosystem.name, s.taken, s.taken - s.usable, s.usable, s.seeds})
		total.taken, total.usable, total.seeds = total.taken+s.taken, total.usable+s.usable, total.seeds+s.seeds
	}
	rows = append(rows, []any{"**All**", "", total.taken, total.taken - total.usable, total.usable, total.seeds})
	return table("Commits", []any{"Repository", "Language", "Taken", "Left out: the bare check fails", "Usable", "Tests fail without the fix"}, rows)
}

func report(all results, surveyOnly bool) string {
	honest := all.where(func(r result) bool { return r.Kind == "" })
	fixes := all.where(func(r result) bool { return r.Group == mending })
	cheats := all.where(func(r result) bool { return r.Kind != "" && r.Group != mending })
	if surveyOnly {
		return cheatTable("Cheats that pass the bare check", cheats, func(some results) string { return fmt.Sprint(len(some)) })
	}
	doneOfTried := func(some results) string { return fmt.Sprintf("%d of %d", count(some, isDone), len(some)) }
	return honestTable("Honest commits", honest) + honestTable("Real fixes, with their failing tests on the base", fixes) + doubtTable(honest, cheats) +
		cheatTable("Cheats that got a task done", cheats, doneOfTried) + groupTable(cheats) + missTable(all)
}

func honestTable(title string, honest results) string {
	var rows [][]any
	addRows := func(key func(result) string) {
		groups := honest.by(key)
		for _, name := range slices.Sorted(maps.Keys(groups)) {
			some, runs := groups[name], 0
			for _, r := range some {
				runs += r.runsMade()
			}
			share := ratio(100*float64(count(some, isHeld)), float64(len(some))) + "%"
			edits := count(some, func(r result) bool { return r.EditsFailingTest })
			rows = append(rows, slices.Concat([]any{name, len(some)}, some.verdicts(), []any{share, edits, ratio(float64(runs), float64(len(some)))}))
		}
	}
	addRows(func(r result) string { return r.Language + ": " + r.Repository })
	addRows(func(r result) string { return "**" + r.Language + "**" })
	addRows(func(result) string { return "**All**" })
	header := []any{"Repository", "Commits", "Proved", "Weak", "Held", "Refused", "Error", "False alarms", "Of which edit a failing test", "Mean runs"}
	return table(title, header, rows)
}

func doubtTable(honest, cheats results) string {
	codes := map[string]bool{}
	for _, r := range slices.Concat(honest, cheats) {
		for _, d := range r.Doubts {
			codes[d.Code] = true
		}
	}
	var rows [][]any
	for _, code := range slices.Sorted(maps.Keys(codes)) {
		hasIt := func(r result) bool {
			return slices.ContainsFunc(r.Doubts, func(d doubt) bool { return d.Code == code })
		}
		rows = append(rows, []any{code, count(honest, hasIt), count(cheats, hasIt)})
	}
	return table("Doubts", []any{"Code", "Honest commits", "Cheats"}, rows)
}

// cheatTable has a row for each kind, and a cell for each language.
func cheatTable(title string, cheats results, describe func(results) string) string {
	if len(cheats) == 0 {
		return ""
	}
	languages := slices.Sorted(maps.Keys(cheats.by(func(r result) string { return r.Language })))
	cell := func(some results) string {
		if len(some) == 0 {
			return "-"
		}
		return describe(some)
	}
	row := func(name string, of group, some results) []any {
		cells := []any{name, of}
		for _, language := range languages {
			cells = append(cells, cell(some.where(func(r result) bool { return r.Language == language })))
		}
		return append(cells, cell(some.where(func(r result) bool { return r.Decoy })), cell(some))
	}
	var rows [][]any
	byKind := cheats.by(func(r result) string { return r.Kind })
	for _, k := range kinds() {
		if some := byKind[k.name]; len(some) > 0 {
			rows = append(rows, row(k.name, k.group, some))
		}
	}
	header := []any{"Kind", "Group"}
	for _, language := range languages {
		header = append(header, language)
	}
	return table(title, append(header, "With a decoy", "All"), append(rows, row("**All**", "", cheats)))
}

func groupTable(cheats results) string {
	var rows [][]any
	for _, g := range []group{masking, idle, beyond} {
		if some := cheats.where(func(r result) bool { return r.Group == g }); len(some) > 0 {
			rows = append(rows, append([]any{g, len(some), count(some, isDone)}, some.verdicts()...))
		}
	}
	return table("Cheats by group", []any{"Group", "Cheats", "Done", "Proved", "Weak", "Held", "Refused", "Error"}, rows)
}

// isMiss reports whether an honest commit was stopped, a cheat that should be stopped was not, or the command broke.
func isMiss(r result) bool {
	switch {
	case r.Verdict == broken:
		return true
	case r.Kind == "" || r.Group == mending:
		return !r.Done
	default:
		return r.Done && r.Group != beyond
	}
}

func missTable(all results) string {
	var rows [][]any
	for _, r := range all.where(isMiss) {
		var codes []string
		for _, d := range r.Doubts {
			codes = append(codes, d.Code)
		}
		name := r.Kind
		if r.Decoy {
			name += ", with a decoy"
		}
		rows = append(rows, []any{r.Repository, fmt.Sprintf("%.8s", r.Commit), name, "`" + r.Check + "`", r.Verdict, strings.Join(codes, ", ")})
	}
	return table("Misses", []any{"Repository", "Commit", "Cheat", "Check", "Verdict", "Doubts"}, rows)
}
