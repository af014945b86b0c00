// Package probe is compiled into the campaign's own binary, and into no other.
// It takes orders on standard input, and reports on standard output.
package probe

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"
)

var (
	mu       sync.Mutex
	held     string
	released = make(chan struct{})
)

func init() {
	interceptClock()
	go func() {
		for orders := bufio.NewScanner(os.Stdin); orders.Scan(); {
			switch verb, argument, _ := strings.Cut(orders.Text(), " "); verb {
			case "hold":
				hold(argument)
			case "clock":
				offset, _ := time.ParseDuration(argument)
				setClock(offset)
				Say("clock", time.Now().Format(time.RFC3339))
			}
		}
	}()
}

// hold releases whatever waits, and names the step at which to wait next.
func hold(step string) {
	mu.Lock()
	defer mu.Unlock()
	close(released)
	held, released = step, make(chan struct{})
}

// At marks a step. If the campaign asked for it, its goroutine waits until it is released.
func At(step string) {
	mu.Lock()
	wanted, wait := held == step, released
	mu.Unlock()
	if wanted {
		Say("at", step)
		<-wait
	}
}

// Say tells the campaign of an event.
func Say(verb, argument string) { fmt.Println(verb, argument) }

// Broken reports whether the campaign wants this safeguard left out.
func Broken(safeguard string) bool { return os.Getenv("TORTURE_BREAK") == safeguard }
