package outfile

import (
	"os"
	"path/filepath"
	"testing"

	"stepback/history"
)

func TestFolderReplacesOnlyWhatItWrote(t *testing.T) {
	dir := t.TempDir()
	folder, err := NewFolder(dir)
	if err != nil {
		t.Fatal(err)
	}
	var file Saved
	save := func(wantFiles int) {
		t.Helper()
		err := folder.Save(&history.Run{Machine: "orders", Name: "a", Events: []history.Event{{ID: 1, Type: history.ExecutionStarted}}}, &file)
		if all, _ := os.ReadDir(dir); err != nil || len(all) != wantFiles {
			t.Fatalf("the folder has %v, want %d files: %v", all, wantFiles, err)
		}
	}
	save(1)
	save(1)
	first := filepath.Join(dir, "orders.a.json")
	if err := os.WriteFile(first, []byte("mine"), Private); err != nil {
		t.Fatal(err)
	}
	save(2)
	save(2)
	if !Has(first, "mine") {
		t.Error("the user's file was replaced")
	}
}
