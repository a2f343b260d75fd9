package command

import (
	"fmt"
	"os"
	"strings"
	"time"
)

// A progressBar redraws one line of a terminal. Anywhere else it writes nothing.
type progressBar struct {
	terminal *os.File
	label    string
	drawn    time.Time
}

func newProgressBar(to *os.File, label string) *progressBar {
	if info, err := to.Stat(); err != nil || info.Mode()&os.ModeCharDevice == 0 || os.Getenv("TERM") == "dumb" {
		return &progressBar{}
	}
	return &progressBar{terminal: to, label: label}
}

// show draws seldom, so as not to disturb what is measured. The line stays under 80
// columns, since one that wraps cannot be redrawn.
func (b *progressBar) show(share float64, phase string) {
	if b.terminal == nil || time.Since(b.drawn) < 100*time.Millisecond {
		return
	}
	const width = 24
	filled := int(min(share, 1) * width)
	_, _ = fmt.Fprintf(b.terminal, "\r%.36s [%-*s] %s\x1b[K", b.label, width, strings.Repeat("=", filled), phase)
	b.drawn = time.Now()
}

func (b *progressBar) clear() {
	if b.terminal != nil {
		_, _ = b.terminal.WriteString("\r\x1b[K")
		b.drawn = time.Time{}
	}
}
