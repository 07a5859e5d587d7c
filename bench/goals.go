package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

func printGoals(outcomes []outcome, other overheads) {
	printTable("Goals", "Figure", "Nulab's", "Ours", "Result", "Goal", "")
	lessBy := func(name, theirs, ours string, result, goal float64) {
		printRow(name, theirs, ours, factor(result), fmt.Sprintf("%g×", goal), verdict(result >= goal))
	}
	fewerTokens := func(name string, theirs, ours int, goal float64) {
		lessBy(name, count(theirs), count(ours), ratio(theirs, ours), goal)
	}

	theirCalls := mapped(outcomes, func(o outcome) int { return o.nulab.calls })
	ourCalls := slices.Max(mapped(outcomes, func(o outcome) int { return o.desktop.calls }))
	printRow("Calls per job", fmt.Sprint(slices.Min(theirCalls), " to ", slices.Max(theirCalls)), count(ourCalls), "", "1", verdict(ourCalls == 1))

	var theirTokens, ourTokens int
	for _, o := range outcomes[:coreJobs] {
		fewerTokens("Result tokens: "+strings.ToLower(o.name), o.nulab.tokens, o.desktop.tokens, 3)
		theirTokens, ourTokens = theirTokens+o.nulab.tokens, ourTokens+o.desktop.tokens
	}
	fewerTokens("Result tokens: those five", theirTokens, ourTokens, 8)
	printRow("Result tokens: 50 default rows, in Japanese", "", count(other.fiftyRows), "", "2,000", verdict(other.fiftyRows <= 2000))
	toolList := func(name string, tokens, most int) {
		printRow(name, count(other.theirList), count(tokens), factor(ratio(other.theirList, tokens)), count(most), verdict(tokens <= most))
	}
	toolList("Tool list tokens, default", other.readList, 3200)
	toolList("Tool list tokens, everything on", other.fullList, 6000)

	theirSpawn := medianOf(outcomes, func(o outcome) time.Duration { return o.nulab.spawn })
	desktopSpawn := medianOf(outcomes, func(o outcome) time.Duration { return o.desktop.spawn })
	headlessSpawn := medianOf(outcomes, func(o outcome) time.Duration { return o.headless.spawn })
	lessBy("Spawn to tool list, ms", millis(theirSpawn), millis(desktopSpawn), ratio(theirSpawn, desktopSpawn), 20)
	printRow("The same, headless", millis(theirSpawn), millis(headlessSpawn), factor(ratio(theirSpawn, headlessSpawn)), "", "")

	theirMemory := medianOf(outcomes, func(o outcome) float64 { return o.nulab.residentMB })
	desktopMemory := medianOf(outcomes, func(o outcome) float64 { return o.desktop.residentMB })
	headlessMemory := medianOf(outcomes, func(o outcome) float64 { return o.headless.residentMB })
	lessBy("Resident after the median job, MB", megabytes(theirMemory), megabytes(desktopMemory), ratio(theirMemory, desktopMemory), 2.2)
	lessBy("The same, headless", megabytes(theirMemory), megabytes(headlessMemory), ratio(theirMemory, headlessMemory), 4)
	theirOwn := medianOf(outcomes, func(o outcome) float64 { return o.nulab.unsharedMB })
	ourOwn := medianOf(outcomes, func(o outcome) float64 { return o.desktop.unsharedMB })
	printRow("Of that, not shared between processes (desktop)", megabytes(theirOwn), megabytes(ourOwn), factor(ratio(theirOwn, ourOwn)), "", "")

	reads := slices.DeleteFunc(slices.Clone(outcomes), func(o outcome) bool { return o.writes })
	everyRead := func(name string, holds func(outcome) bool) {
		failing := slices.DeleteFunc(slices.Clone(reads), holds)
		printRow(name, "", fmt.Sprint(len(reads)-len(failing), " of ", len(reads)), "", "all", verdict(len(failing) == 0))
	}
	everyRead("Read jobs no slower cold", func(o outcome) bool { return o.desktop.cold <= o.nulab.cold })
	everyRead("Read jobs in one round trip warm", func(o outcome) bool { return o.desktop.warm < 2*networkDelay })

	under := func(name string, took, goal time.Duration) {
		printRow(name, "", millis(took), "", fmt.Sprint("under ", goal.Milliseconds()), verdict(took < goal))
	}
	under("Own time for one issue, ms", other.oneIssue, 2*time.Millisecond)
	under("Own time for 100 issues, ms", other.hundredIssues, 10*time.Millisecond)
}

func printJobs(outcomes []outcome) {
	printTable("Jobs: Nulab's / ours", "Job", "Calls", "Turns", "Requests", "Result tokens", "Fewer by", "Cold, ms", "Warm, ms", "Resident MB (headless)")
	for _, o := range outcomes {
		both := func(show func(figures) string) string { return show(o.nulab) + " / " + show(o.desktop) }
		printRow(o.name,
			both(func(f figures) string { return count(f.calls) }),
			both(func(f figures) string { return count(f.turns) }),
			both(func(f figures) string { return count(f.requests) }),
			both(func(f figures) string { return count(f.tokens) }),
			factor(ratio(o.nulab.tokens, o.desktop.tokens)),
			both(func(f figures) string { return millis(f.cold) }),
			both(func(f figures) string { return millis(f.warm) }),
			both(func(f figures) string { return megabytes(f.residentMB) })+" ("+megabytes(o.headless.residentMB)+")")
	}
}
