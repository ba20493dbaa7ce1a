package s3

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"stepback/history/payload"
)

func (r *reader) manifestText(at location) (text string, err error) {
	err = r.readText(at, func(content io.Reader) error {
		text, err = payload.ReadText(content, 0)
		return err
	})
	return text, err
}

// readInventory emits the rows of the files that an S3 inventory's manifest.json names. They are in its bucket.
func (r *reader) readInventory(at location) error {
	text, err := r.manifestText(at)
	if err != nil {
		return err
	}
	manifest, err := payload.Parse(text)
	if err != nil {
		return fmt.Errorf("the inventory manifest is not JSON: %w", err)
	}
	if format := payload.Field(manifest, "fileFormat"); format != nil && format != payload.String("CSV") {
		return fmt.Errorf("the inventory's fileFormat must be CSV, but is %s", payload.Brief(format, 60))
	}
	schema, _ := payload.Field(manifest, "fileSchema").(payload.String)
	files, ok := payload.Field(manifest, "files").(*payload.Array)
	if !ok || schema == "" {
		return errors.New("an inventory manifest needs a fileSchema and an array of files")
	}
	headers := strings.Split(string(schema), ",")
	for i, header := range headers {
		headers[i] = strings.TrimSpace(header)
	}
	for i, file := range files.Items() {
		key, ok := payload.Field(file, "key").(payload.String)
		if !ok {
			return fmt.Errorf("files[%d] of the inventory manifest has no key", i)
		}
		if err := r.readObject(location{at.bucket, string(key)}, "CSV", headers); err != nil {
			return err
		}
	}
	return nil
}

// readAthenaManifest emits the records of the files that an UNLOAD manifest names, one URI a line.
func (r *reader) readAthenaManifest(at location) error {
	text, err := r.manifestText(at)
	if err != nil {
		return err
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		name, isURI := strings.CutPrefix(strings.Trim(line, `"`), "s3://")
		bucket, key, hasKey := strings.Cut(name, "/")
		if !isURI || !hasKey {
			return fmt.Errorf("line %d of the Athena manifest must be s3://bucket/key, but is %s", number, payload.Brief(payload.String(line), 60))
		}
		if err := r.readObject(location{bucket, key}, r.InputType, r.headers()); err != nil {
			return err
		}
	}
	return nil
}
