package main

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware/serialport"
)

// serveBootloader answers as Optiboot does, in STK500, and returns its flash when the programmer leaves.
func serveBootloader(port io.ReadWriter) []byte {
	const inSync, ok = 0x14, 0x10
	flash, address := bytes.Repeat([]byte{0xff}, 32<<10), 0
	in := bufio.NewReader(port)
	read := func(n int) []byte {
		data := make([]byte, n)
		_, _ = io.ReadFull(in, data) // the next command fails too
		return data
	}
	for {
		command, err := in.ReadByte()
		if err != nil {
			return nil
		}
		args := read(map[byte]int{'A': 1, 'B': 20, 'E': 5, 'U': 2, 'V': 4, 'd': 3, 't': 3}[command])
		var answer []byte
		switch command {
		case 'A':
			answer = []byte{4}
		case 'V':
			answer = []byte{0}
		case 'u':
			answer = []byte{0x1e, 0x95, 0x0f}
		case 'U':
			address = 2 * (int(args[0]) | int(args[1])<<8)
		case 'd':
			copy(flash[address:], read(int(args[1])))
		case 't':
			answer = flash[address:][:args[1]]
		}
		read(1)
		if _, err := port.Write(append(append([]byte{inSync}, answer...), ok)); err != nil || command == 'Q' {
			return flash
		}
	}
}

func flashBoard(t *testing.T) (board *os.File, port string) {
	t.Helper()
	board, host, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { host.Close(); board.Close() })
	return board, host.Name()
}

func runFlash(t *testing.T, args ...string) (code int, said string) {
	var out strings.Builder
	code = execute(t.Context(), append([]string{"flash"}, args...), &out, &out)
	return code, out.String()
}

func TestFlashWritesTheImageThatItCanAlsoSave(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("avrdude"); err != nil {
		t.Skip("install avrdude")
	}
	written, saved := make(chan []byte, 2), filepath.Join(t.TempDir(), "image.hex")
	newBoard := func() string {
		board, port := flashBoard(t)
		go func() { written <- serveBootloader(board) }()
		return port
	}
	for _, args := range [][]string{{"--serial", newBoard()}, {"--output", saved}, {"--serial", newBoard(), "--image", saved}} {
		if code, said := runFlash(t, args...); code != 0 {
			t.Fatalf("%v: %s", args, said)
		}
	}
	text, err := os.ReadFile(saved)
	if err != nil {
		t.Fatal(err)
	}
	var program []byte
	for line := range strings.FieldsSeq(string(text)) {
		if program, err = hex.AppendDecode(program, []byte(line[9:len(line)-2])); err != nil {
			t.Fatal(err)
		}
	}
	for range cap(written) {
		if len(program) < 1000 || !bytes.HasPrefix(<-written, program) {
			t.Errorf("the board does not hold the %d bytes of the image", len(program))
		}
	}
}

func TestFlashLeavesAloneAPortThatIsUnnamedMissingOrInUse(t *testing.T) {
	t.Parallel()
	_, port := flashBoard(t)
	lock, err := serialport.Lock(port)
	if err != nil {
		t.Fatal(err)
	}
	defer lock.Close()
	for want, args := range map[string][]string{
		"give --serial":  nil,
		"does not exist": {"--serial", filepath.Join(t.TempDir(), "absent")},
		"no such file":   {"--serial", port, "--image", "absent.hex"},
		"is in use":      {"--serial", port},
	} {
		if code, said := runFlash(t, args...); code != exitFailed || !strings.Contains(said, want) {
			t.Errorf("%v: exit %d: %s", args, code, said)
		}
	}
}

func TestFlashReadsNoConfigThatIsNotNamed(t *testing.T) {
	t.Setenv(configs.PathVariable, filepath.Join(t.TempDir(), "absent.yaml"))
	if code, said := runFlash(t); code != exitFailed || !strings.Contains(said, "give --serial") {
		t.Errorf("exit %d: %s", code, said)
	}
}
