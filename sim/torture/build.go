package torture

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// The safeguards that Options.Break can leave out.
const (
	Deduplication = "deduplication"
	JournalWrite  = "journal"
)

// patch is a statement to put first in a method of the product.
type patch struct{ folder, receiver, method, statement string }

const timeHoming = `probe.Say("homing", ""); defer probe.Say("homed", "")`

var patches = []patch{
	{"ledger", "batch", "address", `probe.At("admitted")`},
	{"ledger", "batch", "dispatch", `probe.Say("dispatch", e.IdempotencyKey); probe.At("receipt_stored"); defer probe.At("answered")`},
	{"controller", "Controller", "act", `probe.At("received"); defer probe.At("outcome_journalled")`},
	{"controller", "Controller", "begin", `probe.At("travelling"); defer probe.At("begun")`},
	{"controller", "Controller", "begin", `if stroke.To != nil || stroke.Presses > 1 || stroke.Hold.Milliseconds() >= 300 { defer probe.At("mid_gesture") }`},
	{"controller", "Controller", "judge", `probe.At("lifted"); defer probe.At("judged")`},
	{"bridge", "LedgerEnd", "Acknowledge", `probe.At("outcome_stored")`},
	{"firmware/native", "Board", "findHome", timeHoming},
	{"firmware/grbl", "Board", "home", timeHoming},
	{"ledger", "Ledger", "Act", `if probe.Broken("` + Deduplication + `") { if used, _ := l.store.entry(request.device(), request.Key); used != nil { request.Key = "" } }`},
	{"controller/journal", "Journal", "Begin", `if probe.Broken("` + JournalWrite + `") { return nil }`},
}

// Build makes the campaign's binary in dir: the module at root, with the
// patches laid over it. No file of the module changes.
func Build(root, dir string) (binary string, err error) {
	if root, err = filepath.Abs(root); err != nil {
		return "", err
	}
	sources := map[string][]byte{}
	for _, p := range patches {
		if err := p.apply(root, sources); err != nil {
			return "", err
		}
	}
	replace := map[string]string{}
	for path, source := range sources {
		replace[path] = filepath.Join(dir, fmt.Sprintf("patched%d.go", len(replace)))
		if err := os.WriteFile(replace[path], source, 0o600); err != nil {
			return "", err
		}
	}
	overlay, binary := filepath.Join(dir, "overlay.json"), filepath.Join(dir, "robothand-torture")
	if err := writeJSON(overlay, map[string]any{"Replace": replace}); err != nil {
		return "", err
	}
	build := exec.Command("go", "build", "-overlay", overlay, "-ldflags=-checklinkname=0 -w", "-o", binary, "./cmd/robothand")
	build.Dir = root
	if said, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the campaign's binary: %w\n%s", err, said)
	}
	return binary, nil
}

// apply adds no lines, so a stack trace still matches the module's source.
func (p patch) apply(root string, sources map[string][]byte) error {
	const importProbe = `; import "github.com/robothand/robothand/sim/torture/probe"`
	paths, err := filepath.Glob(filepath.Join(root, p.folder, "*.go"))
	if err != nil {
		return err
	}
	for _, path := range paths {
		source, patched := sources[path]
		if !patched {
			if source, err = os.ReadFile(path); err != nil {
				return err
			}
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		if at := slices.IndexFunc(file.Decls, p.names); at >= 0 {
			body := file.Decls[at].(*ast.FuncDecl).Body.Lbrace + 1
			source = slices.Insert(source, int(body-file.FileStart), []byte(p.statement+";")...)
			if !patched {
				source = slices.Insert(source, int(file.Name.End()-file.FileStart), []byte(importProbe)...)
			}
			sources[path] = source
			return nil
		}
	}
	return fmt.Errorf("%s has no method %s.%s; bring the patches in sim/torture/build.go up to date", p.folder, p.receiver, p.method)
}

func (p patch) names(declared ast.Decl) bool {
	method, ok := declared.(*ast.FuncDecl)
	if !ok || method.Recv == nil || method.Name.Name != p.method {
		return false
	}
	pointer, ok := method.Recv.List[0].Type.(*ast.StarExpr)
	return ok && fmt.Sprint(pointer.X) == p.receiver
}

func writeJSON(path string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}
