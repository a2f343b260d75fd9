package wholefile

import (
	"context"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"
)

// HoldInterrupts puts off the signals that end a process, until release is called. The context
// ends when one has come, for work that would rather be undone than finished.
func HoldInterrupts() (interrupted context.Context, release func()) {
	signals := slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}, signal.Ignored) // as under nohup
	held := make(chan os.Signal, 1)
	signal.Notify(held, signals...)
	interrupted, stop := signal.NotifyContext(context.Background(), signals...)
	return interrupted, func() {
		stop()
		signal.Stop(held)
		select {
		case s := <-held:
			dieOf(s)
		default:
		}
	}
}

// dieOf ends the process by the signal itself, since only then does a shell stop its script.
func dieOf(s os.Signal) {
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(s) == nil {
		time.Sleep(time.Second)
	}
	os.Exit(128 + int(s.(syscall.Signal)))
}
