package s3

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func put(s *Store, bucket, key, content string) error {
	object, err := s.Create(bucket, key)
	if err != nil {
		return err
	}
	if _, err := io.WriteString(object, content); err != nil {
		return err
	}
	return object.Close()
}

func TestWhatIsWrittenCanBeReadAndListed(t *testing.T) {
	for name, store := range map[string]*Store{"folder": Dir(t.TempDir()), "memory": storeOf()} {
		for _, content := range []string{"[1,2,3]", "[4]"} {
			if err := put(store, "new", "runs//1/out.json", content); err != nil {
				t.Fatal(err)
			}
		}
		flatten := Request{List: true, Bucket: "new", Prefix: "runs/1/", Transformation: "LOAD_AND_FLATTEN", InputType: "JSON"}
		if got := outcome(store, flatten); got != "4" {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestAMissingObjectNamesItsFile(t *testing.T) {
	dir := t.TempDir()
	if err := put(Dir(dir), "b", "d/k", ""); err != nil {
		t.Fatal(err)
	}
	for at, want := range map[location]string{{"b", "none"}: "NoSuchKey", {"none", "k"}: "NoSuchBucket", {"b", "d"}: "not an object"} {
		got := outcome(Dir(dir), Request{Bucket: at.bucket, Key: at.key, InputType: "JSON"})
		if !strings.Contains(got, want) || !strings.Contains(got, filepath.Join(dir, at.bucket, at.key)) {
			t.Errorf("%v: got %s", at, got)
		}
	}
	if got := outcome(Dir(dir), Request{List: true, Bucket: "none"}); !strings.Contains(got, "NoSuchBucket") {
		t.Errorf("got %s", got)
	}
}

func TestNothingLeadsOutsideTheFolder(t *testing.T) {
	outside := t.TempDir()
	dir, private := filepath.Join(outside, "s3"), filepath.Join(outside, "private")
	for _, err := range []error{
		os.MkdirAll(filepath.Join(dir, "b"), 0o777),
		os.WriteFile(private, []byte("[42]"), 0o666),
		os.Symlink(private, filepath.Join(dir, "b", "file")),
		os.Symlink("../..", filepath.Join(dir, "b", "up")),
		os.Symlink("..", filepath.Join(dir, "linked")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	store := Dir(dir)
	for _, at := range []location{
		{"..", "private"}, {"b", "../../private"}, {"b/../..", "private"}, {"", private}, {"b", "file"}, {"b", "up/private"}, {"linked", "private"},
	} {
		if got := outcome(store, Request{Bucket: at.bucket, Key: at.key, InputType: "JSON"}); !strings.HasPrefix(got, "s3://") {
			t.Errorf("%v reads %s", at, got)
		}
		if got := outcome(store, Request{List: true, Bucket: at.bucket, Prefix: at.key}); strings.Contains(got, "Etag") {
			t.Errorf("%v lists %s", at, got)
		}
		if err := put(store, at.bucket, at.key, "changed"); err == nil {
			t.Errorf("%v can be written", at)
		}
	}
	for _, r := range []Request{{Bucket: "b", Key: "file", InputType: "JSON"}, {Bucket: "linked", Key: "private", InputType: "JSON"}} {
		if got := outcome(store, r); !strings.Contains(got, errLeadsOut.Error()) {
			t.Errorf("%s/%s is refused with: %s", r.Bucket, r.Key, got)
		}
	}
	if err := put(store, "b", "up/new/file", ""); !errors.Is(err, errLeadsOut) {
		t.Errorf("a write is refused with: %v", err)
	}
	if content, _ := os.ReadFile(private); string(content) != "[42]" {
		t.Errorf("the file outside now holds %q", content)
	}
}
