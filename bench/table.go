package main

import (
	"fmt"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

func printTable(title string, columns ...string) {
	fmt.Printf("\n### %s\n\n", title)
	printRow(columns...)
	fmt.Println(strings.Repeat("|---", len(columns)) + "|")
}

func printRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func count(n int) string { return message.NewPrinter(language.English).Sprint(n) }

func millis(d time.Duration) string {
	if d < 10*time.Millisecond {
		return fmt.Sprintf("%.1f", d.Seconds()*1000)
	}
	return count(int(d.Round(time.Millisecond).Milliseconds()))
}

func megabytes(size float64) string { return fmt.Sprintf("%.0f", size) }

// factor rounds down, so that a miss never reads as the goal.
func factor(ratio float64) string { return fmt.Sprintf("%.1f×", float64(int(ratio*10))/10) }

func ratio[T ~int | ~int64 | ~float64](theirs, ours T) float64 {
	return float64(theirs) / float64(ours)
}

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "**missed**"
}
