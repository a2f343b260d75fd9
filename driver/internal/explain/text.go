package explain

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/futhgo/futhgo/ir/source"
)

// The summary shows only the dearest work and choices.
const mostWork, mostChoices = 6, 3

func sayCount(n float64) string { return humanize.Commaf(math.Round(n)) }

func sayBytes(n float64) string { return humanize.IBytes(uint64(min(n, math.MaxInt64))) }

func sayMany(n int64, noun string) string { return english.Plural(int(n), noun, noun+"s") }

func sayLaunches(launches, waits int64) string {
	text := english.Plural(int(launches), "launch", "launches")
	if waits > 0 {
		text += " and " + sayMany(waits, "wait") + " for the device"
	}
	return text
}

func sayTime(t time.Duration) string {
	if t == 0 {
		return ""
	}
	value, prefix := humanize.ComputeSI(t.Seconds())
	return fmt.Sprintf("%.3g %ss", min(value, 999), prefix)
}

func sayShare(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// Totals says what the whole call takes.
func (e *Explanation) Totals() string {
	if e.IsUnknown {
		return "What it takes cannot be told from sizes; `--input` measures a call."
	} else if e.Time > 0 {
		return fmt.Sprintf("Measured: %s, with %s.", sayTime(e.Time), sayLaunches(e.Launches, e.Waits))
	}
	return fmt.Sprintf("It will make %s. Shares of the time are estimates; `--input` measures them.", sayLaunches(e.Launches, e.Waits))
}

// Amount says how much of the time a finding accounts for.
func (f Finding) Amount() string {
	if f.Time > 0 {
		return fmt.Sprintf("%s, %s of the time", sayTime(f.Time), sayShare(f.Share))
	}
	return fmt.Sprintf("about %s of the time", sayShare(f.Share))
}

// Place names a line, and its file if that is not the program's own.
func (e *Explanation) Place(at source.Location) string {
	if at.File == e.Path || at.File == "" {
		return fmt.Sprint("line ", at.Line)
	}
	return fmt.Sprintf("%s:%d", at.File, at.Line)
}

const noFindings = "No finding: nothing that futhgo knows to be avoidable takes 5% of the time."

// Text is the summary or, with all, everything that is known.
func (e *Explanation) Text(all bool) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s\n%s\n", e.Path, e.Call, e.Totals())
	for _, remark := range e.Remarks {
		text.WriteString(remark + "\n")
	}
	for i, f := range e.Findings {
		fmt.Fprintf(&text, "\n%d. %s:%d: %s: %s\n", i+1, f.At.File, f.At.Line, f.Title, f.Amount())
		fmt.Fprintf(&text, "   | %.110s\n", e.Source(f.At))
		if f.From.Line > 0 {
			fmt.Fprintf(&text, "   Reached from %s.\n", e.Place(f.From))
		}
		fmt.Fprintf(&text, "   %s\n   Try: %s\n", f.Cause, f.Advice)
	}
	if len(e.Findings) == 0 && !e.IsUnknown {
		text.WriteString("\n" + noFindings + "\n")
	}
	work, choices := e.Work, e.Choices
	if !all {
		work, choices = first(work, mostWork), first(choices, mostChoices)
	}
	e.writeWork(&text, work)
	if len(choices) > 0 {
		text.WriteString("\nVersions:\n")
	}
	for _, choice := range choices {
		fmt.Fprintf(&text, "  %s: %s\n", e.Place(choice.At), choice.Text)
	}
	if all {
		e.writeFacts(&text)
	} else {
		text.WriteString("\n`--all` says what each line became, in every version.\n")
	}
	return text.String()
}

func first[T any](items []T, most int) []T { return items[:min(len(items), most)] }

func (e *Explanation) writeWork(text *strings.Builder, shown []Work) {
	if len(shown) == 0 {
		return
	}
	table := tabwriter.NewWriter(text, 0, 0, 2, ' ', tabwriter.DiscardEmptyColumns)
	heading := ""
	if e.Time > 0 {
		heading = "time"
	}
	_, _ = fmt.Fprintf(table, "\nWhat runs:\n  share\v%s\vlaunches\vat\vversion\vkernel\vdoes\n", heading) // a Builder never fails
	for _, w := range shown {
		_, _ = fmt.Fprintf(table, "  %s\v%s\v%s\v%s\v%s\v%s\v%s\n",
			sayShare(w.Share), sayTime(w.Time), humanize.Comma(w.Launches), e.Place(w.At), cmp.Or(w.Version, "-"), cmp.Or(w.Kernel, "-"), w.What)
	}
	_ = table.Flush()
	if more := len(e.Work) - len(shown); more > 0 {
		fmt.Fprintf(text, "  and %d more\n", more)
	}
}

func (e *Explanation) writeFacts(text *strings.Builder) {
	for _, file := range e.Files {
		for _, line := range file.Lines {
			if len(line.Facts) > 0 {
				fmt.Fprintf(text, "\n%s:%d: %.160s\n", file.Name, line.Number, strings.TrimSpace(line.Text))
			}
			for _, fact := range line.Facts {
				fmt.Fprintf(text, "  %-8s %-5s  %s\n", fact.Topic, fact.Version, fact.Text)
				if fact.Arena != nil {
					fact.Arena.writeTable(text)
				}
			}
		}
	}
}
