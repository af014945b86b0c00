package model

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func saved(t *testing.T) (m *Model, path string, text []byte) {
	fit, _, _ := fitted(t, 3)
	fit.Arm.Hides = Silhouette{CellMM: 2, Rows: []string{".#."}}
	path = filepath.Join(t.TempDir(), "calibration.json")
	if err := fit.Save(path); err != nil {
		t.Fatal(err)
	}
	text, _ = os.ReadFile(path)
	return &fit, path, text
}

func reload(t *testing.T, path string, text []byte) (*Model, error) {
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestFileSurvivesAWindowsEditor(t *testing.T) {
	want, path, text := saved(t)
	got, err := reload(t, path, append([]byte("\ufeff"), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))...))
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestDamagedFileNeverLoadsAsAnotherModel(t *testing.T) {
	want, path, text := saved(t)
	random := rand.New(rand.NewPCG(1, 0))
	for range 1000 {
		damaged := bytes.Clone(text)
		damaged[random.IntN(len(text))] = byte('0' + random.IntN(10))
		got, err := reload(t, path, damaged)
		if err == nil && !reflect.DeepEqual(got, want) || err != nil && !strings.Contains(err.Error(), "robothand calibrate") {
			t.Fatalf("got %+v, %v from:\n%s", got, err, damaged)
		}
	}
}

func TestMissingAndNewerFilesSayWhatToDo(t *testing.T) {
	_, path, text := saved(t)
	if _, err := Load(path + ".none"); !errors.Is(err, ErrMissing) {
		t.Errorf("a missing file gave %v", err)
	}
	if _, err := reload(t, path, bytes.Replace(text, []byte(`"version": 1`), []byte(`"version": 2`), 1)); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("a newer file gave %v", err)
	}
}
