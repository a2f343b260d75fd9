package wholefile

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

// holdInterrupts puts off the signals that end a process, until release is called.
func holdInterrupts() (release func()) {
	held := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(held, s)
		}
	}
	return func() {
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
