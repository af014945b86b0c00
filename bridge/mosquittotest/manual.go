package mosquittotest

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"

	"github.com/robothand/robothand/action"
)

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

// RunManual runs the shell blocks of the Markdown page at path as one script,
// against this broker and the given rig. It returns what they printed, and the
// directory that they ran in.
func (s *Server) RunManual(path string, device action.Device) (output, dir string) {
	s.t.Helper()
	page, err := os.ReadFile(path)
	if err != nil {
		s.t.Fatal(err)
	}
	var script, complaints strings.Builder
	for _, block := range shellBlock.FindAllSubmatch(page, -1) {
		script.Write(block[1])
	}
	shell := exec.CommandContext(s.t.Context(), "sh", "-ec", script.String())
	shell.Dir, shell.Stderr = s.t.TempDir(), &complaints
	shell.Env = append(os.Environ(), fmt.Sprintf("MQTT=-h 127.0.0.1 -p %d", s.Port), "RIG=robothand/v1/"+device.String())
	printed, err := shell.Output()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s%s", path, err, printed, &complaints)
	}
	return string(printed), shell.Dir
}
